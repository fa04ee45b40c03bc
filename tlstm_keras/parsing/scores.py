"""A model's scores for a batch, and the other evidence on its sentences."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np


class Scores(NamedTuple):
    """A model's scores for B sentences, padded to T words. The padding may hold anything finite.

    Attributes:
        arcs: `(B, T, T+1)` log-potentials: row = dependent, column = head, column 0 = root.
        tags: `(B, T, len(tag_names))` log-probabilities.
        labels: from `(B, T)` heads to the `(B, T, len(label_names))` log-probabilities of those
            arcs' labels. For a served model a call may cost a request.
        tag_names, label_names: empty for a column that the model was never taught.
    """

    arcs: np.ndarray
    tags: np.ndarray
    labels: Callable[[np.ndarray], np.ndarray]
    tag_names: Sequence[str]
    label_names: Sequence[str]


class Evidence(NamedTuple):
    """What is known of a sentence of w words apart from the model's scores.

    Attributes:
        tags, heads, labels: given values, which are never changed. `_` and `UNATTACHED` are gaps.
        arc_weights: `(w, w+1)`, added to the arcs' scores.
        tag_weights: `(w, len(TAGS))`, added to the tags' log-probabilities.
        label_weights: `(w, len(LABELS))`, added to those of each label and of its subtypes.
        closed_columns: those of `lemmas` and `feats` in which not even a gap is to be filled.
    """

    tags: Sequence[str] | None = None
    heads: Sequence[int] | None = None
    labels: Sequence[str] | None = None
    arc_weights: np.ndarray | None = None
    tag_weights: np.ndarray | None = None
    label_weights: np.ndarray | None = None
    closed_columns: frozenset[str] = frozenset()

    def with_weights(self, arcs: np.ndarray, tags: np.ndarray, labels: np.ndarray) -> "Evidence":
        """Adds these weights to any that there are."""

        def total(ours: np.ndarray | None, added: np.ndarray) -> np.ndarray:
            return (added if ours is None else ours + added).astype(np.float32)

        return self._replace(
            arc_weights=total(self.arc_weights, arcs),
            tag_weights=total(self.tag_weights, tags),
            label_weights=total(self.label_weights, labels),
        )
