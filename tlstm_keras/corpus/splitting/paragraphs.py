"""Telling a line end that only wraps a paragraph from one that ends it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from .chunks import describe, single_spaced

Line = tuple[int, str]

_WRAP_WIDTHS = range(40, 133)
_WRAP_SLACK = 0.85
_WRAPPED_SHARE = 0.6
# A block without blank lines is judged a part at a time, so that memory stays flat.
_BLOCK_CHARACTERS = 50_000


def paragraphs(lines: Iterable[str], ends_with_stop: Callable[[str], bool]) -> Iterator[list[Line]]:
    """Runs of numbered lines, in NFC with single spaces, that no sentence reaches out of."""
    block: list[Line] = []
    size = 0
    for number, raw in enumerate(lines, 1):
        for part, line in enumerate(raw.split("\u2029")):
            if part and block:
                yield from _cut(block, ends_with_stop)
                block, size = [], 0
            if line := single_spaced(line):
                block.append((number, line))
                size += len(line)
            if block and (
                not line
                or size > 4 * _BLOCK_CHARACTERS
                or (size > _BLOCK_CHARACTERS and ends_with_stop(line))
            ):
                yield from _cut(block, ends_with_stop)
                block, size = [], 0
    if block:
        yield from _cut(block, ends_with_stop)


def _cut(block: list[Line], ends_with_stop: Callable[[str], bool]) -> Iterator[list[Line]]:
    lines = [line for _, line in block]
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    stops = [ends_with_stop(line) for line in lines[:-1]]
    starts = [line.partition(" ")[0] for line in lines]
    # A line is full if the next word would hardly have fitted on it.
    full = [
        len(line) + 1 + len(start) > _WRAP_SLACK * width for line, start in zip(lines, starts[1:])
    ]
    unfinished = [is_full for is_full, stop in zip(full, stops) if not stop]
    wrapped = (
        width in _WRAP_WIDTHS
        and sum(unfinished) >= _WRAPPED_SHARE * len(unfinished)
        and 2 * len(unfinished) >= len(stops)
    )
    cuts = [0]
    for index, (stop, is_full) in enumerate(zip(stops, full), 1):
        runs_on = (
            not stop and describe(starts[index]).is_lower and describe(starts[cuts[-1]]).is_upper
        )
        if not (runs_on or (wrapped and is_full)):
            cuts.append(index)
    for start, end in pairwise([*cuts, len(block)]):
        yield block[start:end]
