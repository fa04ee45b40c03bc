"""USFM, which usfmtc turns into the elements of USX."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

import usfmtc

from .markup import Walk

# usfmtc takes every bar for the start of attributes and drops what follows, but many Indic texts
# type one for the full stop.
_TEXT_BAR = re.compile(
    r"""(?<!\\)\|(?! \s*[\w-]+\s*=\s*"
                   | [^\\]*\\\+?(?:w[ghal]?|rb|xt|fig|jmp|ref|k|tl|z\w*|)\* )""",
    re.VERBOSE,
)
# Nobody can tell where such a note ends and the verse goes on.
_OPEN_NOTE = re.compile(r"\\(fe?|efe?|e?x|fig)\s(?:[^\\]++|\\(?!\1[*\s]|v\s))*+(?!\\\1\*)")
# `\v1`, `\v 1In` and `\v 1“In` are slips that Paratext forgives.
_TIGHT_MARKER = re.compile(r"\\([cv])(?=\d)")
_TIGHT_TEXT = re.compile(r"(\\v\s+\d++(?:[-,\u200f]+\d+)*+)(?![a-z](?![^\W\d])|[–\s])\.?")


def read_usfm(name: str, lines: Sequence[str]) -> Walk:
    walk, grammar = Walk(name), usfmtc.Grammar()
    text = "\n".join(lines).replace("\xa0", " ")
    text = _TIGHT_TEXT.sub(r"\1 ", _TIGHT_MARKER.sub(r"\\\1 ", text))
    if note := _OPEN_NOTE.search(text):
        walk.line = text.count("\n", 0, note.start()) + 1
        raise walk.error(f"\\{note[1]} is not closed with \\{note[1]}*")
    if not re.search(r"\\id\s", text):
        raise walk.error("USFM must name its book, with a first line such as \\id MAT")

    first_line = 1
    # By chapter, since the time that usfmtc takes grows with the square of the length.
    for chapter in re.split(r"(?=\\(?:c|id)\s)", _TEXT_BAR.sub(r"\\|", text)):
        walk.line = first_line
        try:
            root = usfmtc.USX.fromUsfm(io.StringIO(chapter + "\n"), grammar=grammar).getroot()
        except Exception as error:  # It has no error type of its own for broken markup.
            raise walk.error("cannot read the markers of the chapter that starts here") from error
        _feed(walk, root, first_line)
        first_line += chapter.count("\n")
    return walk


def _feed(walk: Walk, root: Any, first_line: int) -> None:
    stack: list[tuple[Iterator[Any], str]] = [(iter([root]), "")]
    while stack:
        element = next(stack[-1][0], None)
        if element is None:
            tail = stack.pop()[1]
            if stack:
                walk.end()
                walk.text(tail)
        else:
            if element.pos:
                walk.line = first_line + element.pos.l
            walk.start(element.tag, element.attrib)
            walk.text(element.text or "")
            stack.append((iter(element), element.tail or ""))
