"""Aligning two texts with one sentence a line, in the manner of hunalign (Varga et al. 2005).

A first pass goes by lengths alone. Later passes add a dictionary learnt from the pass before.
All evidence is a log-likelihood ratio: a translation against two unrelated passages.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from .beads import Spans, best_beads
from .numbering import factorise
from .text import starts_of

_FIRST_REACH = 128
_LATER_REACH = 24
_MOST_CELLS = 300_000_000
_DICTIONARY_PASSES = 3
_STEM_LENGTH = 5
# Dictionary entries are far from independent, so their summed evidence is scaled down.
_DICTIONARY_WEIGHT = 0.5
_LEAST_ASSOCIATION = 12.0


class Bead(NamedTuple):
    """Lines that say the same: 1-1, 2-1 or 1-2. A line that is in no bead has no counterpart."""

    target: tuple[int, ...]
    source: tuple[int, ...]
    confidence: float


class SentenceAlignment(NamedTuple):
    """The beads, and as `support` the mean number of dictionary entries on both sides of one."""

    beads: list[Bead]
    support: float


def align_sentences(
    target: Sequence[Sequence[str]], source: Sequence[Sequence[str]]
) -> SentenceAlignment:
    """Aligns two parallel texts, each a list of lines of words, which are in the same order."""
    lengths = [np.array([sum(map(len, line)) + 1 for line in text]) for text in (target, source)]
    stems = [_stems_in_lines(target), _stems_in_lines(source)]
    beads, evidence = _align_lengths(*lengths)
    support = 0.0
    for _ in range(_DICTIONARY_PASSES):
        ours, theirs = beads[(beads[:, 2] == 1) & (beads[:, 3] == 1), :2].T
        if len(ours) < 2:
            break
        differences = np.log(lengths[0][ours] / lengths[1][theirs])
        shift = np.median(differences)
        spread = max(np.abs(differences - shift).mean(), 0.05)
        our_stems, their_stems, table = _dictionary(stems[0][ours], stems[1][theirs])
        our_entries, their_entries = stems[0][:, our_stems], stems[1][:, their_stems]
        support = float((our_entries[ours] * their_entries[theirs]).sum() / len(ours))
        (neither, only_theirs), (only_ours, both) = _DICTIONARY_WEIGHT * table
        beads, evidence, _ = best_beads(
            _spans(lengths[0], shift, our_entries, only_ours - neither, neither.sum()),
            _spans(lengths[1], 0.0, their_entries, only_theirs - neither),
            both + neither - only_ours - only_theirs,
            spread,
            *_band_around(beads, len(target), len(source)),
        )
    confidences = special.expit(evidence).tolist()
    return SentenceAlignment(
        [
            Bead(tuple(range(i, i + rows)), tuple(range(j, j + columns)), confidence)
            for (i, j, rows, columns), confidence in zip(beads.tolist(), confidences)
        ],
        support,
    )


def _align_lengths(ours: np.ndarray, theirs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Searches a band around the diagonal, and widens it while that finds a better path."""
    n, m = len(ours), len(theirs)
    diagonal = np.arange(n + 2) * m // n
    # The ratio of lengths is tried in two ways. That of the totals is right if both texts are
    # whole, and that of the means if they are cut into lines alike.
    shifts = [np.log(ours.sum() / theirs.sum())]
    if abs(np.log(n / m)) > 0.05:
        shifts.append(np.log(ours.mean() / theirs.mean()))

    def search(reach: int) -> tuple[np.ndarray, np.ndarray, float]:
        band = np.maximum(diagonal[:-1] - reach, 0), np.minimum(diagonal[1:] + reach, m) + 1
        found = [
            best_beads(_spans(ours, shift), _spans(theirs, 0.0), np.zeros(0), 0.15, *band)
            for shift in shifts
        ]
        return max(found, key=lambda result: result[2])

    # Lines that only one text has may all be in one place, and push the path that far aside.
    reach = max(_FIRST_REACH, min(abs(n - m), _MOST_CELLS // (2 * n)))
    beads, evidence, score = search(reach)
    while reach < m and 6 * reach * n < _MOST_CELLS:
        reach *= 3
        *wider, wider_score = search(reach)
        if wider_score <= score + 1:
            break
        (beads, evidence), score = wider, wider_score
    return beads, evidence


def _band_around(beads: np.ndarray, n: int, m: int) -> tuple[np.ndarray, np.ndarray]:
    """Gives, for each of the n + 1 rows, the start and the end of the columns near the path."""
    rows, columns = np.r_[0, beads[:, 0], n], np.r_[0, beads[:, 1], m]
    before = np.searchsorted(rows, np.arange(n + 1) - _LATER_REACH) - 1
    after = np.searchsorted(rows, np.arange(n + 1) + _LATER_REACH, side="right")
    return columns.take(before, mode="clip"), columns.take(after, mode="clip") + 1


def _stems_in_lines(lines: Sequence[Sequence[str]]) -> sparse.csr_array:
    """Gives a `lines × stems` matrix, with 1 where the line has the stem."""
    stems = [dict.fromkeys(word.casefold()[:_STEM_LENGTH] for word in line) for line in lines]
    names, ids = factorise([stem for line in stems for stem in line])
    parts = np.ones(len(ids)), ids, starts_of(map(len, stems))
    return sparse.csr_array(parts, (len(lines), len(names)))


def _dictionary(
    ours: sparse.csr_array, theirs: sparse.csr_array
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Finds the pairs of stems that go together in aligned lines, each stem in at most one pair.

    Returns our stems, their stems, and the evidence `(2, 2, entries)` of each being absent or
    present in a pair of lines.
    """
    lines = ours.shape[0]
    together = (ours.T @ theirs).tocoo()
    repeated = together.data >= 3
    rows, columns, both = together.row[repeated], together.col[repeated], together.data[repeated]
    only_ours, only_theirs = ours.sum(0)[rows] - both, theirs.sum(0)[columns] - both
    neither = lines - both - only_ours - only_theirs
    counts = np.array([[neither, only_theirs], [only_ours, both]]) + 0.5
    evidence = np.log(counts * (lines + 2) / counts.sum(1, keepdims=True) / counts.sum(0))
    association = (counts * evidence).sum((0, 1)) * np.sign(evidence[1, 1])
    chosen = np.argsort(-association, kind="stable")[: (association > _LEAST_ASSOCIATION).sum()]
    for stems in (rows, columns):
        chosen = chosen[np.sort(np.unique(stems[chosen], return_index=True)[1])]
    return rows[chosen], columns[chosen], evidence[..., chosen]


def _spans(
    lengths: np.ndarray,
    shift: float,
    entries: sparse.csr_array | None = None,
    entry_evidence: np.ndarray | None = None,
    constant: float = 0.0,
) -> Spans:
    n = len(lengths)
    if entries is None or entry_evidence is None:
        entries, entry_evidence = sparse.csr_array((n, 0)), np.zeros(0)
    single = sparse.eye_array(n + 1, n, k=-1)
    lines = sparse.vstack([single, single + sparse.eye_array(n + 1, n, k=-2)]).tocsr()
    sizes = np.log(np.maximum(lines @ lengths, 1)).reshape(2, n + 1)
    mean = sizes[:, 1:].mean(1, keepdims=True)
    deviation = np.maximum(sizes[:, 1:].std(1, keepdims=True), 0.1)
    surprise = np.minimum(((sizes - mean) / deviation) ** 2, 9) / 2 + np.log(2.5 * deviation)
    present = (lines @ entries).sign()
    own = surprise / 2 + (present @ entry_evidence).reshape(2, n + 1) + constant
    return Spans(
        sizes - shift, own, present.indptr.astype(np.int64), present.indices.astype(np.int64)
    )
