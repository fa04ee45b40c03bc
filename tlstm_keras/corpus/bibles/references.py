"""Verse references, as the formats and people write them."""

import re
from functools import lru_cache
from typing import NamedTuple

import regex

from .books import book_code

# Invisible characters, such as the direction marks around the numbers in a right-to-left text.
INVISIBLE = regex.compile(r"\p{Cf}")
# A spreadsheet may write 3 as 3.0.
_NUMBER = re.compile(r"(\d{1,5})(?:\.0)?")
_PART = r"(\d{1,5})(?:[a-z]|\.0)?"
_VERSES = re.compile(rf"{_PART}(?: *[-\u2010-\u2014,] ?{_PART})*")
_REFERENCE = re.compile(r"(\w[\w .]{0,30}?)[\s._]+(\d{1,5})[.:_] ?(\d[^.:]*)")
_PACKED = re.compile(r"(\d\d?)(\d{3})(\d{3})")


class Reference(NamedTuple):
    """A verse, or the bridge of verses from `first` to `last`."""

    book: str
    chapter: int
    first: int
    last: int

    @classmethod
    def from_key(cls, key: str) -> "Reference":
        """Reads a key such as `MAT.1.1-2`, which is what `str` makes of a reference."""
        book, chapter, verses = key.split(".")
        first, _, last = verses.partition("-")
        return cls(book, int(chapter), int(first), int(last or first))

    def __str__(self) -> str:
        bridge = f"-{self.last}" if self.last > self.first else ""
        return f"{self.book}.{self.chapter}.{self.first}{bridge}"


@lru_cache(maxsize=1024)
def _span(verses: str) -> tuple[int, int] | None:
    match = _VERSES.fullmatch(verses.strip())
    if not match:
        return None
    first, last = int(match[1]), int(match[2] or match[1])
    return (first, last) if first <= last else None


def reference_from(book: str, chapter: str, verses: str) -> Reference | None:
    """Reads a reference from its parts, where `verses` is like `5`, `5b`, `1-2` or `1,2`."""
    if not (book + chapter + verses).isascii():
        book, chapter, verses = (INVISIBLE.sub("", part) for part in (book, chapter, verses))
    code, number, span = book_code(book), _NUMBER.fullmatch(chapter.strip()), _span(verses)
    return Reference(code, int(number[1]), *span) if code and number and span else None


def parse_reference(text: str) -> Reference | None:
    """Reads `MAT.1.1`, `MAT 1:1-2`, `Matthew 1:5b`, `40001001` and the like."""
    text = (text if text.isascii() else INVISIBLE.sub("", text)).strip()
    match = _REFERENCE.fullmatch(text) or _PACKED.fullmatch(text)
    return reference_from(*match.groups()) if match else None
