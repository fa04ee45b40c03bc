"""The vote of Schlichtkrull & Søgaard (2017): the best standardised score among aligned edges."""

import numpy as np
from scipy import sparse

from ..support.jit import kernel
from .parses import Parses
from .text import run_of_each, starts_of


def score_votes(
    links: sparse.csr_array, parses: Parses, verse_starts: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray]:
    """Computes `vote(u, v) = max W(u', u) · W(v', v) · score(u', v')` over linked source edges.

    Returns the votes for the edges within each target verse, as `words × words`, and for the
    edges to the root, which aligns with the root. An edge that no source edge aligns with has 0.
    """
    sentence_starts = parses.text.sentence_starts
    row_starts = starts_of(np.repeat(np.diff(verse_starts), np.diff(verse_starts)))
    votes, heads, roots = _best_votes(
        (links.indptr.astype(np.int64), links.indices.astype(np.int64), links.data),
        (run_of_each(sentence_starts), sentence_starts, parses.score_starts(), parses.scores),
        verse_starts,
    )
    arcs = sparse.csr_array((votes, heads, row_starts.astype(np.int32)), (len(roots), len(roots)))
    arcs.eliminate_zeros()
    return arcs, roots


@kernel
def _best_votes(
    links: tuple[np.ndarray, np.ndarray, np.ndarray],
    source: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    verse_starts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    link_starts, linked, weights = links
    sentence_of, sentence_starts, score_starts, scores = source
    votes = np.full((np.diff(verse_starts) ** 2).sum(), -np.inf, np.float32)
    heads = np.empty(len(votes), np.int32)
    roots = np.full(verse_starts[-1], -np.inf, np.float32)
    cell = 0
    for verse in range(len(verse_starts) - 1):
        start, end = verse_starts[verse], verse_starts[verse + 1]
        for word in range(start, end):
            heads[cell : cell + end - start] = np.arange(start, end)
            for link in range(link_starts[word], link_starts[word + 1]):
                sentence = sentence_of[linked[link]]
                first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
                row = score_starts[sentence] + (linked[link] - first) * (last - first + 1)
                roots[word] = max(roots[word], weights[link] * scores[row])
                for head in range(start, end):
                    for other in range(link_starts[head], link_starts[head + 1]):
                        if first <= linked[other] < last and linked[other] != linked[link]:
                            score = scores[row + 1 + linked[other] - first]
                            vote = weights[link] * weights[other] * score
                            votes[cell + head - start] = max(votes[cell + head - start], vote)
            cell += end - start
    votes[np.isinf(votes)] = 0
    roots[np.isinf(roots)] = 0
    return votes, heads, roots
