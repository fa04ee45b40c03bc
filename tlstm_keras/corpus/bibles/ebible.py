"""Files of the eBible corpus, in which the number of a line says what verse it holds."""

import re
from collections.abc import Sequence
from pathlib import Path

from ...support.errors import InputError
from ...support.text_files import read_lines
from .bible import Passage
from .books import original_verses
from .references import Reference, parse_reference

_RANGE = "<range>"
# The number of lines in a whole file, and in one without the blank lines after Revelation.
_LINE_COUNTS = (41899, 31170)


def read_ebible(path: Path, lines: Sequence[str]) -> list[Passage] | None:
    """Reads the verses in `lines`, or gives None if they do not look like an eBible file."""
    lines = [line.strip() for line in lines]
    shape = "".join("x" if line else " " for line in lines)
    index = path.with_name("vref.txt")
    if index.is_file():
        references = _read_index(index)
    elif len(lines) in _LINE_COUNTS or _RANGE in lines or re.search("x {200}| {200}x", shape):
        references = [Reference(*verse, verse[2]) for verse in original_verses()]
    else:
        return None

    # Editors trim blank lines at the end, or add some. A line lost elsewhere shifts every verse.
    end = len(shape.rstrip())
    ends_book = end == len(references) or (
        0 < end < len(references) and references[end - 1].book != references[end].book
    )
    if len(lines) != len(references) and not ends_book:
        raise InputError(
            f"{path}: has {len(lines):,} lines, but there are {len(references):,} verses in "
            f"{index if index.is_file() else 'the eBible numbering'}: each verse needs its "
            "line, blank if the translation lacks it"
        )

    passages: list[Passage] = []
    for number, (reference, line) in enumerate(zip(references, lines), 1):
        if line and line != _RANGE:
            passages.append(Passage(reference, line, f"{path}:{number}"))
        elif line and passages and passages[-1].reference[:2] == reference[:2]:
            bridge = passages[-1].reference._replace(last=reference.last)
            passages[-1] = passages[-1]._replace(reference=bridge)
    return passages


def _read_index(path: Path) -> list[Reference]:
    references = []
    for number, line in enumerate(read_lines(path), 1):
        if reference := parse_reference(line):
            references.append(reference)
        elif line.strip():
            raise InputError(f"{path}:{number}: cannot read the verse reference {line[:40]!r}")
    return references
