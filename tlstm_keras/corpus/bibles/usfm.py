"""Reading USFM: we mend the slips that usfmtc would misread, and it converts the rest to USX."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import regex
import usfmtc

from .books import PERIPHERAL
from .markup import DIALECTS, MARKERS
from .references import INVISIBLE
from .walk import UNCLOSED_PREFIX, Role, Walk

_NUMBER = regex.compile(r"\\(?:[cv](?![a-z])[\s\p{Cf}]*[\d\p{Cf}\p{Pd},]*|id[\s\p{Cf}]+)")
# `\v1`, `\v 1In` and `\v 1“In` are slips that Paratext forgives.
_TIGHT_MARKER = regex.compile(r"\\([cv])(?=\d)")
_TIGHT_TEXT = regex.compile(r"(\\v\s+\d++(?:[\p{Pd},]+\d+)*+)(?![a-z](?![^\W\d])|[–\s])\.?")
# A paragraph that only holds the place of text that is not translated yet.
_PLACEHOLDER = regex.compile(r"(?<=\\(?:p|m|q\d?)\s+)(?:\.\.\.|…)(?=[ \t]*$)", regex.MULTILINE)
# usfmtc takes every bar for the start of attributes and drops what follows. But many Indic texts
# type one for the full stop, and Khoisan ones for a click.
_TEXT_BAR = regex.compile(
    r"""(?<!\\) \| (?! \s*[\w-]+\s*=\s*" )               # no named attribute follows, and
        (?: (?<= \\\+?(?:w[ghal]?|rb|k|tl|z\w*)\s[\s|]+ )  # either no word has come yet,
            (?! [^\\]*\\\* )
          | (?! [^\\|]* \\\+?(?:w[ghal]?|rb|xt|fig|jmp|ref|k|tl|z\w*|)\* )  # or no end marker next
        )""",
    regex.VERBOSE,
)
_MARKER = regex.compile(r"\\\+?([a-zA-Z_][\w-]*+)(?!\*)(?P<milestone>\s*(?:\|[^\\]*)?\\\*)?")
_OPEN_SIDEBAR = regex.compile(r"\\esb\s(?:[^\\]++|\\(?!esbe|[cv]\s))*+(?!\\esbe)")
# Markers of USFM 3.1 and of Paratext's stylesheet that usfmtc's grammar lacks.
_MORE_CATEGORIES = {
    **dict.fromkeys(["wl", "ta", "wr"], "char"),
    **dict.fromkeys(["ipc", "ps", "psi", "phi"], "versepara"),
}


def read_usfm(name: str, lines: Sequence[str], styles: Mapping[str, Role]) -> Walk:
    """Reads one file.

    Args:
        styles: the roles of the project's own markers.
    """
    text = _NUMBER.sub(lambda number: INVISIBLE.sub("", number[0]), "\n".join(lines))
    text = _TIGHT_TEXT.sub(r"\1 ", _TIGHT_MARKER.sub(r"\\\1 ", text.replace("\xa0", " ")))
    text = _marking_unclosed(_PLACEHOLDER.sub("", text), styles)
    grammar, roles = _grammar_for(text, styles)
    walk = Walk(name, DIALECTS, roles)
    if text.strip() and not regex.search(r"\\id\s", text):
        raise walk.error("USFM must name its book, with a first line such as \\id MAT")

    first_line = 1
    # By chapter, since the time that usfmtc takes grows with the square of the length.
    for chapter in regex.split(r"(?=\\(?:c|id)\s)", _TEXT_BAR.sub(r"\\|", text)):
        walk.line = first_line
        if chapter.startswith("\\id") or not PERIPHERAL.fullmatch(walk.book):
            _read_chapter(walk, chapter, grammar)
        first_line += chapter.count("\n")
    return walk


def _marking_unclosed(text: str, styles: Mapping[str, Role]) -> str:
    """Renames each marker that would hide text because it is never closed.

    `Walk` then refuses the marker if it stands in a verse.
    """
    standard = usfmtc.Grammar.marker_categories
    own = {marker: role for marker, role in styles.items() if marker not in standard}
    notes = [marker for marker, role in (MARKERS | own).items() if role is Role.NOTE]
    spans = regex.compile(
        r"""\\\+?(?P<marker>\L<notes>)(?![\w*-])
            (?P<closed> (?: [^\\]++ | \\(?!\+?(?P=marker)(?![\w-])|[cv]\s) )*+ \\\+?(?P=marker)\* )?
          | \\\+?(?P<marker>w[ghal]?|rb|jmp|\w+-[se])(?=\s)  # With these, attributes are hidden.
            (?= [^\\|]*+ \| (?!\s*[\w-]+\s*=\s*") [^\\]*+ (?!\\\+?(?P=marker)?\*) )
        """,
        regex.VERBOSE,
        notes=notes,
    )
    return spans.sub(lambda m: m[0] if m["closed"] else f"\\{UNCLOSED_PREFIX}{m['marker']}", text)


def _grammar_for(text: str, styles: Mapping[str, Role]) -> tuple[Any, dict[str, Role]]:
    """Gives a grammar that knows every marker of the text, and the roles of non-standard ones."""
    grammar, roles = usfmtc.Grammar(), {}
    categories = grammar.marker_categories
    categories.update(_MORE_CATEGORIES)
    for match in _MARKER.finditer(text):
        marker = match[1]
        if grammar.parsetag(marker) in categories or marker == "usfm":
            continue
        if level_one := categories.get(marker.rstrip("0123456789")):
            categories[marker] = level_one
        elif match["milestone"] or marker.endswith(("-s", "-e")) and UNCLOSED_PREFIX not in marker:
            categories[marker] = "milestone"
        else:
            roles[marker] = styles.get(marker, Role.UNKNOWN)
            is_paragraph = roles[marker] in (Role.BLOCK, Role.HEADING)
            # usfmtc reads an "introchar" just like a "char", but also records its line number.
            categories[marker] = "versepara" if is_paragraph else "introchar"
    return grammar, roles


def _read_chapter(walk: Walk, chapter: str, grammar: Any) -> None:
    first_line = walk.line
    if walk.book and not chapter.startswith("\\id") and (esb := _OPEN_SIDEBAR.search(chapter)):
        walk.line += chapter.count("\n", 0, esb.start())
        raise walk.error("\\esb is not closed with \\esbe")
    try:
        root = usfmtc.USX.fromUsfm(io.StringIO(chapter + "\n"), grammar=grammar).getroot()
    except Exception as error:  # It has no error type of its own for broken markup.
        raise walk.error("cannot read the markers of the chapter that starts here") from error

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
