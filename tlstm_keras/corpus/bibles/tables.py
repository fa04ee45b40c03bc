"""Verses in rows: TSV, CSV, and lines that start with a reference."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import regex

from ...support.errors import InputError
from ...support.progress import log
from .bible import Passage
from .references import Reference, parse_reference, reference_from

Row = tuple[int, list[str]]
"""A line number, and the cells of the row that starts there."""

_SAMPLE = 50
_MAX_TITLE_ROWS, _MAX_COLUMNS = 10, 20
_LEADING_REFERENCE = regex.compile(
    r"[\s\p{Cf}]*(\w[\w .\p{Cf}]{0,30}?[ ._][\d\p{Cf}]+[.:_]\p{Cf}*\d\S*)(?:\s+(.*)|$)",
    regex.DOTALL,
)
_LETTER = re.compile(r"[^\W\d]")
# Matches a line that starts like a verse row, whether or not its reference can be read.
_NUMBERED = re.compile(
    r"""[\s"]*(?: (?:\d\ ?)?[^\W\d]+\.?[\ ._]\d+[.:_]\d+\S*(?:[\t,;"]|\ *$)
                | (?:\d\ ?)?[^\W\d]+\.?\ \d+:\d | \w{3}\.\d+\.\d | \d+[\t.:] | \d{7,8}\b
                | [^\t,;]{1,30}([\t,;])[\s"]*\d+"?\1[\s"]*\d+[^\t,;\ ]*\1 )""",
    re.VERBOSE,
)
_HEADERS = {
    "book": r"b|book( ?(name|code|id|number))?",
    "chapter": r"c|ch|chap|chapter( ?(no|number))?",
    "verse": r"v|vs|verses?( ?(no|number))?",
    "text": r"t|(verse ?)?text|content|scripture|translation",
}


class _Layout(NamedTuple):
    """How a table is written, and the one or three columns that hold the reference."""

    delimiter: str
    columns: tuple[int, ...]

    def reference(self, cells: Sequence[str]) -> Reference | None:
        if len(cells) <= max(self.columns):
            return None
        parts = [cells[column] for column in self.columns]
        return parse_reference(*parts) if len(parts) == 1 else reference_from(*parts)


def read_table(name: str, lines: Sequence[str]) -> list[Passage] | None:
    """Reads the verses in `lines`, or gives None for plain text with no sign of verse numbers."""
    filled = [line for line in lines if line.strip() and not line.startswith("#")]
    layout = _find_layout(filled[:_SAMPLE])
    if layout is None:
        _refuse_if_numbered(name, lines, len(filled))
        return None

    rows = [
        (number, cells)
        for number, cells in _split(name, lines, layout.delimiter)
        if "".join(cells).strip() and (not cells[0].startswith("#") or layout.reference(cells))
    ]
    top = 0
    while top < min(len(rows), _MAX_TITLE_ROWS) and _is_title(rows[top][1], layout):
        top += 1
    header = rows[top - 1][1] if top else []
    for number, cells in rows[:top]:
        if not _named_columns(cells):
            log.warning("%s:%d: skipped as a heading: %.60s", name, number, " ".join(cells))

    column, width = _text_column(name, header, rows[top:], layout)
    passages = []
    for number, cells in rows[top:]:
        if reference := layout.reference(cells):
            # A row with more cells than the others has the delimiter in its text.
            end = column + 1 + max(0, len(cells) - width)
            if len(cells) > width and _LETTER.search("".join(cells[end:])):
                raise InputError(
                    f"{name}:{number}: this row has {len(cells)} cells and the others have "
                    f"{width}: put a cell that holds {layout.delimiter!r} in quotation marks"
                )
            text = layout.delimiter.join(cells[column:end])
            passages.append(Passage(reference, text, f"{name}:{number}"))
        elif cells != header:
            raise _unreadable(name, number, layout.delimiter.join(cells))
    return passages


def _unreadable(name: str, number: int, line: str) -> InputError:
    return InputError(
        f"{name}:{number}: no verse reference in {line[:40]!r}: expected one such as MAT.1.1 or "
        "MAT 1:1-2, or columns for book, chapter and verse, with USFM codes or English book names"
    )


def _refuse_if_numbered(name: str, lines: Sequence[str], filled: int) -> None:
    """Refuses a table whose references cannot be read, which would else pass for plain text."""
    numbered = [n for n, line in enumerate(lines, 1) if _NUMBERED.match(line)]
    key_and_tab = [n for n in numbered if "\t" in lines[n - 1] and not lines[n - 1][0].isdigit()]
    digit_first = [n for n, line in enumerate(lines, 1) if line.lstrip()[:1].isdigit()]
    first_filled = next((n for n, line in enumerate(lines, 1) if line.strip()), 1)
    if key_and_tab:
        number = key_and_tab[0]
    elif len(numbered) > filled / 3:
        number = numbered[0]
    elif len(digit_first) > filled / 2:
        number = digit_first[0]
    elif filled and Path(name).suffix.lower() in (".tsv", ".csv"):
        number = first_filled
    else:
        return
    # If that line has a valid reference, the error points to the prose before it.
    if parse_reference(lines[number - 1].partition("\t")[0]):
        number = first_filled
    raise _unreadable(name, number, lines[number - 1])


def _find_layout(sample: Sequence[str]) -> _Layout | None:
    """Finds the layout that gives most of the first rows a reference. None if under a third."""
    scores: dict[_Layout, int] = {}
    for delimiter in "\t;,| ":
        rows = [_first_cells(line, delimiter) for line in sample]
        width = max(map(len, rows), default=0)
        if width < 2:
            continue
        candidates = [
            (named["book"], named["chapter"], named["verse"])
            for named in map(_named_columns, rows[:_MAX_TITLE_ROWS])
            if named.keys() >= {"book", "chapter", "verse"}
        ]
        # From the right: a row number may come before the number of the book.
        triples = [(first, first + 1, first + 2) for first in reversed(range(width - 3))]
        for columns in (*candidates, *((column,) for column in range(width)), *triples):
            layout = _Layout(delimiter, columns)
            scores[layout] = sum(layout.reference(cells) is not None for cells in rows)
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] * 3 >= len(sample) else None


