"""One source's votes on the heads, tags and labels of the target's words.

`links` is always `target words × source words`, over the whole texts.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ..corpus import LABELS, MAX_WORDS, TAGS
from .parses import Parses
from .settings import Settings
from .standard_scores import score_votes
from .text import Bitext, Text, run_of_each

_SMALLEST_VOTE = 1e-3


class Votes(NamedTuple):
    """Weighted votes with one row for each target word. Those of several sources add up.

    Attributes:
        heads: column 0 is the root, and column k the k-th word of the row's own verse.
        tags, labels: over `TAGS` and `LABELS`.
        weight: `(words,)`, the sum of the weights of those who voted, which is the paper's Z.
    """

    heads: sparse.csr_array
    tags: sparse.csr_array
    labels: sparse.csr_array
    weight: np.ndarray

    def plus(self, other: Self) -> "Votes":
        return Votes(*(ours + theirs for ours, theirs in zip(self, other)))

    @staticmethod
    def joined(sections: Sequence["Votes"]) -> "Votes":
        *matrices, weights = zip(*sections)
        heads, tags, labels = (sparse.vstack(parts, format="csr") for parts in matrices)
        return Votes(heads, tags, labels, np.concatenate(weights))

    def rows(self, start: int, end: int) -> "Votes":
        return Votes(*(part[start:end] for part in self))


def cast_votes(
    bitext: Bitext, links: sparse.csr_array, parses: Parses, weight: float, settings: Settings
) -> Votes:
    """Computes a source's votes, scaled by its weight and by the confidence in each verse pair."""
    target = bitext.target
    dependents = dependent_links(links, parses.arcs)
    if settings.projects_scores:
        arcs, roots = score_votes(links, parses, target.text.verse_starts)
    else:
        arcs = _without_faint_votes(
            _without_faint_votes(dependents @ parses.arcs) @ head_links(links).T
        )
        roots = dependents @ parses.roots
    weights = np.zeros(len(target.text.words), np.float32)
    weights[target.positions] = weight * np.repeat(bitext.confidence, np.diff(target.starts))
    scale = sparse.diags_array(weights, format="csr")
    return Votes(
        scale @ within_verses(sparse.hstack([arcs, sparse.csr_array(roots[:, None])]), target.text),
        scale @ dependents @ one_hot(parses.tags, len(TAGS)),
        scale @ dependents @ one_hot(parses.labels, len(LABELS)),
        weights,
    )


def alignment_quality(bitext: Bitext, links: sparse.csr_array) -> float:
    """Gives the mean weight of a target word's best link, from 0 to 1."""
    return float(links.max(axis=1).sum() / len(bitext.target.positions))


def source_weight(quality: float, settings: Settings) -> float:
    """Gives a source's weight: more if it aligns well, or 1 for all in the paper's method."""
    return 1.0 if settings.projects_scores else quality**settings.quality_power


def dependent_links(links: sparse.csr_array, arcs: sparse.csr_array) -> sparse.csr_array:
    """Weighs the source words whose head, tag and label each target word inherits.

    Each row sums to at most 1.

    Where one word translates several, as Finnish `talossa` does `in the house`, it inherits from
    the highest of them in the tree: a link is discounted if the source word's head is linked to the
    same target word.
    """
    highest = links - links * (links @ arcs.T).minimum(1)
    return _at_most_one(highest)


def head_links(links: sparse.csr_array) -> sparse.csr_array:
    """Weighs the target words that replace each source word as a head. Columns sum to at most 1."""
    return _at_most_one(links.T.tocsr()).T.tocsr()


def _without_faint_votes(votes: sparse.csr_array) -> sparse.csr_array:
    """Drops very small votes, which would fill most of the memory and decide nothing."""
    votes.data[votes.data < _SMALLEST_VOTE] = 0
    votes.eliminate_zeros()
    return votes


def _at_most_one(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(1 / np.maximum(matrix.sum(1), 1), format="csr") @ matrix


def one_hot(ids: np.ndarray, size: int) -> sparse.csr_array:
    """Gives a one-hot `len(ids) × size` matrix, with an empty row for a negative id."""
    rows = np.flatnonzero(ids >= 0).astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, ids[rows])), (len(ids), size))


def within_verses(heads: sparse.csr_array, text: Text) -> sparse.csr_array:
    """Converts `words × (words+1)` votes, with the root last, to the layout of `Votes.heads`.

    A vote for a head in another verse goes to the root.
    """
    entries = heads.tocoo()
    kept = entries.row != entries.col
    rows, columns = entries.row[kept], entries.col[kept]
    verse = np.append(run_of_each(text.verse_starts), -1).astype(np.int32)
    places = columns - text.verse_starts.astype(np.int32)[verse[rows]] + 1
    places[verse[rows] != verse[columns]] = 0
    return sparse.csr_array((entries.data[kept], (rows, places)), (heads.shape[0], MAX_WORDS + 1))
