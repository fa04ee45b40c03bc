"""Telling a line end that only wraps a paragraph from one that ends it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import regex

from ...support.text_files import LinePart
from .chunks import LONGEST_CHUNK, describe, single_spaced
from .unspaced import needs_no_space

Line = tuple[int, str]

# The widths at which text is wrapped, from a narrow column to a wide terminal. A Chinese character
# takes the room of two letters.
_WRAP_WIDTHS, _UNSPACED_WRAP_WIDTHS = range(40, 133), range(20, 133)
_WRAP_SLACK = 0.85
_WRAPPED_SHARE = 0.6
# To bound memory, a long block without blank lines is handled in parts of the first size, and a
# very long line in stretches of the second.
_BLOCK_CHARACTERS = 50_000
_STRETCH_CHARACTERS = 100_000
_LAST_SPACE = regex.compile(r"(?r)(?!\u202f)[\s\x1c-\x1f\u200b\ufeff]")
_LAST_BASE = regex.compile(r"(?r)(?<!\u202f)[^\p{M}\p{Cf}\u202f\u1160-\u11ff]")


class Paragraph(NamedTuple):
    """A paragraph in NFC with single spaces. No sentence runs past its end unless it `goes_on`.

    Attributes:
        line_numbers: the lines that it was on.
        line_starts: where each of those begins in `text`.
        goes_on: for a stretch of a long line, what lies between it and the next: a space or "".
    """

    text: str
    line_numbers: list[int]
    line_starts: list[int]
    goes_on: str | None = None


class LineJoiner(NamedTuple):
    """Joins lines into paragraphs.

    Attributes:
        ends_with_stop: tells whether a line ends with a full stop or the like.
        unspaced: the scripts, as a key of `UNSPACED_LETTERS`, that wrap without a space.
    """

    ends_with_stop: Callable[[str], bool]
    unspaced: str | None

    def paragraphs(self, lines: Iterable[str]) -> Iterator[Paragraph]:
        """Streams the paragraphs in `lines`. A long line may arrive as several `LinePart`s."""
        block: list[Line] = []
        size, is_continued = 0, False
        for number, raw, goes_on in _stretches(lines):
            line = single_spaced(raw)
            is_stretch = is_continued or goes_on is not None
            if line and not is_stretch:
                block.append((number, line))
                size += len(line)
            if is_stretch or not line or (size > _BLOCK_CHARACTERS and self._may_stop(size, line)):
                yield from self._cut(block)
                block, size = [], 0
            if is_stretch:
                yield Paragraph(line, [number], [0], goes_on)
            is_continued = goes_on is not None
        yield from self._cut(block)

    def _may_stop(self, size: int, line: str) -> bool:
        return size > 4 * _BLOCK_CHARACTERS or self.ends_with_stop(line)

    def _cut(self, block: list[Line]) -> Iterator[Paragraph]:
        if len(block) == 1:
            yield Paragraph(block[0][1], [block[0][0]], [0])
        if len(block) <= 1:
            return
        lines = [line for _, line in block]
        joints = [
            "" if self.unspaced and needs_no_space(line, after, self.unspaced) else " "
            for line, after in pairwise(lines)
        ]
        for first, stop in pairwise([0, *self._breaks(lines, joints), len(lines)]):
            parts, starts = [lines[first]], [0]
            for index in range(first + 1, stop):
                starts.append(starts[-1] + len(lines[index - 1]) + len(joints[index - 1]))
                parts += [joints[index - 1], lines[index]]
            yield Paragraph("".join(parts), [number for number, _ in block[first:stop]], starts)

    def _breaks(self, lines: list[str], joints: list[str]) -> list[int]:
        """Finds the indices of the lines, after the first, that start a paragraph."""
        width = sorted(map(len, lines))[len(lines) * 9 // 10]
        stops = list(map(self.ends_with_stop, lines[:-1]))
        starts = [line[:LONGEST_CHUNK].partition(" ")[0] for line in lines]
        # A line is full if the next word would hardly have fitted on it.
        full = [
            len(line) + 1 + (len(start) if joint else 1) > _WRAP_SLACK * width
            for line, joint, start in zip(lines, joints, starts[1:])
        ]
        unfinished = [is_full for is_full, stop in zip(full, stops) if not stop]
        wrapped = (
            width in (_WRAP_WIDTHS if all(joints) else _UNSPACED_WRAP_WIDTHS)
            and sum(unfinished) >= _WRAPPED_SHARE * len(unfinished)
            and 2 * len(unfinished) >= len(stops)
        )
        breaks = [0]
        for index, (stop, is_full) in enumerate(zip(stops, full), 1):
            runs_on = (
                not stop
                and describe(starts[index]).is_lower
                and describe(starts[breaks[-1]]).is_upper
            )
            if not (runs_on or (wrapped and is_full)):
                breaks.append(index)
        return breaks[1:]


def _stretches(lines: Iterable[str]) -> Iterator[tuple[int, str, str | None]]:
    """Numbers the lines and cuts the long ones. The third item is as `Paragraph.goes_on`."""
    number, held = 1, ""
    for line in lines:
        text = held + line
        if "\u2029" in text:  # Unicode's paragraph separator stands for a blank line.
            *finished, text = text.split("\u2029")
            for part in finished:
                yield from ((number, *stretch) for stretch in _cut_line(part))
                yield number, "", None
        if len(text) > _STRETCH_CHARACTERS:
            *stretches, (text, _) = _cut_line(text)
            yield from ((number, *stretch) for stretch in stretches)
        if isinstance(line, LinePart):
            held = text
        else:
            yield number, text, None
            number, held = number + 1, ""


def _cut_line(line: str) -> Iterator[tuple[str, str | None]]:
    """Cuts at a space if there is one near, and otherwise before a letter."""
    start = 0
    while len(line) - start > _STRETCH_CHARACTERS:
        limit = start + _STRETCH_CHARACTERS
        space = _LAST_SPACE.search(line, limit - LONGEST_CHUNK, limit)
        place = space or _LAST_BASE.search(line, limit - LONGEST_CHUNK // 2, limit)
        end = place.start() if place else limit - 1
        yield line[start:end], " " if space else ""
        start = end
    yield line[start:], None
