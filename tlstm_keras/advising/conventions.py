"""How a person's trees differ from what the source languages' parsers vote for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ..corpus import LABELS, TAGS, Sentence

# Smoothing: each tag and label starts as if its votes had been right for this many words.
_PRIOR_WORDS = 2.0
# Likewise, the votes for heads start as if they had been right for half of this many words.
_PRIOR_HEADS = 20.0


def one_hot(names: Sequence[str], universal: Sequence[str]) -> np.ndarray:
    """Gives one-hot `(w, len(universal))` votes, ignoring subtypes. An unknown name gets none."""
    types = np.array([name.partition(":")[0] for name in names], str)
    return (types[:, None] == np.array(universal)).astype(np.float32)


def votes_of(tree: Sentence) -> dict[str, np.ndarray]:
    """Gives a tree's `heads`, `tags` and `labels` as the votes of an `Example`."""
    size = len(tree)
    heads = np.equal.outer(np.array(tree.heads or [-1] * size), np.arange(size + 1))
    return {
        "heads": heads.astype(np.float32),
        "tags": one_hot(tree.tags or "_" * size, TAGS),
        "labels": one_hot(tree.labels or "_" * size, LABELS),
    }


@dataclass(frozen=True, eq=False)
class Conventions:
    """Counts of what the trees have where the votes had each tag and label.

    If the sources vote `AUX` for a word that the trees tag `VERB`, such a vote then counts for
    `VERB`. `Conventions()` has counted nothing, and leaves votes as they are.

    Attributes:
        tags, labels: `(17, 17)` and `(37, 37)`. The row is the vote and the column the trees' own.
        heads: `(2,)`, the votes that went to the trees' own heads, and all votes on those words.
    """

    tags: np.ndarray = field(default_factory=lambda: np.zeros((len(TAGS), len(TAGS))))
    labels: np.ndarray = field(default_factory=lambda: np.zeros((len(LABELS), len(LABELS))))
    heads: np.ndarray = field(default_factory=lambda: np.zeros(2))

    @classmethod
    def learn(cls, voted_trees: Iterable[tuple[Mapping[str, np.ndarray], Sentence]]) -> Self:
        """Compares trees, which may have gaps, with the votes on their words."""
        counted = cls()
        for votes, tree in voted_trees:
            own = votes_of(tree)
            counted.tags[:] += votes["tags"].T @ own["tags"]
            counted.labels[:] += votes["labels"].T @ own["labels"]
            attached = own["heads"].any(1)
            counted.heads[:] += (
                (votes["heads"] * own["heads"]).sum(),
                votes["heads"][attached].sum(),
            )
        return counted

    @property
    def head_agreement(self) -> float:
        """The share of the votes on heads that the trees bear out."""
        return float((self.heads[0] + _PRIOR_HEADS / 2) / (self.heads[1] + _PRIOR_HEADS))

    def own_tags(self, votes: np.ndarray) -> np.ndarray:
        """Moves `(w, 17)` votes or weights to the tags that the trees would have."""
        return _moved(votes, self.tags)

    def own_labels(self, votes: np.ndarray) -> np.ndarray:
        """Moves `(w, 37)` votes or weights to the labels that the trees would have."""
        return _moved(votes, self.labels)

    def to_json(self) -> dict[str, Any]:
        return {name: counts.round(1).tolist() for name, counts in vars(self).items()}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        return cls(**{name: np.array(fields[name], float) for name in ("tags", "labels", "heads")})


def _moved(votes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    smoothed = counts + _PRIOR_WORDS * np.eye(len(counts))
    return (votes @ (smoothed / smoothed.sum(1, keepdims=True))).astype(np.float32)
