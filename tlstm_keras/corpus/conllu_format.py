"""Reading and writing CoNLL-U, and CoNLL-X, which has the same ten columns.

The `conllu` package takes longer over a word than our parser does, so it is not used here.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path

from ..support.errors import InputError
from ..support.storage import StrPath, atomic_path
from ..support.text_files import read_blocks, source_name
from .sentence import MAX_WORDS, UNATTACHED, Sentence

CONLLU_SUFFIXES = (".conllu", ".conll", ".conllx")

_COLUMNS = 10
_NUMERALS = [str(number) for number in range(MAX_WORDS + 1)]
_NUMBERS = {numeral: number for number, numeral in enumerate(_NUMERALS)}
_NUMBER = re.compile(r"[0-9]{1,9}")
_RANGE_OR_EMPTY_NODE = re.compile(r"([0-9]{1,9})([-.])([0-9]{1,9})")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")+"')
_SPREADSHEET_BLANK = "\t" * (_COLUMNS - 1) + "\n"
_BLANK_LINE = re.compile(r"\n[ \t]+(?=\n)")
_MAX_SENTENCE_CHARACTERS = 20_000_000


def read_conllu(path: StrPath | None) -> Iterator[Sentence]:
    """Streams the sentences of a file, or of standard input for `None`.

    The heads need not form a tree.
    """
    return parse_conllu(read_blocks(path), source_name(path))


def read_treebank(*paths: StrPath) -> list[Sentence]:
    """All sentences of the files, and of the CoNLL-U files in the folders, checked to be trees."""
    treebank: list[Sentence] = []
    for path in paths:
        before = len(treebank)
        for file in treebank_files(path):
            for sentence in read_conllu(file):
                if len(sentence) > MAX_WORDS:
                    raise InputError(
                        f"{sentence.origin}: a sentence may have {MAX_WORDS} words at most, "
                        f"and this one has {len(sentence)}"
                    )
                check_tree(sentence)
                treebank.append(sentence)
        if len(treebank) == before:
            raise InputError(f"{path}: found no CoNLL-U sentences here")
    return treebank


def treebank_files(path: StrPath) -> list[Path]:
    """The file itself, or the CoNLL-U files in a folder, in name order and without hidden ones."""
    if not Path(path).is_dir():
        return [Path(path)]
    files = (file for file in Path(path).iterdir() if not file.name.startswith("."))
    return sorted(file for file in files if file.suffix.lower() in CONLLU_SUFFIXES)


def check_tree(sentence: Sentence) -> None:
    """Refuses missing heads, heads out of range and cycles. CoNLL-X allows several roots."""
    heads = [UNATTACHED] * len(sentence) if sentence.heads is None else sentence.heads
    for index, head in enumerate(heads):
        if head == UNATTACHED:
            raise InputError(
                f"{sentence.place(index)}: word {index + 1} ({sentence.words[index]!r}) has no HEAD"
            )
        if not 0 <= head <= len(heads):
            raise InputError(
                f"{sentence.place(index)}: HEAD {head} is outside this sentence "
                f"of {len(heads)} words"
            )
    reached_from = [-1] + [0] * len(heads)
    for start in range(1, len(heads) + 1):
        word = start
        while not reached_from[word]:
            reached_from[word] = start
            word = heads[word - 1]
        if reached_from[word] == start:
            raise InputError(
                f"{sentence.place(word - 1)}: the heads form a cycle: "
                f"word {word} ({sentence.words[word - 1]!r}) depends on itself"
            )


def parse_conllu(blocks: Iterable[str], name: str) -> Iterator[Sentence]:
    """Streams the sentences in blocks of whole lines, such as `[text]`."""
    previous = None
    loose: list[str] = []  # Comments with no words under them, and the blank lines after those.
    for number, lines in _paragraphs(blocks, name):
        if all(line.startswith("#") for line in lines):
            if lines or loose:
                loose += [*lines, ""]
            continue
        if previous is not None:
            yield previous
        previous = _read_quickly(lines, f"{name}:{number}") or _read_carefully(lines, name, number)
        if loose:
            other_lines = (*zip(repeat(0), loose), *previous.other_lines)
            origin = f"{name}:{number - len(loose)}"
            previous, loose = replace(previous, other_lines=other_lines, origin=origin), []
    if previous is not None:
        ending = "\n".join(["", *loose]).rstrip("\n").split("\n") if loose else []
        other_lines = (*previous.other_lines, *zip(repeat(len(previous)), ending))
        yield replace(previous, other_lines=other_lines)


def _paragraphs(blocks: Iterable[str], name: str) -> Iterator[tuple[int, list[str]]]:
    """The lines before each blank line, with the number of the first."""
    number, rest = 1, ""
    for block in _unquoted(blocks):
        text = _BLANK_LINE.sub("\n", f"\n{rest}{block}")
        if "\ufeff" in text:  # Files that were joined with `cat` keep their marks.
            text = text.replace("\n\ufeff", "\n")
        *paragraphs, rest = text[1:].split("\n\n")
        for paragraph in paragraphs:
            lines = paragraph.split("\n")
            while lines and not lines[0]:
                yield number, []
                number, lines = number + 1, lines[1:]
            yield number, lines
            number += len(lines) + 1
        if len(rest) > _MAX_SENTENCE_CHARACTERS:
            raise InputError(f"{name}:{number}: expected CoNLL-U, but no blank line ends this")
    if rest.startswith("\n"):
        yield number, []
        number += 1
    if rest := rest.strip("\n"):
        yield number, rest.split("\n")


def _unquoted(blocks: Iterable[str]) -> Iterator[str]:
    """Undoes what a spreadsheet does: it fills short lines with tabs, and quotes some cells."""
    from_spreadsheet = False
    for block in blocks:
        from_spreadsheet = from_spreadsheet or _SPREADSHEET_BLANK in block
        yield "\n".join(map(_unquote, block.split("\n"))) if from_spreadsheet else block


def _unquote(line: str) -> str:
    cells = [
        cell[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(cell) else cell
        for cell in line.split("\t")
    ]
    return "\t".join(cells).rstrip("\t") if cells[0].startswith("#") else "\t".join(cells)


def _read_quickly(lines: list[str], origin: str) -> Sentence | None:
    """Cuts a well-formed sentence into columns all at once. Gives `None` for anything odd."""
    other_lines = []
    for line in lines:
        if line[0] != "#":
            break
        other_lines.append((0, line))
    rows = lines[len(other_lines) :]
    cells = "\t".join(rows).split("\t")
    if len(cells) != _COLUMNS * len(rows) or not all(cells):
        return None
    ids = cells[::_COLUMNS]
    if ids != _NUMERALS[1 : len(ids) + 1]:
        odd_rows = [row for row, id_ in enumerate(ids) if id_ not in _NUMBERS]
        for removed, row in enumerate(odd_rows):
            position = row - removed
            if not _fits(ids[row], position, len(ids) - len(odd_rows)):
                return None
            other_lines.append((position, rows[row]))
            del cells[position * _COLUMNS : (position + 1) * _COLUMNS]
        if not cells or cells[::_COLUMNS] != _NUMERALS[1 : len(ids) - len(odd_rows) + 1]:
            return None
    head_cells = cells[6::_COLUMNS]
    try:
        heads = tuple(map(_NUMBERS.__getitem__, head_cells))
    except KeyError:
        unparsed = head_cells.count("_") == len(head_cells)
        return _sentence(cells, None, other_lines, origin) if unparsed else None
    return _sentence(cells, heads, other_lines, origin)


def _read_carefully(lines: list[str], name: str, first: int) -> Sentence:
    """Reads line by line, to mend what is harmless and to name the line of what is not."""
    cells: list[str] = []
    other_lines = []
    size = sum(bool(_NUMBER.fullmatch(line.partition("\t")[0].strip())) for line in lines)
    for number, line in enumerate(lines, first):
        position = len(cells) // _COLUMNS
        if line.startswith("#"):
            other_lines.append((position, line))
            continue
        row = line.split("\t")
        while len(row) > _COLUMNS and not row[-1].strip():
            row.pop()
        if fault := _fault(row, position, size):
            raise InputError(f"{name}:{number}: {fault}")
        row = [cell or "_" for cell in row]
        if _NUMBER.fullmatch(row[0].strip()):
            cells += row
        else:
            other_lines.append((position, "\t".join(row)))
    if not cells:
        raise InputError(f"{name}:{first}: this sentence has no words")
    head_cells = [cell.strip() or "_" for cell in cells[6::_COLUMNS]]
    heads = tuple(UNATTACHED if cell == "_" else int(cell) for cell in head_cells)
    return _sentence(cells, None if max(heads) < 0 else heads, other_lines, f"{name}:{first}")


def _fault(row: list[str], position: int, size: int) -> str | None:
    """What is wrong with the line that follows `position` of the sentence's `size` words."""
    if len(row) != _COLUMNS:
        return f"expected the {_COLUMNS} columns of CoNLL-U with tabs between, found {len(row)}"
    id_, head = row[0].strip(), row[6].strip() or "_"
    if _RANGE_OR_EMPTY_NODE.fullmatch(row[0]):
        if _fits(id_, position, size):
            return None
        return f"ID {id_} does not fit after word {position} in a sentence of {size} words"
    if id_ != str(position + 1):
        hint = "; is a blank line missing before it?" if id_ == "1" else ""
        return f"expected ID {position + 1}, found {id_[:20]!r}{hint}"
    if not row[1]:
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


