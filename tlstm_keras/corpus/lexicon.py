"""The user's lexicon: forms with their tags, lemmas and glosses."""

from collections import Counter, deque
from collections.abc import Iterable
from pathlib import Path

from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath
from ..support.text_files import read_blocks
from .categories import Categories
from .detection import detect_format
from .field.entry import Entry
from .field.lift import read_lift
from .field.mdf import read_mdf
from .field.word_table import WordRow, read_word_table, write_word_table
from .layout import Layout
from .reading import read_sentences
from .spreadsheets import is_workbook

__all__ = ["Entry", "WordRow", "count_categories", "read_lexicon", "write_word_table"]

_TEXTS = ("flex", "elan", "toolbox", "conllu")
_SAMPLE_BYTES = 1 << 16


def read_lexicon(path: StrPath, categories: Categories | None = None) -> list[Entry]:
    """Reads LIFT, MDF, or a table of word, tag and optionally lemma.

    A form may have several entries, as homonyms do. The entries are in the order of the file.
    """
    categories = categories or Categories()
    kind = _format(path)
    if kind == "lift":
        entries = read_lift(read_blocks(path), str(path), categories)
    elif kind == "mdf":
        entries = read_mdf(read_blocks(path), str(path), categories)
    elif kind in ("table", "text"):  # A short table looks like prose.
        entries = read_word_table(path, categories)
    else:
        raise InputError(
            f"{path}:1: expected a lexicon: LIFT, MDF with entries that start with \\lx, or a "
            "table of words and tags"
            + ("; this is a text, to pass as --text" if kind in _TEXTS else "")
        )
    if not entries:
        log.warning("%s: has no entries; a row of a table counts only if it has a tag", path)
    categories.report_unknown(str(path))
    return entries


def count_categories(paths: Iterable[StrPath], layout: Layout) -> Counter[str]:
    """Counts the category names that words get in interlinear texts and in lexicons."""
    before = layout.categories.counts.copy()
    for path in paths:
        if _format(path) in _TEXTS:
            deque(read_sentences(path, layout=layout), maxlen=0)
        else:
            read_lexicon(path, layout.categories)
    return layout.categories.counts - before


def _format(path: StrPath) -> str:
    """Gives "lift", "mdf" or "table" for a lexicon, and otherwise what `detect_format` says."""
    with Path(path).open("rb") as file:
        start = file.read(_SAMPLE_BYTES)
    if is_workbook(start):
        return "table"
    return detect_format(str(path), start.decode(errors="replace").replace("\r", "\n"))
