"""Averaged k-best MIRA (McDonald, Crammer & Pereira 2005) on a table of hashed weights."""

import numpy as np

from ..support.jit import kernel, summing_kernel

UNKNOWN = -1
"""Marks a value that a gold structure lacks. A `Sentence` uses it for a missing head too."""

_MAX_STEP = 1.0
_TOLERANCE = 1e-5
_MAX_SWEEPS = 2000


class Learner:
    """A table of weights that is being trained, with the sums that averaging needs.

    Attributes:
        state: row 0 is the weights, and row 1 the sum of every change times the step it came at.
        steps: the number of examples seen.
    """

    def __init__(self, size: int) -> None:
        self.state = np.zeros((2, size), np.float32)
        self.weights = self.state[0]
        self.steps = 0

    def learn(self, features: np.ndarray, bounds: np.ndarray, losses: np.ndarray) -> None:
        """Makes the least change that puts the gold structure above each rival by its loss.

        Args:
            features: indices of weights. For rival r, those from `bounds[2r]` are the gold
                structure's and those from `bounds[2r+1]` its own. Both may omit what they share.
        """
        if len(features):
            _update(self.state, self.steps, features, bounds, losses, _MAX_STEP)
        self.steps += 1

    def average(self) -> np.ndarray:
        """Gives the mean of the weights over all steps, rounded as a model file stores them."""
        mean = self.state[0] - self.state[1] / np.float32(max(self.steps, 1))
        return mean.astype(np.float16).astype(np.float32)


def agreeing_in_gaps(gold: np.ndarray, rivals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fills the gaps of a gold structure with the best rival's choices, and likewise in all rivals.

    They then differ only in what is known, so a gap teaches nothing.
    """
    is_known = gold != UNKNOWN
    if is_known.all():
        return gold, rivals
    return np.where(is_known, gold, rivals[0]), np.where(is_known, rivals, rivals[0])


@kernel
def hildreth(gram: np.ndarray, shortfalls: np.ndarray, max_step: float) -> np.ndarray:
    """Finds the `a` in [0, max_step] that maximises `a·shortfalls - a·gram·a / 2`.

    This is the dual of MIRA's programme. The bound gives a solution where no weights meet every
    constraint, as when a treebank analyses the same words in two ways.
    """
    steps, remaining = np.zeros(len(shortfalls)), shortfalls.copy()
    for _ in range(_MAX_SWEEPS):
        largest = 0.0
        for rival in range(len(steps)):
            if gram[rival, rival] > 0:
                step = min(max(steps[rival] + remaining[rival] / gram[rival, rival], 0), max_step)
                change, steps[rival] = step - steps[rival], step
                for other in range(len(steps)):
                    remaining[other] -= change * gram[rival, other]
                largest = max(largest, abs(change) * gram[rival, rival])
        if largest < _TOLERANCE:
            break
    return steps


@summing_kernel
def _update(
    state: np.ndarray,
    time: int,
    features: np.ndarray,
    bounds: np.ndarray,
    losses: np.ndarray,
    max_step: float,
) -> None:
    # A small hash table numbers the distinct features, which makes the differences dense rows.
    rivals, slots = len(losses), 16
    while slots < 2 * len(features):
        slots *= 2
    numbers = np.full(slots, -1, np.int32)
    distinct, count = np.empty(len(features), np.uint32), 0
    differences = np.zeros((rivals, len(features)), np.float32)
    for part in range(2 * rivals):
        row, sign = differences[part // 2], 1 - 2 * (part % 2)
        for feature in features[bounds[part] : bounds[part + 1]]:
            slot = (np.int64(feature) * 2654435761 >> 13) & (slots - 1)
            while numbers[slot] >= 0 and distinct[numbers[slot]] != feature:
                slot = (slot + 1) & (slots - 1)
            if numbers[slot] < 0:
                numbers[slot], distinct[count] = count, feature
                count += 1
            row[numbers[slot]] += sign

    weights = np.empty(count)
    for index in range(count):
        weights[index] = state[0, distinct[index]]
    gram, shortfalls = np.empty((rivals, rivals)), losses.astype(np.float64)
    for rival in range(rivals):
        margin = 0.0
        for index in range(count):
            margin += differences[rival, index] * weights[index]
        shortfalls[rival] -= margin
        for other in range(rival + 1):
            product = np.float32(0)
            for index in range(count):
                product += differences[rival, index] * differences[other, index]
            gram[rival, other] = gram[other, rival] = product

    steps = hildreth(gram, shortfalls, max_step)
    for index in range(count):
        change = 0.0
        for rival in range(rivals):
            change += steps[rival] * differences[rival, index]
        if change != 0:
            state[0, distinct[index]] += change
            state[1, distinct[index]] += change * time
