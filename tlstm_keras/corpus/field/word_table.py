"""A lexicon as a table of words and tags, and the table that asks the user for those tags."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TextIO

from ...support.errors import InputError
from ...support.storage import StrPath
from ..categories import Categories
from ..languages import UNDETERMINED, language_code
from ..spreadsheets import Row, read_rows, write_rows
from .entry import Entry

_HEADINGS = {
    "word": r"words?|(word ?)?forms?|token|headword|lexeme|entry|palabra|palavra|mot|kata|слово",
    "tag": r"(pos |upos )?tags?|u?pos|ps|parts? of speech|(grammatical )?cat[eé]gor(y|ie|[ií]a)"
    r"|(word )?class|etiqueta|étiquette|clase|classe|kelas kata|часть речи",
    "lemma": r"lemmas?|lema|lemme|citation( form)?|лемма",
    "guess": r"guess",
}
_GLOSS_HEADING = re.compile(r"(?:gloss|meaning)\W*(\w*)\W*")
_FORMULA_ERROR = re.compile(r"#[^\W\d]+[?!]|Err:\d+")
# A language has a few dozen categories: a column with more, all unknown, holds something else.
_MOST_UNKNOWN_CATEGORIES = 100


class WordRow(NamedTuple):
    """A word whose tag we ask for, with our guess, its count and a sentence that it occurs in."""

    word: str
    guess: str
    occurrences: int
    example: str


def write_word_table(
    rows: Iterable[tuple[str, str, int, str]], file: TextIO, delimiter: str = "\t"
) -> None:
    """Writes `WordRow`s to a UTF-8 text file, with `tag` and `lemma` left for the user to fill."""
    header = ("word", "tag", "lemma", "guess", "count", "example")
    body = [(word, "", "", guess, count, example) for word, guess, count, example in rows]
    write_rows([header, *body], file, delimiter)


def read_word_table(path: StrPath, categories: Categories) -> list[Entry]:
    """Reads the rows that have a tag, in file order. Every form is a word, exactly as written."""
    rows = read_rows(path)
    if not any(len(cells) > 1 for _, cells in rows):
        raise InputError(
            f"{path}:1: expected a LIFT or MDF lexicon, or a table with a word and its tag in "
            "each row"
        )
    header_line, header = next((row for row in rows if _is_header(row[1])), (0, []))
    if not header and "tag" in _named_columns(rows[0][1]):
        header_line, header = rows[0]
    columns = _named_columns(header) if header else _unnamed_columns(rows, categories)
    # The column of words may have the language's name as its heading, or be the lemma column.
    if "guess" not in columns:
        is_first_free = 0 not in columns.values() and rows[-1][1][0]
        if is_first_free or "lemma" in columns:
            columns.setdefault("word", 0 if is_first_free else columns["lemma"])
    if not columns.keys() >= {"word", "tag"}:
        raise InputError(f"{path}:{header_line}: the table needs the columns 'word' and 'tag'")
    gloss_columns = _gloss_columns(header)

    entries, names = [], set()
    for number, cells in rows:
        cell = dict(enumerate(cells))
        word, name, lemma = [cell.get(columns.get(c, -1), "") for c in ("word", "tag", "lemma")]
        if cells == header or name in ("", "_"):
            continue
        # A row above the header may be a title, or a word that sorting has moved there. Only the
        # latter has a known tag.
        if (number < header_line or word.startswith("#")) and not categories.tags(name):
            continue
        _check_word(word, f"{path}:{number}")
        names.add(name)
        glosses = {code: (cell[at],) for code, at in gloss_columns.items() if cell.get(at)}
        has_lemma = lemma not in ("", "_") and not _FORMULA_ERROR.fullmatch(lemma)
        entries.append(Entry(word, categories.note(name), lemma if has_lemma else None, glosses))
    if len(names) > _MOST_UNKNOWN_CATEGORIES and 2 * sum(not e.tags for e in entries) > len(
        entries
    ):
        raise InputError(
            f"{path}:{rows[0][0]}: column {columns['tag'] + 1} does not hold parts of speech: "
            "add a header row that names the columns 'word' and 'tag'"
        )
    return entries


def _check_word(word: str, place: str) -> None:
    if not word:
        raise InputError(f"{place}: this row has a tag but no word")
    if _FORMULA_ERROR.fullmatch(word):
        raise InputError(f"{place}: the spreadsheet has put {word} in place of a word: retype it")
    if "??" in word and word != "??" and word != "???" or "\ufffd" in word:
        raise InputError(
            f"{place}: letters of {word!r} were lost in saving: save the table as 'CSV UTF-8' "
            "or as .xlsx"
        )


def _is_header(cells: Sequence[str]) -> bool:
    named = _named_columns(cells)
    return "tag" in named and len(named) > 1 or named.keys() >= {"word", "guess"}


def _named_columns(header: Sequence[str]) -> dict[str, int]:
    named: dict[str, int] = {}
    for column, cell in enumerate(header):
        for role, pattern in _HEADINGS.items():
            if re.fullmatch(pattern, re.sub("[-_]", " ", cell).strip("#: ").lower()):
                named.setdefault(role, column)
    return named


def _unnamed_columns(rows: Sequence[Row], categories: Categories) -> dict[str, int]:
    """Guesses the columns of a table with no header.

    They are word, tag and lemma in that order, unless the tags are clearly in another of the three.
    """
    first = min(at for _, cells in rows for at, cell in enumerate(cells) if cell)
    order = [first, first + 1, first + 2]

    def mostly(at: int, test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(at < len(row) and test(row[at])) for _, row in rows) > len(rows)

    if mostly(order[1], bool) and not mostly(order[1], categories.tags):
        tags_at = next((at for at in order if mostly(at, categories.tags)), order[1])
        order.remove(tags_at)
        order.insert(1, tags_at)
    return dict(zip(("word", "tag", "lemma"), order))


def _gloss_columns(header: Sequence[str]) -> dict[str, int]:
    matches = [_GLOSS_HEADING.fullmatch(cell.lower().replace("_", " ")) for cell in header]
    return {language_code(m[1]) or UNDETERMINED: at for at, m in enumerate(matches) if m}
