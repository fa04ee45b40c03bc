"""SIL's standard format, in which each field starts a line with a backslash and a marker."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...support.text_files import lines_of

_FIELD = re.compile(r"[\ufeff \t]*\\(\S+)\s?(.*)", re.DOTALL)


class Field(NamedTuple):
    """A field. Its value keeps its spaces and is not normalised, as columns depend on both."""

    line: int
    marker: str
    value: str


def read_fields(blocks: Iterable[str]) -> Iterator[Field]:
    """Streams the fields. A line without a marker continues the field before it."""
    start, marker, parts = 0, "", [""]
    for number, line in enumerate(lines_of(blocks), 1):
        if match := _FIELD.match(line):
            if marker:
                yield Field(start, marker, " ".join(parts))
            start, marker, parts = number, match[1], [match[2]]
        elif line.strip():
            parts.append(line)
    if marker:
        yield Field(start, marker, " ".join(parts))
