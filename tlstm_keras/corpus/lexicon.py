"""The user's lexicon: forms with their tags, lemmas and glosses."""

from ..support.storage import StrPath
from .categories import Categories
from .field.entry import Entry
from .field.word_table import WordRow, read_word_table, write_word_table

__all__ = ["Entry", "WordRow", "read_lexicon", "write_word_table"]


def read_lexicon(path: StrPath, categories: Categories | None = None) -> list[Entry]:
    """Reads a table of word, tag and optionally lemma. A form may have several entries."""
    categories = categories or Categories()
    entries = read_word_table(path, categories)
    categories.report_unknown(str(path))
    return entries
