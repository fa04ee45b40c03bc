"""What the votes on a whole text say of each of its distinct words."""

import numpy as np
from scipy import sparse

from ..corpus import TAGS, normalise
from ..corpus.spelling import lower
from .numbering import factorise
from .text import Text, run_of_each
from .voting import Votes

SIDES = (1, -1)
_TINY = np.float32(1e-12)


class WordTypes:
    """A text of n words, of t types when case is ignored.

    Attributes:
        spellings, counts: of each type.
        ids: `(n,)`, each word's type.
        tags: `n × 17`, each word's votes. A row sums to its *support*, which is at most 1.
        shares: `t × 17`, each type's votes, scaled to sum to 1.
        support: `(t,)`, the mean support of a type's words.
    """

    def __init__(self, text: Text, votes: Votes) -> None:
        written, ids = factorise(text.words)
        self.spellings, folded = factorise([lower(normalise(word)) for word in written])
        self.ids = folded[ids]
        self.counts = np.bincount(self.ids)
        self.tags = votes.tags.toarray() / np.maximum(votes.weight, _TINY)[:, None]
        places = self.ids, np.arange(len(ids))
        sums = sparse.csr_array((np.ones(len(ids), np.float32), places)) @ self.tags
        self.shares = sums / np.maximum(sums.sum(1, keepdims=True), _TINY)
        self.support = sums.sum(1) / self.counts
        self._sentences = run_of_each(text.sentence_starts)

    def share(self, *tags: str) -> np.ndarray:
        """`(t,)`: the part of each type's votes that these tags have."""
        return self.shares[:, np.isin(TAGS, tags)].sum(1)

    def beside(self, values: np.ndarray, side: int) -> np.ndarray:
        """For each word, the value of the next one (1) or the last (-1) in its sentence, or 0."""
        inside = np.roll(self._sentences, -side) == self._sentences
        inside[-1 if side > 0 else 0] = False
        return np.roll(values, -side) * inside

    def mean(self, values: np.ndarray) -> np.ndarray:
        """`(n,)` to `(t,)`, drawn towards 0 for rare types."""
        return np.bincount(self.ids, values) / (self.counts + 2)
