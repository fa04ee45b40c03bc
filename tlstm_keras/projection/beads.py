"""The sentence aligner's search for the best beads, which are groups of lines that match."""

from typing import NamedTuple

import numpy as np

from ..support.jit import kernel

# The steps through the grid, as lines of each text, and the logs of their prior probabilities.
_ROWS = np.array([1, 2, 1, 1, 0])
_COLUMNS = np.array([1, 1, 2, 0, 1])
_PRIORS = np.log(np.array([0.84, 0.04, 0.04, 0.04, 0.04]))
_MATCHES = 3
# A passage that only one text has, such as a whole book, has a high cost to start and a low cost
# for each line.
_GAP_OPENING = -12.0
_GAP_LINE = -0.5
_LEAVES_GAP = 5
_GAP_GOES_DOWN, _GAP_GOES_RIGHT = 8, 16


class Spans(NamedTuple):
    """The spans of one and of two lines that end at each of a text's n + 1 line boundaries.

    Attributes:
        sizes: `2 × (n+1)`, log lengths.
        evidence: `2 × (n+1)`, the part of a bead's evidence that depends on this span alone.
        entry_starts, entries: each span's dictionary entries, as the rows of a sparse matrix.
    """

    sizes: np.ndarray
    evidence: np.ndarray
    entry_starts: np.ndarray
    entries: np.ndarray


@kernel
def best_beads(
    ours: Spans,
    theirs: Spans,
    shared_evidence: np.ndarray,
    spread: float,
    firsts: np.ndarray,
    ends: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, float]:
    """Finds the best beads by Viterbi's algorithm, over the cells `firsts[i] <= j < ends[i]`.

    Args:
        shared_evidence: what each dictionary entry adds when both spans have it.
        spread: the scale of the Laplace distribution of the difference in log length.

    Returns:
        The beads as rows of (our first line, their first line, our lines, their lines), the
        evidence for each, and the score of the path.
    """
    n, m = ours.sizes.shape[1] - 1, theirs.sizes.shape[1] - 1
    offsets = np.cumsum(ends - firsts) - ends
    steps = np.zeros((ends - firsts).sum(), np.uint8)
    # Only three rows are kept, and reused in turn. Each has two columns of margin on the left.
    scores, gaps = np.full((3, m + 3), -np.inf), np.full((3, m + 3), -np.inf)
    marks = np.zeros((2, len(shared_evidence)))
    norm = np.log(2 * spread)

    def mark(i: int, sign: int) -> None:
        for size in range(2):
            span = size * (n + 1) + i
            for index in range(ours.entry_starts[span], ours.entry_starts[span + 1]):
                marks[size, ours.entries[index]] = sign * shared_evidence[ours.entries[index]]

    def evidence(i: int, j: int, step: int) -> float:
        a, b = _ROWS[step] - 1, _COLUMNS[step] - 1
        total = ours.evidence[a, i] + theirs.evidence[b, j] - norm
        span = b * (m + 1) + j
        for index in range(theirs.entry_starts[span], theirs.entry_starts[span + 1]):
            total += marks[a, theirs.entries[index]]
        return total - abs(ours.sizes[a, i] - theirs.sizes[b, j]) / spread

    for i in range(n + 1):
        here, above = i % 3, (i - 1) % 3
        if i >= 3:
            scores[here, firsts[i - 3] + 2 : ends[i - 3] + 2] = -np.inf
            gaps[here, firsts[i - 3] + 2 : ends[i - 3] + 2] = -np.inf
        mark(i, 1)
        for j in range(firsts[i], ends[i]):
            best, choice = 0.0 if i == j == 0 else -np.inf, 0
            for step in range(len(_PRIORS)):
                score = scores[(i - _ROWS[step]) % 3, j + 2 - _COLUMNS[step]] + _PRIORS[step]
                if step < _MATCHES:
                    score += evidence(i, j, step)
                if score > best:
                    best, choice = score, step
            down, right = gaps[above, j + 2] + _GAP_LINE, gaps[here, j + 1] + _GAP_LINE
            gap = max(down, right)
            if gap > best:
                best, choice = gap, _LEAVES_GAP
            if gap > best + _GAP_OPENING:
                choice |= _GAP_GOES_DOWN if down > right else _GAP_GOES_RIGHT
            scores[here, j + 2], gaps[here, j + 2] = best, max(gap, best + _GAP_OPENING)
            steps[offsets[i] + j] = choice
        mark(i, 0)

    beads, found = np.empty((n, 4), np.int64), np.empty(n)
    i, j, first, in_gap = n, m, n, False
    while i > 0 and j > 0:
        choice = steps[offsets[i] + j]
        step = choice % _GAP_GOES_DOWN
        in_gap = choice >= _GAP_GOES_DOWN and (in_gap or step == _LEAVES_GAP)
        if in_gap:
            i, j = (i - 1, j) if choice & _GAP_GOES_DOWN else (i, j - 1)
            continue
        if step < _MATCHES:
            first -= 1
            mark(i, 1)
            found[first] = evidence(i, j, step)
            mark(i, 0)
            beads[first, 0], beads[first, 1] = i - _ROWS[step], j - _COLUMNS[step]
            beads[first, 2], beads[first, 3] = _ROWS[step], _COLUMNS[step]
        i, j = i - _ROWS[step], j - _COLUMNS[step]
    return beads[first:], found[first:], scores[n % 3, m + 2]
