"""Reading UTF-8 text, with or without a byte order mark, whatever its line ends."""

import contextlib
import io
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from .errors import InputError
from .storage import StrPath

_BLOCK_CHARACTERS = 1 << 16
# The longest book of the Bible has under a tenth as many characters.
_LONGEST_LINE = 4_000_000


class LinePart(str):
    """A part of a long line that is not its last. `place` is the line's `file:number`."""

    place: str


def source_name(path: StrPath | None) -> str:
    """Gives the name of a file, or of standard input, for error messages."""
    return "<stdin>" if path is None else str(path)


def read_lines(path: StrPath | None) -> Iterator[str]:
    """Streams the lines of a file, or of standard input for `None`, without their ends.

    A line ends at LF, CRLF or CR, and not at U+2028 or the like.
    """
    return lines_of(read_blocks(path))


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """Yields the lines in the blocks of `read_blocks`. An absurdly long line is refused."""
    for block in whole_lines(blocks):
        yield from block[:-1].split("\n")


def whole_lines(blocks: Iterable[str]) -> Iterator[str]:
    """Joins each `LinePart` to the block after it, and refuses an absurdly long line."""
    start = ""
    for block in blocks:
        if not isinstance(block, LinePart):
            yield start + block
            start = ""
        elif len(start := start + block) > _LONGEST_LINE:
            raise InputError(
                f"{block.place}: a line of this file may have {_LONGEST_LINE:,} characters, and "
                "this one has more"
            )


def lines_and_parts(blocks: Iterable[str]) -> Iterator[str]:
    """Yields lines as `lines_of` does, but leaves a long one in `LinePart`s, with no limit."""
    for block in blocks:
        yield from [block] if isinstance(block, LinePart) else block[:-1].split("\n")


def read_blocks(path: StrPath | None) -> Iterator[str]:
    """Streams the text many lines at a time. Every line ends with LF, the last one too.

    A block ends at the end of a line, unless it is a `LinePart`.
    """
    name, number, in_line = source_name(path), 1, False
    with _open(path) as file:
        while block := file.read(_BLOCK_CHARACTERS):
            ending = file.readline(_BLOCK_CHARACTERS)
            block += ending
            _check_encoding(block, name, number)
            number += block.count("\n")
            in_line = len(ending) == _BLOCK_CHARACTERS and not ending.endswith("\n")
            if not in_line:
                yield block if block.endswith("\n") else block + "\n"
                continue
            lines, line_end, rest = block.rpartition("\n")
            if line_end:
                yield lines + line_end
            part = LinePart(rest)
            part.place = f"{name}:{number}"
            yield part
    if in_line:
        yield "\n"


def _check_encoding(block: str, name: str, first_line: int) -> None:
    # Undecodable bytes came through as lone surrogates, so that we can name their line.
    # A NUL means UTF-16, or a file that is not text.
    try:
        block.encode()
        fault = block.find("\0")
    except UnicodeEncodeError as error:
        fault = error.start
    if fault >= 0:
        line = first_line + block.count("\n", 0, fault)
        raise InputError(
            f"{name}:{line}: this is not UTF-8 text; "
            "save the file as plain text with the encoding UTF-8"
        )


@contextlib.contextmanager
def _open(path: StrPath | None) -> Iterator[TextIO]:
    with contextlib.nullcontext(sys.stdin.buffer) if path is None else Path(path).open("rb") as raw:
        file = io.TextIOWrapper(raw, encoding="utf-8-sig", errors="surrogateescape")
        try:
            yield file
        finally:
            file.detach()  # Otherwise the wrapper would close standard input.
