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


def source_name(path: StrPath | None) -> str:
    """What error messages call a file, or standard input."""
    return "<stdin>" if path is None else str(path)


def read_lines(path: StrPath | None) -> Iterator[str]:
    """Streams the lines of a file, or of standard input for `None`, without their ends.

    A line ends at LF, CRLF or CR, and not at U+2028 or the like.
    """
    return lines_of(read_blocks(path))


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """The lines in the blocks that `read_blocks` gives."""
    for block in blocks:
        yield from block[:-1].split("\n")


def read_blocks(path: StrPath | None) -> Iterator[str]:
    """Streams the text many whole lines at a time. Every line ends with LF, the last one too."""
    first_line = 1
    with _open(path) as file:
        while block := file.read(_BLOCK_CHARACTERS) + file.readline():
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
                    f"{source_name(path)}:{line}: this is not UTF-8 text; "
                    "save the file as plain text with the encoding UTF-8"
                )
            first_line += block.count("\n")
            yield block if block.endswith("\n") else block + "\n"


@contextlib.contextmanager
def _open(path: StrPath | None) -> Iterator[TextIO]:
    with contextlib.nullcontext(sys.stdin.buffer) if path is None else Path(path).open("rb") as raw:
        file = io.TextIOWrapper(raw, encoding="utf-8-sig", errors="surrogateescape")
        try:
            yield file
        finally:
            file.detach()  # Or it would close standard input.