def _first_cells(line: str, delimiter: str) -> list[str]:
    """Cuts a row well enough to find its reference, before the file's use of quoting is known."""
    if delimiter != " ":
        line = re.sub(_quoted_cell(delimiter), lambda cell: cell[1].replace(delimiter, " "), line)
    return [cell.strip('" ') for cell in _cut(line, delimiter)[:_MAX_COLUMNS]]


def _quoted_cell(delimiter: str) -> str:
    edge = re.escape(delimiter) + "\n"
    return rf'(?<![^{edge}]) *+("(?:[^"]++|"")*+") *(?![^{edge}])'


def _cut(line: str, delimiter: str) -> list[str]:
    if delimiter != " ":
        return line.split(delimiter)
    match = _LEADING_REFERENCE.match(line)
    return [match[1], match[2] or ""] if match else [line]


def _split(name: str, lines: Sequence[str], delimiter: str) -> list[Row]:
    """Cuts lines into cells. Quotation marks are text, unless the file uses them as CSV does."""
    if delimiter == " " or not _is_quoted(lines, delimiter):
        return [(number, _cut(line, delimiter)) for number, line in enumerate(lines, 1)]
    text = re.sub(_quoted_cell(delimiter), r"\1", "\n".join(lines))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    rows, number = [], 1
    try:
        for cells in reader:
            rows.append((number, cells))
            if reader.line_num > number and _NUMBERED.match(lines[number]):
                raise csv.Error("a quotation mark is not closed")
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}:{number}: damaged row: {error}") from None
    return rows


def _is_quoted(lines: Sequence[str], delimiter: str) -> bool:
    """Whether the file's quotation marks enclose cells, as against being part of the verses."""
    text, pattern = "\n".join(lines), _quoted_cell(delimiter)
    quoted_cells, rest = re.findall(pattern, text), re.sub(pattern, "", text)
    stray_marks = rest.count('"')
    if not quoted_cells:
        return False
    if delimiter in ",;":
        # CSV uses quoting by definition, unless it was typed by hand and has many stray marks.
        return stray_marks <= len(quoted_cells)
    # A spreadsheet writes no stray quotation mark, and no cell that runs into the next verse.
    later_lines = [line for cell in quoted_cells for line in cell.split("\n")[1:]]
    if stray_marks or any(map(_NUMBERED.match, later_lines)):
        return False
    # A spreadsheet quotes every row, or else only the cells that need it. Some spreadsheets also
    # quote any cell that has a comma or a semicolon.
    reasons = {'"', "\n", delimiter, *(mark for mark in ",;" if mark not in rest)}
    only_where_needed = all(reasons & set(cell[1:-1]) for cell in quoted_cells)
    in_every_row = len(quoted_cells) >= sum(bool(line.strip()) for line in lines)
    return only_where_needed or in_every_row or '"""' in text


def _named_columns(cells: Sequence[str]) -> dict[str, int]:
    named: dict[str, int] = {}
    for column, cell in enumerate(cells):
        for role, pattern in _HEADERS.items():
            if re.fullmatch(pattern, cell.replace("_", " ").strip().lower()):
                named.setdefault(role, column)
    return named


def _is_title(cells: Sequence[str], layout: _Layout) -> bool:
    """Whether a row above the verses is a title or header, and not a verse that is damaged."""
    if layout.reference(cells) or _NUMBERED.match(layout.delimiter.join(cells)):
        return False
    where = "".join(cells[column] for column in layout.columns if column < len(cells))
    return sum(bool(cell.strip()) for cell in cells) < 2 or not re.search(r"\d", where)


def _text_column(
    name: str, header: Sequence[str], rows: Sequence[Row], layout: _Layout
) -> tuple[int, int]:
    """Gives the index of the text column and a row's usual width.

    The text column is the one that the header names, or else the only one with words.
    """
    first_free = max(layout.columns) + 1
    # An empty verse may have lost its cells.
    filled = [cells for _, cells in rows if len(cells) - cells.count("") > len(layout.columns)]
    verses = [cells for cells in filled if cells != header]
    widths = Counter(map(len, verses))
    narrowest = min(widths, default=0)
    if (column := _named_columns(header).get("text")) is not None:
        return column, max(len(header), narrowest)

    commonest = max(sorted(widths), key=widths.__getitem__, default=0)
    for width in (commonest, narrowest):
        worded = _worded_columns([cells for cells in verses if len(cells) == width], layout)
        if len(worded) <= 1:
            column = min(worded, default=first_free)
            return column, max(width, column + 1)
        # Most verses have a comma, so in unquoted CSV only the narrowest rows show the true
        # columns.
        is_typed = layout.delimiter in ",;" and width != narrowest
        if len(header) > first_free + 1 or (widths[width] > len(verses) / 2 and not is_typed):
            raise InputError(
                f"{name}:{rows[0][0]}: several columns have words in them: "
                "add a header row that calls one of them 'text'"
            )
    return first_free, first_free + 1


def _worded_columns(rows: Sequence[Sequence[str]], layout: _Layout) -> set[int]:
    """Finds the columns that have words, except the reference and any that repeats its book."""
    return {
        column
        for cells in rows
        for column, cell in enumerate(cells)
        if column not in layout.columns
        and _LETTER.search(cell)
        and cell.strip() != cells[layout.columns[0]].strip()
    }
