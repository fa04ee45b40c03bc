"""The training example, which is the one type that all parsers learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from .sentence import Sentence


@dataclass(frozen=True, eq=False)
class Example:
    """A sentence of w words, with what is given of its columns and the votes on the rest.

    `Example(tree)` wraps a tree from a treebank. An example made by projection has only words and
    votes, which are the weighted guesses of the source languages.

    Attributes:
        sentence: the words. Any value in its other columns counts as certain.
        votes: `heads` is `(w, w+1)`, `tags` is `(w, 17)` over `TAGS`, and `labels` is `(w, 37)`
            over `LABELS`. A row sums to the confidence in it, except for the paper's arc scores.
        key: the verse that it comes from, and `part` the number of the sentence in it, from 0.
        coverage: from 0 to 1, how far the votes can be trusted.
        missing: how many of the w² possible edges have no vote.
        undisguised: the original words, if augmentation has replaced some with made-up ones. A
            pretrained encoder reads these.
    """

    sentence: Sentence
    votes: Mapping[str, np.ndarray] = field(default_factory=dict)
    key: str = ""
    coverage: float = 1.0
    part: int = 0
    missing: int = 0
    undisguised: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.sentence)

    @property
    def words(self) -> Sequence[str]:
        return self.sentence.words

    def with_words(self, words: Sequence[str]) -> "Example":
        sentence = replace(self.sentence, words=tuple(words))
        return replace(self, sentence=sentence, undisguised=self.undisguised or tuple(self.words))

    def keeping(self, kept: np.ndarray) -> "Example":
        """Gives the example with only some of its words and their votes.

        Votes for a head that is left out go to the root.

        Args:
            kept: `(w,)`, true for the words that stay.
        """
        heads = self.votes["heads"][kept]
        roots = heads[:, 0] + heads[:, 1:][:, ~kept].sum(1)
        votes = {name: votes[kept] for name, votes in self.votes.items()}
        votes["heads"] = np.column_stack([roots, heads[:, 1:][:, kept]])
        words, real = (tuple(compress(row, kept)) for row in (self.words, self.undisguised))
        return replace(self, sentence=Sentence(words), votes=votes, undisguised=real)
