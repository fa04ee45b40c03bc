"""A deterministic word aligner that gives the posterior of each link.

Two models, one for each direction, are trained to agree (Liang, Taskar & Klein 2006), first as
bags of words and then as HMMs. A link never counts as evidence for itself, as in a collapsed
sampler. That keeps the lexicon sparse, and rare words from collecting whatever is left over.
"""

import numba
import numpy as np
from scipy import sparse

from ..support.errors import InputError
from ..support.jit import compiled
from .hmm import bag_posteriors, chain_posteriors
from .lexicon import TranslationTable
from .spelling_classes import classify_spellings
from .text import Bitext, run_of_each, starts_of

_BAG_ROUNDS = 7
_CHAIN_ROUNDS = 4
_FIXED_NULL_ROUNDS = 2
_SMALLEST_LINK = 0.02
_NULL_RATE = 0.1
# This is added to every jump's weight. Learnt jumps alone would favour the other language's word
# order too strongly.
_JUMP_FLOOR = 0.015
# Pairs of words that might be linked. A whole Bible has about 30 million.
_MOST_CELLS = 400_000_000


def align_words(bitext: Bitext) -> sparse.csr_array:
    """Aligns the words. Gives `target words × source words` weights in (0, 1] for the whole texts.

    A weight is the geometric mean of the link's posteriors in the two directions.
    """
    target, source = bitext.target, bitext.source
    if np.diff(target.starts) @ np.diff(source.starts) > _MOST_CELLS:
        raise InputError(
            "the texts are too large to align, or their lines too long: "
            "put one verse or sentence on each line"
        )
    ours, theirs = classify_spellings(target.words()), classify_spellings(source.words())
    lexicon = TranslationTable(ours, target.starts, theirs, source.starts)
    longest = max(np.diff(target.starts).max(), np.diff(source.starts).max())
    distances = np.abs(np.arange(-longest, longest + 1) - 1)
    jumps = np.tile(jump_weights(1 / (1 + distances) ** 1.5), (2, 1))
    links = np.zeros(len(lexicon.cell_pairs), np.float32)
    unlinked = np.empty(len(ours.ids), np.float32), np.empty(len(theirs.ids), np.float32)
    # Each pair's lift and what one link adds to it. At first all pairs are alike.
    table = np.tile(np.array([1, 0], np.float32), (len(lexicon.lift_per_link), 1))
    for round_number in range(_BAG_ROUNDS + _CHAIN_ROUNDS):
        chained = round_number >= _BAG_ROUNDS
        if round_number > 0:
            table[:, 0], table[:, 1] = lexicon.lift(links), lexicon.lift_per_link
        # Only word order can tie a frequent word to its translation. So the rates of having no link
        # stay fixed until the HMM has had some rounds to learn the order.
        for ids, rates in zip((ours.ids, theirs.ids), unlinked):
            learnt = round_number >= _BAG_ROUNDS + _FIXED_NULL_ROUNDS
            rates[:] = _null_rates(ids, rates) if learnt else _NULL_RATE
        starts = target.starts, source.starts
        counts = update_links(links, lexicon.cell_pairs, table, starts, unlinked, jumps, chained)
        if chained:
            jumps = np.stack([jump_weights(direction) for direction in counts])
    del lexicon, table
    return _as_matrix(links, bitext)


def link_matrix(
    bitext: Bitext, rows: np.ndarray, columns: np.ndarray, weights: np.ndarray
) -> sparse.csr_array:
    """Turns links between the tokens of a bitext into links between words of the whole texts."""
    target, source = bitext.target, bitext.source
    places = target.positions[rows].astype(np.int32), source.positions[columns].astype(np.int32)
    shape = len(target.text.words), len(source.text.words)
    return sparse.csr_array((weights.astype(np.float32), places), shape)


def _as_matrix(links: np.ndarray, bitext: Bitext) -> sparse.csr_array:
    pair_of_row = run_of_each(bitext.target.starts)
    row_starts = starts_of(np.diff(bitext.source.starts)[pair_of_row])
    cells = np.flatnonzero(links >= _SMALLEST_LINK)
    rows = np.searchsorted(row_starts, cells, side="right") - 1
    columns = cells - row_starts[rows] + bitext.source.starts[pair_of_row[rows]]
    return link_matrix(bitext, rows, columns, np.minimum(links[cells], 1))


