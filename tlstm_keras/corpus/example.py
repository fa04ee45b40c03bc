"""The one type of what a parser learns from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from .sentence import Sentence


@dataclass(frozen=True, eq=False)
class Example:
    """A sentence of w words, with what is given of its columns and the votes on the rest.

    `Example(tree)` is a tree of a treebank. Projection gives bare words and votes.

    Attributes:
        sentence: the words. Any value in its other columns counts as certain.
        votes: `heads` is `(w, w+1)`, `tags` is `(w, 17)` over `TAGS`, and `labels` is `(w, 37)`
            over `LABELS`. A row sums to the confidence in it, except for the paper's arc scores.
        key: the verse that it comes from, and `part` the number of the sentence in it, from 0.
        coverage: from 0 to 1, how far the votes can be trusted.
        missing: how many of the w² possible edges have no vote.
    """

    sentence: Sentence
    votes: Mapping[str, np.ndarray] = field(default_factory=dict)
    key: str = ""
    coverage: float = 1.0
    part: int = 0
    missing: int = 0

    def __len__(self) -> int:
        return len(self.sentence)

    @property
    def words(self) -> Sequence[str]:
        return self.sentence.words

    def with_words(self, words: Sequence[str]) -> "Example":
        return replace(self, sentence=replace(self.sentence, words=tuple(words)))
