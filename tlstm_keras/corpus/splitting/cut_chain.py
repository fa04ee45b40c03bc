"""A conditional random field over the gaps in a text, each of which is cut or not.

A unit's state is `2 * (cut before it) + (cut after it)`. So the states 0 to 3 are the inside of a
word, its last unit, its first unit, and a word of one unit. Each feature of a gap has 8 weights: 4
for the state of the unit after the gap, and 4 for that of the unit before it.
"""

import numpy as np

from ...support.jit import kernel

STATES = 4


@kernel
def _state_scores(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Scores each unit's states, `(units, 4)`, from the gaps' `rows`, `(units+1, features)`."""
    scores = np.zeros((len(rows) - 1, STATES))
    for unit in range(len(scores)):
        for feature in range(rows.shape[1]):
            before, after = rows[unit, feature], rows[unit + 1, feature]
            for state in range(STATES):
                scores[unit, state] += weights[before, state] + weights[after, STATES + state]
    return scores


@kernel
def best_cuts(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Finds the best cuts, `(units+1,)`, by Viterbi's algorithm. Both ends are always cut."""
    scores = _state_scores(rows, weights)
    came_from_cut = np.zeros((len(rows), 2), np.bool_)
    joined, cut = -np.inf, 0.0
    for unit in range(len(scores)):
        inside, last = joined + scores[unit, 0], joined + scores[unit, 1]
        first, alone = cut + scores[unit, 2], cut + scores[unit, 3]
        came_from_cut[unit + 1, 0], came_from_cut[unit + 1, 1] = first > inside, alone > last
        joined, cut = max(first, inside), max(alone, last)
    cuts = np.zeros(len(rows), np.bool_)
    cuts[-1] = True
    for gap in range(len(scores), 0, -1):
        cuts[gap - 1] = came_from_cut[gap, 1 if cuts[gap] else 0]
    return cuts


@kernel
def learn(
    rows: np.ndarray, cuts: np.ndarray, weights: np.ndarray, squares: np.ndarray, rate: float
) -> None:
    """Takes an AdaGrad step on one sentence. Row 0 stands for no feature, and stays at zero.

    Args:
        rows: `(units+1, features)`, each gap's rows of `weights`.
        cuts: `(units+1,)`, the right answer.
        weights: `(rows, 8)`, changed in place.
        squares: `(rows, 8)`, the running sums of squared gradients.
    """
    odds = _state_scores(rows, weights)
    units = len(odds)
    for unit in range(units):
        best = max(odds[unit, 0], odds[unit, 1], odds[unit, 2], odds[unit, 3])
        for state in range(STATES):
            odds[unit, state] = np.exp(max(odds[unit, state] - best, -100.0))
    # How likely each gap is to be joined or cut, given the text on its left or on its right.
    left, right = np.zeros((units + 1, 2)), np.zeros((units + 1, 2))
    left[0, 1] = right[units, 1] = 1.0
    for unit in range(units):
        back = units - 1 - unit
        left_sum, right_sum = left[unit, 0] + left[unit, 1], right[back + 1, 0] + right[back + 1, 1]
        for state in range(STATES):
            left[unit + 1, state % 2] += left[unit, state // 2] / left_sum * odds[unit, state]
            right[back, state // 2] += right[back + 1, state % 2] / right_sum * odds[back, state]
    for unit in range(units):
        total = 0.0
        for state in range(STATES):
            odds[unit, state] *= left[unit, state // 2] * right[unit + 1, state % 2]
            total += odds[unit, state]
        for state in range(STATES):
            slope = odds[unit, state] / total - (state == 2 * cuts[unit] + cuts[unit + 1])
            for side in range(2):
                column = side * STATES + state
                for row in rows[unit + side]:
                    if row:
                        squares[row, column] += slope * slope
                        weights[row, column] -= rate * slope / np.sqrt(squares[row, column])
