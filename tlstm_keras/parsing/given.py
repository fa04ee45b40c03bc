"""The evidence on a batch of sentences, applied to its padded arrays."""

from collections.abc import Sequence

import numpy as np

from .. import trees
from ..corpus import LABELS, TAGS
from ..corpus.sentence import UNATTACHED
from .scores import Evidence

# This is subtracted from an arc that contradicts a given one. It outweighs any score, but is
# finite, so that the other words can be decoded even if the given heads form no tree.
_CONTRADICTION = 1e12


class Given:
    """The `Evidence` of B sentences that are padded to T words.

    Attributes:
        rows: the sentences of whose tags or trees something is known, with their evidence.
    """

    def __init__(self, evidence: Sequence[Evidence], lengths: np.ndarray) -> None:
        self.lengths = lengths
        self.closed_columns = [e.closed_columns for e in evidence or [Evidence()] * len(lengths)]
        self.rows = [(row, known) for row, known in enumerate(evidence) if _bears_on_trees(known)]

    def weighted_arcs(self, arcs: np.ndarray) -> np.ndarray:
        """Gives the `(B, T, T+1)` scores with the evidence's weights added."""
        return _plus(arcs, [(row, known.arc_weights) for row, known in self.rows])

    def weighted_tags(self, tags: np.ndarray, names: Sequence[str]) -> np.ndarray:
        """Gives the tags' `(B, T, len(names))` log-probabilities with the weights added."""
        return _plus(tags, [(row, _by_name(e.tag_weights, TAGS, names)) for row, e in self.rows])

    def weighted_labels(self, labels: np.ndarray, names: Sequence[str]) -> np.ndarray:
        """Gives the labels' `(B, T, len(names))` log-probabilities with the weights added."""
        weights = [(row, _by_name(e.label_weights, LABELS, names)) for row, e in self.rows]
        return _plus(labels, weights)

    def decode(self, arcs: np.ndarray, decoder: str) -> np.ndarray:
        """Decodes the best `(B, T)` heads that keep the given heads and roots."""
        heads = trees.decode_batch(arcs, self.lengths, decoder)
        for row, known in self.rows:
            if known.heads is not None or known.labels is not None:
                size = self.lengths[row]
                heads[row, :size] = _decode_around(arcs[row, :size, : size + 1], known, decoder)
        return heads

    def write_over(self, tags: np.ndarray, labels: np.ndarray) -> None:
        """Overwrites the `(B, T)` chosen tags and labels with the given ones."""
        for row, known in self.rows:
            for chosen, names in ((tags, known.tags), (labels, known.labels)):
                for word, name in enumerate(names or ()):
                    if name != "_":
                        chosen[row, word] = name


def _bears_on_trees(known: Evidence) -> bool:
    no_values = known.tags is known.heads is known.labels is None
    return not (no_values and known.arc_weights is known.tag_weights is known.label_weights is None)


def _plus(scores: np.ndarray, weights: list[tuple[int, np.ndarray | None]]) -> np.ndarray:
    """Adds each row's weights, in a copy if there are any."""
    present = [(row, added) for row, added in weights if added is not None]
    if present:
        scores = scores.copy()
    for row, added in present:
        scores[row, : added.shape[0], : added.shape[1]] += added
    return scores


def _by_name(
    weights: np.ndarray | None, universal: Sequence[str], names: Sequence[str]
) -> np.ndarray | None:
    """Maps `(w, len(universal))` weights to `(w, len(names))`. A name that UD lacks gets 0."""
    if weights is None:
        return None
    column_of = {name: column for column, name in enumerate(universal)}
    columns = [column_of.get(name.partition(":")[0], -1) for name in names]
    return np.pad(weights, [(0, 0), (0, 1)])[:, columns]


def _decode_around(arcs: np.ndarray, known: Evidence, decoder: str) -> np.ndarray:
    """Decodes `(w, w+1)` scores to `(w,)` heads, and keeps the heads that are given."""
    given = np.full(len(arcs), UNATTACHED) if known.heads is None else np.array(known.heads)
    limited = arcs.astype(np.float64)
    for word, label in enumerate(known.labels or ()):
        if label.lower() == "root":
            limited[word, 1:] -= _CONTRADICTION
        elif label.partition(":")[0] in LABELS:
            limited[word, 0] -= _CONTRADICTION
    attached = np.flatnonzero(given != UNATTACHED)
    limited[attached] = -2 * _CONTRADICTION
    limited[attached, given[attached]] = 0
    heads = trees.DECODERS[decoder](limited)
    if (heads[attached] != given[attached]).any():  # The given arcs may cross.
        heads = trees.edmonds(limited)
    heads[attached] = given[attached]
    return heads
