"""Turning the CoNLL-U lines of one sentence into columns."""

import re
from collections.abc import Sequence

from ..support.errors import InputError
from .blanks import BLANKS, JOINERS

MAX_WORDS = 2000
"""The longest sentence that any parser takes: time and memory grow with its square."""

UNATTACHED = -1
"""The head of a word that has `_` there, in a sentence where other words have heads."""

COLUMNS = 10
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(COLUMNS)

Column = Sequence[str] | None
# fmt: off
Columns = tuple[
    Sequence[str], Column, Sequence[int] | None, Column, Column, Column, Column, Column, Column,
    Sequence[tuple[int, str]],
]
# fmt: on
"""The fields of a `Sentence`, from `words` to `other_lines`."""

NUMERALS = [str(number) for number in range(MAX_WORDS + 1)]
_NUMBERS = {numeral: number for number, numeral in enumerate(NUMERALS)}
_NUMBER = re.compile(r"[0-9]{1,9}")
_RANGE_OR_EMPTY_NODE = re.compile(r"([0-9]{1,9})([-.])([0-9]{1,9})")


def read_columns(lines: list[str], name: str, first: int) -> Columns:
    """Reads a sentence whose lines start at line `first` of the file `name`."""
    return _read_quickly(lines) or _read_carefully(lines, name, first)


def _read_quickly(lines: list[str]) -> Columns | None:
    """Cuts a well-formed sentence into columns all at once. Gives `None` for anything odd."""
    other_lines = []
    for line in lines:
        if line[0] != "#":
            break
        other_lines.append((0, line))
    rows = lines[len(other_lines) :]
    cells = "\t".join(rows).split("\t")
    if len(cells) != COLUMNS * len(rows) or not all(cells):
        return None
    ids = cells[::COLUMNS]
    if ids != NUMERALS[1 : len(ids) + 1]:
        odd_rows = [row for row, id_ in enumerate(ids) if id_ not in _NUMBERS]
        for removed, row in enumerate(odd_rows):
            position = row - removed
            if not _fits(ids[row], position, len(ids) - len(odd_rows)):
                return None
            other_lines.append((position, rows[row]))
            del cells[position * COLUMNS : (position + 1) * COLUMNS]
        if not cells or cells[::COLUMNS] != NUMERALS[1 : len(ids) - len(odd_rows) + 1]:
            return None
    head_cells = cells[HEAD::COLUMNS]
    try:
        heads = tuple(map(_NUMBERS.__getitem__, head_cells))
    except KeyError:
        unparsed = head_cells.count("_") == len(head_cells)
        return _columns(cells, None, other_lines) if unparsed else None
    return _columns(cells, heads, other_lines)


def _read_carefully(lines: list[str], name: str, first: int) -> Columns:
    """Reads line by line. It mends harmless faults, and names the line of any other."""
    cells: list[str] = []
    other_lines = []
    size = sum(bool(_NUMBER.fullmatch(line.partition("\t")[0].strip())) for line in lines)
    for number, line in enumerate(lines, first):
        position = len(cells) // COLUMNS
        if line.startswith("#"):
            other_lines.append((position, line))
            continue
        row = line.split("\t")
        while len(row) > COLUMNS and not row[-1].strip():
            row.pop()
        if fault := _fault(row, position, size):
            raise InputError(f"{name}:{number}: {fault}")
        row = [cell or "_" for cell in row]
        if _NUMBER.fullmatch(row[ID].strip()):
            cells += row
        else:
            other_lines.append((position, "\t".join(row)))
    if not cells:
        raise InputError(f"{name}:{first}: this sentence has no words")
    head_cells = [cell.strip() or "_" for cell in cells[HEAD::COLUMNS]]
    heads = tuple(UNATTACHED if cell == "_" else int(cell) for cell in head_cells)
    return _columns(cells, None if max(heads) < 0 else heads, other_lines)


def _fault(row: list[str], position: int, size: int) -> str | None:
    """Says what is wrong with the line after `position` of the sentence's `size` words, or None."""
    if len(row) != COLUMNS:
        return f"expected the {COLUMNS} columns of CoNLL-U with tabs between, found {len(row)}"
    id_, head = row[ID].strip(), row[HEAD].strip() or "_"
    if _RANGE_OR_EMPTY_NODE.fullmatch(row[ID]):
        if _fits(id_, position, size):
            return None
        return f"ID {id_} does not fit after word {position} in a sentence of {size} words"
    if id_ != str(position + 1):
        hint = "; is a blank line missing before it?" if id_ == "1" else ""
        return f"expected ID {position + 1}, found {id_[:20]!r}{hint}"
    if not row[FORM]:
        return "FORM is empty"
    if head != "_" and not _NUMBER.fullmatch(head):
        return f"HEAD must be a word's ID, 0 or _, not {head!r}"
    return None


def _fits(id_: str, position: int, size: int) -> bool:
    """Whether this is the ID of a multiword token or an empty node that may follow `position`."""
    match = _RANGE_OR_EMPTY_NODE.fullmatch(id_)
    if match is None:
        return False
    first, last = int(match[1]), int(match[3])
    return first == position if match[2] == "." else position + 1 == first <= last <= size


def _columns(
    cells: list[str], heads: Sequence[int] | None, other_lines: list[tuple[int, str]]
) -> Columns:
    """Cuts the cells into columns, and drops stray blanks around lemmas, tags and labels."""
    table = tuple(cells)
    words = table[FORM::COLUMNS]
    unfilled = ("_",) * len(words)
    lemmas, tags, xpos = table[LEMMA::COLUMNS], table[UPOS::COLUMNS], table[XPOS::COLUMNS]
    feats, labels = table[FEATS::COLUMNS], table[DEPREL::COLUMNS]
    deps, misc = table[DEPS::COLUMNS], table[MISC::COLUMNS]
    if _may_have_blanks(tags + xpos + feats + labels):
        tags, xpos, feats, labels = map(_trimmed, (tags, xpos, feats, labels))
    if _may_have_blanks(lemmas):
        lemmas = tuple(
            [x if x == word else x.strip(BLANKS) or "_" for x, word in zip(lemmas, words)]
        )
    return (
        words,
        None if tags == unfilled else tags,
        heads,
        None if labels == unfilled else labels,
        None if lemmas == unfilled else lemmas,
        None if xpos == unfilled else xpos,
        None if feats == unfilled else feats,
        None if deps == unfilled else deps,
        None if misc == unfilled else misc,
        tuple(other_lines),
    )


def _may_have_blanks(values: Sequence[str]) -> bool:
    text = "".join(values)
    return " " in text or not text.isprintable()


def _trimmed(column: Sequence[str]) -> tuple[str, ...]:
    return tuple(value.strip(BLANKS + JOINERS) or "_" for value in column)


def multiword_line(start: int, stop: int, form: str, misc: str) -> str:
    """Gives the line of a token that stands for the words `start` to `stop - 1`, counted from 0."""
    return "\t".join([f"{start + 1}-{stop}", form, *["_"] * (MISC - LEMMA), misc])
