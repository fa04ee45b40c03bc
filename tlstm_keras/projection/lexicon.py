"""How strongly the words of two languages are associated, learnt from expected links.

The measure is the lift, `p(t, s) / (p(t) p(s))`. It is `p(t | s)` and `p(s | t)` up to a factor
that no alignment changes, so one table serves both directions. Each level of word classes is the
Dirichlet prior of the next finer one, so a rare inflected form uses the counts of its stem.
"""

import numpy as np

from ..support.jit import kernel
from .spelling_classes import SpellingClasses
from .text import run_of_each

# How many observations the coarser level is worth.
_BACK_OFF = 40.0
# Two words that sound alike start with this many links.
_SOUND_LINKS = 1.0


class TranslationTable:
    """The pairs of word types that meet in a bitext.

    A cell is a target token and a source token of one sentence pair. Cells are laid out pair
    after pair, with the target token as the row.

    Attributes:
        cell_pairs: `(cells,)`, the pair of types in each cell.
        lift_per_link: `(pairs,)`, what one link adds to its own pair's lift.
    """

    def __init__(
        self,
        target: SpellingClasses,
        target_starts: np.ndarray,
        source: SpellingClasses,
        source_starts: np.ndarray,
    ) -> None:
        sentences = run_of_each(target_starts)
        self.cell_pairs, rows, columns = _number_pairs(
            target.ids, source_starts[sentences], source_starts[sentences + 1], source.ids
        )
        row_starts = np.searchsorted(rows, np.arange(len(target.sounds) + 1))
        tokens = np.sqrt(len(target.ids) * len(source.ids))
        levels = len(target.classes)
        self._class_pairs = np.empty((levels, len(rows)), np.int32)
        self._weights = np.empty((levels, len(rows)), np.float32)
        self._prior = np.ones(len(rows), np.float32)
        for level in reversed(range(levels)):
            ours, theirs = target.classes[level], source.classes[level]
            self._class_pairs[level] = _number_pairs(
                ours, row_starts[:-1], row_starts[1:], theirs[columns]
            )[0]
            our_counts = np.bincount(ours[target.ids]).astype(np.float32)[ours][rows]
            their_counts = np.bincount(theirs[source.ids]).astype(np.float32)[theirs][columns]
            trials = np.minimum(our_counts, their_counts) + np.float32(_BACK_OFF - 1)
            self._prior /= trials
            self._weights[level] = self._prior / np.maximum(our_counts, their_counts)
            self._prior *= _BACK_OFF
        self._weights *= tokens
        likeness = sound_likeness(target.sounds, rows, source.sounds, columns)
        self._prior += _SOUND_LINKS * likeness * self._weights[-1]
        self.lift_per_link = self._weights.sum(0)

    def lift(self, links: np.ndarray) -> np.ndarray:
        """Gives each pair's lift, from the expected number of links in each cell."""
        return _lift(links, self.cell_pairs, self._class_pairs, self._weights, self._prior)


@kernel
def _number_pairs(
    row_ids: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, column_ids: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Numbers the distinct pairs, where row r meets `column_ids[firsts[r]:lasts[r]]`.

    Returns each meeting's pair, and each pair's row id (sorted) and column id. Rows with one id
    are visited together, so an array over the column ids does the work of a hash table.
    """
    ends = np.cumsum(lasts - firsts)
    pairs = np.empty(ends[-1], np.int32)
    rows, columns = np.empty_like(pairs), np.empty_like(pairs)
    latest = np.full(column_ids.max() + 1, -1, np.int32)
    count, current, first_of_current = 0, -1, 0
    for row in np.argsort(row_ids, kind="mergesort"):
        if row_ids[row] != current:
            current, first_of_current = row_ids[row], count
        for position in range(firsts[row], lasts[row]):
            column = column_ids[position]
            if latest[column] < first_of_current:
                latest[column] = count
                rows[count], columns[count] = current, column
                count += 1
            pairs[ends[row] - lasts[row] + position] = latest[column]
    return pairs, rows[:count].copy(), columns[:count].copy()


@kernel
def _lift(
    links: np.ndarray,
    cell_pairs: np.ndarray,
    class_pairs: np.ndarray,
    weights: np.ndarray,
    prior: np.ndarray,
) -> np.ndarray:
    counts = np.zeros(len(prior), np.float32)
    for cell in range(len(links)):
        counts[np.uint32(cell_pairs[cell])] += links[cell]
    lift = prior.copy()
    totals = np.empty(len(prior))
    for level in range(len(weights)):
        classes, weight = class_pairs[level], weights[level]
        totals[: classes.max() + 1] = 0
        for pair in range(len(prior)):
            totals[np.uint32(classes[pair])] += counts[pair]
        for pair in range(len(prior)):
            lift[pair] += weight[pair] * totals[np.uint32(classes[pair])]
    return lift


@kernel
def sound_likeness(
    our_sounds: np.ndarray, rows: np.ndarray, their_sounds: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """Scores word pairs from 0 to 1 by the consonant pairs that they share. Short words get 0."""
    likeness = np.zeros(len(rows), np.float32)
    for pair in range(len(rows)):
        ours, theirs = our_sounds[rows[pair]], their_sounds[columns[pair]]
        shared = _bit_count(ours & theirs)
        if shared >= 3:
            likeness[pair] = (shared / _bit_count(ours | theirs)) ** 3
    return likeness


@kernel
def _bit_count(bits: np.uint64) -> int:
    count = 0
    while bits != 0:
        bits &= bits - np.uint64(1)
        count += 1
    return count
