"""A translation as verses, and the references that name them."""

from dataclasses import dataclass
from typing import NamedTuple


class Reference(NamedTuple):
    """A verse, or the bridge of verses from `first` to `last`."""

    book: str
    chapter: int
    first: int
    last: int

    @classmethod
    def from_key(cls, key: str) -> "Reference":
        book, chapter, verses = key.split(".")
        first, _, last = verses.partition("-")
        return cls(book, int(chapter), int(first), int(last or first))

    def __str__(self) -> str:
        bridge = f"-{self.last}" if self.last > self.first else ""
        return f"{self.book}.{self.chapter}.{self.first}{bridge}"


@dataclass(frozen=True)
class Bible:
    """The text of a translation.

    Attributes:
        name: where it was read from, for messages.
        verses: from `MAT.1.1`, or `MAT.1.1-2` for a bridge, to text in NFC with single spaces.
        numbered: False for plain text with one sentence a line. Its keys are line numbers.
    """

    name: str
    verses: dict[str, str]
    numbered: bool = True