def _null_rates(ids: np.ndarray, unlinked: np.ndarray) -> np.ndarray:
    """Gives, for each token, the rate at which the other tokens of its type have no link."""
    others = np.bincount(ids, unlinked)[ids] - unlinked
    rates = (others + 2 * _NULL_RATE) / (np.bincount(ids)[ids] + 1)
    return np.maximum(rates, 0.01).astype(np.float32)


def jump_weights(counts: np.ndarray) -> np.ndarray:
    return (counts / max(counts.sum(), 1e-9) + _JUMP_FLOOR).astype(np.float32)


# Its helpers are inlined. Compiled apart, they round differently in a first run and a cached one.
@compiled(fastmath=True)
def update_links(
    links: np.ndarray,
    cell_pairs: np.ndarray,
    table: np.ndarray,
    starts: tuple[np.ndarray, np.ndarray],
    nulls: tuple[np.ndarray, np.ndarray],
    jumps: np.ndarray,
    chained: bool,
) -> np.ndarray:
    """Runs one expectation step. `table` has each pair's lift, and what one link adds to it.

    `links` become the new expected links, and `nulls` each token's posterior of having none.
    Returns the expected jumps of both directions.
    """
    jump_counts = np.zeros_like(jumps)
    scratch = np.empty((4, (np.diff(starts[0]) * np.diff(starts[1])).max()), np.float32)
    end = 0
    for pair in range(len(starts[0]) - 1):
        our_null = nulls[0][starts[0][pair] : starts[0][pair + 1]]
        their_null = nulls[1][starts[1][pair] : starts[1][pair + 1]]
        rows, columns = len(our_null), len(their_null)
        size = rows * columns
        if size == 0:
            continue
        end += size
        own = links[end - size : end].reshape(rows, columns)
        lift = scratch[0, :size].reshape(rows, columns)
        turned = scratch[1, :size].reshape(columns, rows)
        _fill_lift(table, cell_pairs[end - size : end].reshape(rows, columns), own, lift)
        for column in range(columns):
            for row in range(rows):
                turned[column, row] = lift[row, column]
        ours = scratch[2, :size].reshape(rows, columns)
        theirs = scratch[3, :size].reshape(columns, rows)
        if chained:
            chain_posteriors(lift, our_null, jumps[0], jump_counts[0], ours)
            chain_posteriors(turned, their_null, jumps[1], jump_counts[1], theirs)
        else:
            bag_posteriors(lift, our_null, ours)
            bag_posteriors(turned, their_null, theirs)
        for row in range(rows):
            for column in range(columns):
                own[row, column] = np.sqrt(ours[row, column] * theirs[column, row])
        _fill_unlinked(ours, our_null)
        _fill_unlinked(theirs, their_null)
    return jump_counts


@numba.njit(inline="always")
def _fill_lift(table: np.ndarray, pairs: np.ndarray, links: np.ndarray, lift: np.ndarray) -> None:
    """Fills in each cell's lift without its own link, and lowers it for words with other links."""
    rows, columns = links.shape
    column_links = np.ones(columns, np.float32)
    for row in range(rows):
        for column in range(columns):
            column_links[column] += links[row, column]
    for row in range(rows):
        row_links = np.float32(1)
        for column in range(columns):
            pair, own = np.uint32(pairs[row, column]), links[row, column]
            lift[row, column] = max(table[pair, 0] - table[pair, 1] * own, np.float32(1e-4))
            row_links += own
        for column in range(columns):
            own = links[row, column]
            lift[row, column] /= (row_links - own) * (column_links[column] - own)


@numba.njit(inline="always")
def _fill_unlinked(posteriors: np.ndarray, unlinked: np.ndarray) -> None:
    for row in range(len(unlinked)):
        linked = np.float32(0)
        for column in range(posteriors.shape[1]):
            linked += posteriors[row, column]
        unlinked[row] = max(1 - linked, 0)
