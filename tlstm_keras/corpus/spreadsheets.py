"""Small tables that users edit: read however a spreadsheet saved them, and written safely."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

import python_calamine

from ..support.errors import InputError
from ..support.storage import StrPath
from .blanks import trim

Row = tuple[int, list[str]]
"""A line number, and the cells of the row that starts there."""

# The first bytes of .xlsx and .ods files, and of .xls files.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 200
# A spreadsheet reads a cell that starts with punctuation as a formula, a quotation or a number.
_STARTS_WITH_MARK = re.compile(r"[!-/:-@\[-`{-~−＝＋－＠]")
# It also rewrites dates, numbers and, in the language of its menus, truth values.
_VALUE = re.compile(
    r"\d.*|(\S+ )?\S*\d\S*|true|false|verdadero|verdadeiro|falso|vrai|faux|wahr|falsch"
    r"|vero|waar|onwaar|sant|sann|sand|falskt?|usann|tosi|epätosi|prawda|fałsz|pravda|nepravda|igaz"
    r"|hamis|doğru|yanlış|benar|salah|истина|ложь",
    re.IGNORECASE,
)


def write_rows(rows: Iterable[Sequence[object]], file: TextIO, delimiter: str = "\t") -> None:
    """Writes a table so that a spreadsheet neither runs a cell as a formula nor changes its text.

    Text that a spreadsheet might change goes in square brackets, which `read_rows` removes. The
    usual leading apostrophe does not work: some spreadsheets drop it and others keep it, and words
    may start with one.
    """
    file.write("\ufeff")  # Without the byte order mark, Excel does not take the file for UTF-8.
    file.writelines(delimiter.join(map(_written, row)) + "\n" for row in rows)


def _written(value: object) -> str:
    if not isinstance(value, str):
        return str(value)
    text = re.sub(r"[\t\r\n]+", " ", value).strip()
    text = f"[{text}]" if _at_risk(text) else text
    # LibreOffice may cut at commas and semicolons as well as at tabs.
    return '"' + text.replace('"', '""') + '"' if re.search('[",;]', text) else text


def _at_risk(text: str) -> bool:
    return bool(_STARTS_WITH_MARK.match(text) or _VALUE.fullmatch(text))


def is_workbook(start: bytes) -> bool:
    """Tells from a file's first bytes whether it is an .xlsx, .ods or .xls workbook."""
    return start.startswith(_WORKBOOK_SIGNATURES)


def read_rows(path: StrPath) -> list[Row]:
    """Reads the filled rows of a text table, or of a workbook's first filled sheet, in NFC."""
    data = Path(path).read_bytes()
    rows = _workbook_rows(data, path) if is_workbook(data) else _text_rows(data, path)
    cleaned = [(number, list(map(_cleaned, cells))) for number, cells in rows]
    return [(number, cells) for number, cells in cleaned if any(cells)]


def _cleaned(cell: str) -> str:
    cell = trim(unicodedata.normalize("NFC", cell.replace("\0", "")))
    bracketed = cell.startswith("[") and cell.endswith("]") and _at_risk(cell[1:-1])
    return cell[1:-1] if bracketed else cell


def _workbook_rows(data: bytes, path: StrPath) -> list[Row]:
    try:
        book = python_calamine.load_workbook(io.BytesIO(data))
        sheets = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
        sheet = next((sheet for sheet in sheets if sheet.start), None)
    except python_calamine.CalamineError as error:
        raise InputError(f"{path}: cannot read this as a spreadsheet: {error}") from None
    if sheet is None or sheet.start is None:
        return []
    return [
        (number, [f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in cells])
        for number, cells in enumerate(sheet.to_python(), sheet.start[0] + 1)
    ]


def _text_rows(data: bytes, path: StrPath) -> list[Row]:
    try:
        text = data.decode(json.detect_encoding(data))  # UTF-8, or Excel's "Unicode Text".
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}:{line}: this is not UTF-8 text; save the table as 'CSV UTF-8' or as .xlsx"
        ) from None
    lines = io.StringIO(text.lstrip("\ufeff"), newline=None).readlines()
    delimiter = _delimiter(lines)
    if delimiter is None:
        return [(number, line.split()) for number, line in enumerate(lines, 1)]
    # In a table that was typed by hand, a quotation mark may be a letter or a word.
    return _unquoted(lines, delimiter) or [
        (number, line.split(delimiter)) for number, line in enumerate(lines, 1)
    ]


def _delimiter(lines: Sequence[str]) -> str | None:
    """Finds the delimiter that is in most lines and comes first, or `None` if it is the space."""
    sample = [re.sub(r'^"(?:[^"]|"")+"', "", line) for line in lines[:_SAMPLE_LINES]]
    sample = [line for line in sample if line.strip()]
    if 2 * sum("\t" in line for line in sample) >= len(sample):
        return "\t"
    firsts = [match[0] for line in sample if (match := re.search(f"[{_DELIMITERS}]", line))]
    if 2 * len(firsts) < len(sample):
        return None
    return max(_DELIMITERS, key=lambda d: (sum(d in line for line in sample), firsts.count(d)))


def _unquoted(lines: Sequence[str], delimiter: str) -> list[Row] | None:
    """Reads the rows as CSV. Gives `None` if the quotation marks do not follow its rules."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, number = [], 1
    try:
        for cells in reader:
            if cells and "\n" in cells[0] and delimiter in cells[0]:
                return None
            rows.append((number, cells))
            number = reader.line_num + 1
    except csv.Error:
        return None
    return rows
