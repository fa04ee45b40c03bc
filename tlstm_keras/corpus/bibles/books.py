"""The books of the Bible: their order, their names in each format, and their verse counts."""

import re
from collections.abc import Iterator
from functools import lru_cache
from importlib import resources


def shipped_table(name: str) -> list[list[str]]:
    """Reads the rows of a tab-separated table that comes with this package."""
    lines = resources.files(__package__).joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def _folded(name: str) -> str:
    name = re.sub(r"^I{1,3}(?= )", lambda numeral: str(len(numeral[0])), name.strip().upper())
    return re.sub(r"[\s._]", "", name)


_BOOKS = shipped_table("books.tsv")
ORDER = {code: place for place, (code, _, _) in enumerate(_BOOKS)}
_CODES = {_folded(name): code for code, names, _ in _BOOKS for name in (code, *names.split(","))}
# Databases number the 66 books of the Protestant canon, with Matthew as 40.
_CODES |= {f"{n:0{width}}": _BOOKS[n - 1][0] for n in range(1, 67) for width in (1, 2)}

PERIPHERAL = re.compile("FRT|BAK|OTH|INT|CNC|GLO|TDX|NDX|XX[A-G]")
"""Front matter, glossaries and the like, which USFM stores as books."""


@lru_cache(maxsize=1024)
def book_code(name: str) -> str | None:
    """Gives a book's USFM code. Any three capitals or digits pass, for texts outside the canon."""
    own = re.fullmatch(r"[A-Z0-9][A-Z][A-Z0-9]", name.strip())
    return _CODES.get(_folded(name)) or (own[0] if own else None)


def original_verses() -> Iterator[tuple[str, int, int]]:
    """Yields the book, chapter and verse of each line of a file of the eBible corpus."""
    for code, _, counts in _BOOKS:
        for chapter, count in enumerate(counts.split(), 1):
            last, *absent = map(int, count.split("-"))
            yield from ((code, chapter, v) for v in range(1, last + 1) if v not in absent)