def _sentence(
    cells: list[str], heads: Sequence[int] | None, other_lines: list[tuple[int, str]], origin: str
) -> Sentence:
    table = tuple(cells)
    unfilled = ("_",) * (len(table) // _COLUMNS)
    tags, labels, lemmas, xpos, feats, deps, misc = [
        None if (column := table[index::_COLUMNS]) == unfilled else column
        for index in (3, 7, 2, 4, 5, 8, 9)
    ]
    words = table[1::_COLUMNS]
    return Sentence(
        words, tags, heads, labels, lemmas, xpos, feats, deps, misc, tuple(other_lines), origin
    )


def format_conllu(sentence: Sentence) -> str:
    """The sentence's lines, with the blank one that ends it."""
    s, size = sentence, len(sentence.words)
    ids = _NUMERALS[1 : size + 1] if size <= MAX_WORDS else map(str, range(1, size + 1))
    heads = None if s.heads is None else [f"{h}" if h >= 0 else "_" for h in s.heads]
    columns = (s.words, s.lemmas, s.tags, s.xpos, s.feats, heads, s.labels, s.deps, s.misc)
    unfilled = ("_",) * size
    try:
        rows = zip(ids, *[unfilled if c is None else c for c in columns], strict=True)
        lines = list(map("\t".join, rows))
    except ValueError:
        raise InputError(f"{s.origin}: the columns of this sentence differ in length") from None
    for position, line in reversed(s.other_lines):
        lines.insert(position, line)
    text = "\n".join(lines)
    if text.count("\n") != len(lines) - 1 or "\t" in "".join(s.words) or "\r" in text:
        raise InputError(f"{s.origin}: CoNLL-U cannot hold a tab or a line end inside a word")
    return text + "\n\n"


def write_conllu(sentences: Iterable[Sentence], path: StrPath) -> None:
    """Writes atomically, so `sentences` may still be streaming from `path`."""
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(format_conllu, sentences))
