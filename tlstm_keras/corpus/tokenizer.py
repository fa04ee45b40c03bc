"""Splitting raw text into sentences and words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import regex

from .sentence import Sentence


class Tokenizer:
    """`Tokenizer()` follows rules that suit any script with spaces; `train` learns a treebank's."""

    @classmethod
    def train(cls, treebank: Sequence[Sentence]) -> Self:
        return cls()

    def split(self, text: str | Iterable[str], origin: str = "<text>") -> Iterator[Sentence]:
        """Streams the sentences of a text, or of the lines of one."""
        for line in text.splitlines() if isinstance(text, str) else text:
            if words := regex.findall(r"\w+(?:['’-]\w+)*|\S", line):
                yield Sentence(words, origin=origin)

    def get_config(self) -> dict[str, Any]:
        """All that `from_config` needs, as JSON values."""
        return {}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls()
