"""Pairing verses by their lengths, where their numbers cannot be trusted.

This is sentence alignment by length (Gale and Church, 1993), with two changes. A path may jump
over any number of verses, at a price that depends on where it leaves and lands: numberings part
and meet at the edges of chapters. And we sum over all paths, to learn how sure each pair is.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# The kinds of place (i, j) between verses, and the weights of passing it, leaving and landing.
_APART, _SAME_NUMBER, _ONE_EDGE, _TWO_EDGES, _SAME_EDGE, _AFTER_TITLE = range(6)
_PASS = np.array([1.0, 1.3, 0.03, 0.5, 1.0, 1.0])
_LEAVE = np.array([1e-3, 1e-3, 0.05, 0.3, 0.3, 1e-3])
_LAND = np.array([1e-4, 1e-2, 1e-3, 0.01, 0.5, 0.3])
# Verses of the target and of the source in one step, and its weight.
_STEPS = ((1, 1, 1.0), (1, 2, 0.003), (2, 1, 0.003))
_SURE = 0.9
# The share of true pairs whose lengths say nothing, as when words move to the next verse.
_OUTLIERS = 0.02
_BINS_PER_UNIT = 40


def size(characters: Floats) -> Floats:
    """The scale on which lengths are compared. The constant steadies very short verses."""
    return np.log(characters + 10)


@dataclass(frozen=True)
class LengthModel:
    """The difference in size between a target and a source verse.

    Attributes:
        shift: its mean.
        paired: its deviation where one translates the other.
        unrelated: its deviation otherwise.
    """

    shift: float
    paired: float
    unrelated: float

    def odds(self, difference: Floats) -> Floats:
        """How much likelier such a difference is in a true pair than by chance."""
        chance = max(self.unrelated, 1.2 * self.paired)
        exponent = (difference - self.shift) ** 2 * (chance**-2 - self.paired**-2) / 2
        return (1 - _OUTLIERS) * chance / self.paired * np.exp(exponent) + _OUTLIERS


class Slots(NamedTuple):
    """Every verse number of some chapters. The length is NaN where it is not known."""

    chapters: NDArray[np.int64]
    numbers: NDArray[np.int64]
    lengths: Floats


def realign(
    target: Slots, source: Slots, model: LengthModel, *, titles: bool
) -> Iterator[tuple[range, range]]:
    """The target and source slots that surely belong together.

    Args:
        titles: whether either side may number a chapter's title as one or two verses.
    """
    places = _places(target, source, titles)
    lengths, other = target.lengths, source.lengths
    forward, scales = _sweep(lengths, other, model, places, _LEAVE, _LAND)
    backward, back_scales = _sweep(
        lengths[::-1], other[::-1], model, places[::-1, ::-1], _LAND, _LEAVE
    )
    backward, back_scales = backward[::-1, ::-1], back_scales[::-1]
    with np.errstate(divide="ignore"):
        total = np.log(forward[-1, -1]) + scales[-1]
    odds = _StepOdds(lengths, other, model)
    for i in range(len(lengths)):
        for down, across, weight in _STEPS:
            if i + down <= len(lengths) and across <= len(other):
                mass = forward[i, :-across] * backward[i + down, across:] * odds(i, down, across)
                j = int(mass.argmax())
                needed = np.log(_SURE / weight) + total - scales[i] - back_scales[i + down]
                if mass[j] > 0 and np.log(mass[j]) > needed > -np.inf:
                    yield range(i, i + down), range(j, j + across)


def _places(target: Slots, source: Slots, titles: bool) -> NDArray[np.int8]:
    """The kind of each place, `(n+1) × (m+1)`, by the verses that come after it."""
    chapter, other_chapter = np.append(target.chapters, -1), np.append(source.chapters, -1)
    number, other_number = np.append(target.numbers, 1), np.append(source.numbers, 1)
    same_chapter = chapter[:, None] == other_chapter
    edge, other_edge = (number == 1)[:, None], other_number == 1
    places = np.full(same_chapter.shape, _APART, np.int8)
    places[same_chapter & (number[:, None] == other_number)] = _SAME_NUMBER
    places[edge ^ other_edge] = _ONE_EDGE
    if titles:
        early = (number <= 3)[:, None] & (other_number <= 3)
        near = np.abs(chapter.astype(np.int32)[:, None] - other_chapter.astype(np.int32)) <= 1
        places[(edge ^ other_edge) & early & near] = _AFTER_TITLE
    places[edge & other_edge] = _TWO_EDGES
    places[edge & other_edge & same_chapter] = _SAME_EDGE
    return places


class _StepOdds:
    """The odds of the steps from a target slot, for all source slots. Sizes are rounded so that
    targets of one size share the work."""

    def __init__(self, target: Floats, source: Floats, model: LengthModel) -> None:
        self._target = [np.round(sizes * _BINS_PER_UNIT) for sizes in self._sizes(target)]
        self._source, self._model = self._sizes(source), model
        self._rows: dict[tuple[float, int, int], Floats] = {}

    @staticmethod
    def _sizes(lengths: Floats) -> list[Floats]:
        return [size(lengths), size(lengths[:-1] + lengths[1:])]

    def __call__(self, i: int, down: int, across: int) -> Floats:
        rounded = float(self._target[down - 1][i])
        key = rounded if rounded == rounded else -1.0, down, across
        if key not in self._rows:
            odds = self._model.odds(rounded / _BINS_PER_UNIT - self._source[across - 1])
            # An unknown length is no evidence against a pair, and no ground for joining verses.
            self._rows[key] = np.nan_to_num(odds, nan=float(down == across))
        return self._rows[key]


def _sweep(
    target: Floats,
    source: Floats,
    model: LengthModel,
    places: NDArray[np.int8],
    leave: Floats,
    land: Floats,
) -> tuple[Floats, Floats]:
    """The weight of all paths to each place, `(n+1) × (m+1)`, and the log scale of each row."""
    odds = _StepOdds(target, source, model)
    ready, scales = np.empty(places.shape), np.zeros(len(places))
    jumping = np.zeros(places.shape[1])
    for i, kinds in enumerate(places):
        arrived = np.zeros(len(kinds))
        arrived[0] = i == 0
        for down, across, weight in _STEPS:
            if i >= down and across < len(kinds):
                rescaled = weight * np.exp(scales[i - down] - scales[i - 1])
                arrived[across:] += ready[i - down, :-across] * odds(i - down, down, across) * rescaled
        kinds = kinds.astype(np.intp)
        jumping += np.cumsum(arrived * leave[kinds])
        scale = jumping[-1]
        ready[i] = (arrived * _PASS[kinds] + jumping * land[kinds]) / scale
        jumping /= scale
        scales[i] = scales[i - 1] + np.log(scale)
    return ready, scales
