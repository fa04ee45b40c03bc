"""Pairing verses by their lengths and words, where their numbers cannot be trusted.

This is sentence alignment in the manner of Gale and Church (1993), with two changes. First, a path
may jump over any number of verses. The cost of a jump depends on where it starts and ends, because
two numberings usually diverge and meet again at the edges of chapters. Second, we sum over all
paths, to learn how sure each pair is.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .evidence import Floats, Glossary, LengthModel, size

# A place (i, j) is the point before target verse i and source verse j. Each kind of place has three
# weights: for passing it, for a jump that starts there, and for a jump that ends there.
_APART, _SAME_NUMBER, _ONE_EDGE, _TWO_EDGES, _SAME_EDGE, _AFTER_TITLE = range(6)
# fmt: off
_PASS, _LEAVE, _LAND = np.array([
    [1.0,  1e-3, 1e-4],  # The two verses have different numbers, inside their chapters.
    [1.3,  1e-3, 1e-2],  # They have the same chapter and number.
    [0.03, 0.05, 1e-3],  # One of them starts a chapter.
    [0.5,  0.3,  0.01],  # Both do, but the chapters have different numbers.
    [1.0,  0.3,  0.5],   # Both start the same chapter.
    [1.0,  1e-3, 0.3],   # One starts a psalm, and the other follows a numbered title.
]).T
# fmt: on
# Each kind of step: how many target verses and source verses it pairs, and its weight.
_STEPS = ((1, 1, 1.0), (1, 2, 0.003), (2, 1, 0.003))
_SURE = 0.9


class Slots(NamedTuple):
    """Every verse number of some chapters. The text is empty where it is missing or bridged."""

    chapters: list[int]
    numbers: list[int]
    texts: list[str]


def realign(
    target: Slots, source: Slots, lengths: LengthModel, glossary: Glossary, *, titles: bool
) -> Iterator[tuple[range, range]]:
    """Yields the ranges of target and source slots that almost surely translate each other.

    Args:
        titles: whether either side may number a chapter's title as one or two verses.
    """
    places = _places(target, source, titles)
    odds = _step_odds(target.texts, source.texts, lengths, glossary)
    forward, scales = _sweep(odds, places, _LEAVE, _LAND)
    backward, back_scales = _sweep([o[::-1, ::-1] for o in odds], places[::-1, ::-1], _LAND, _LEAVE)
    backward, back_scales = backward[::-1, ::-1], back_scales[::-1]
    total = np.log(forward[-1, -1]) + scales[-1]
    for i in range(len(target.texts)):
        for (down, across, _), step in zip(_STEPS, odds):
            if i < len(step) and step.size:
                mass = forward[i, :-across] * backward[i + down, across:] * step[i]
                j = int(mass.argmax())
                needed = np.log(_SURE) + total - scales[i] - back_scales[i + down]
                if mass[j] > 0 and np.log(mass[j]) > needed:
                    yield range(i, i + down), range(j, j + across)


def _places(target: Slots, source: Slots, titles: bool) -> NDArray[np.int8]:
    """Gives the kind of each place, `(n+1) × (m+1)`, judged by the verses that come after it."""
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


def _step_odds(
    target: Sequence[str], source: Sequence[str], lengths: LengthModel, glossary: Glossary
) -> list[Floats]:
    """Gives, for each kind of step, its weight from every place where there is room for it."""
    sizes, entries = [], []
    for side, texts in enumerate((target, source)):
        length = np.array([len(text) or np.nan for text in texts], np.float32)
        found = glossary.find(texts, side)
        sizes.append({1: size(length), 2: size(length[:-1] + length[1:])})
        entries.append({1: found, 2: np.maximum(found[:-1], found[1:])})
    steps = []
    for down, across, weight in _STEPS:
        odds = lengths.odds(sizes[0][down][:, None] - sizes[1][across])
        odds *= weight * glossary.odds(entries[0][down], entries[1][across])
        # A missing text is no evidence against a pair, and no ground for joining verses.
        odds[np.isnan(odds)] = down == across
        steps.append(odds)
    return steps


def _sweep(
    odds: Sequence[Floats], places: NDArray[np.int8], leave: Floats, land: Floats
) -> tuple[Floats, Floats]:
    """Sums the weight of all paths to each place, `(n+1) × (m+1)`, with each row's log scale."""
    ready, scales = np.empty(places.shape), np.zeros(len(places))
    jumping = np.zeros(places.shape[1])
    for i, kinds in enumerate(places):
        arrived = np.zeros(len(kinds))
        arrived[0] = i == 0
        for (down, across, _), step in zip(_STEPS, odds):
            if i >= down and step.size:
                rescaled = np.exp(scales[i - down] - scales[i - 1])
                arrived[across:] += ready[i - down, :-across] * step[i - down] * rescaled
        kinds = kinds.astype(np.intp)
        jumping += np.cumsum(arrived * leave[kinds])
        scale = jumping[-1]
        ready[i] = (arrived * _PASS[kinds] + jumping * land[kinds]) / scale
        jumping /= scale
        scales[i] = scales[i - 1] + np.log(scale)
    return ready, scales
