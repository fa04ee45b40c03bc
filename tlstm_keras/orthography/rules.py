"""Rules that turn one spelling into another, and the table in which users write their own."""

import csv
import re
import unicodedata
from typing import NamedTuple

from ..corpus.spelling import lower, normalise
from ..support.errors import InputError
from ..support.storage import StrPath
from ..support.text_files import read_lines

EDGE = "#"
"""Stands for the start or the end of a word in a rule, as it does in phonology."""

START, END = "\x02", "\x03"
"""Stand for the two edges of a word in searches, as no word has them."""

_NOTHING = "∅"
_DOTTED_CIRCLE = "◌"
_SEPARATORS = "\t;,→"
# A header cell is a phrase, or a word for the Bible or for spelling in a European language.
_HEADING = re.compile(r"\w{2} +\w{3}|^(bib[el]|bijbel|bíbl|библ|spelling|orth?ogra|target$)")
_SHORT_HEADINGS = {"from", "to", "old", "new", "text", "input", "output", "before", "after"}


class Rule(NamedTuple):
    """Says that the texts have `written` where the Bible has `bible`.

    >>> print(Rule("h", "n", after="#"))
    h# → n#

    Attributes:
        before, after: the letter that must come before or after, `#` for the word's edge, or
            nothing if any may.
    """

    written: str
    bible: str
    before: str = ""
    after: str = ""

    @property
    def pattern(self) -> str:
        """What to search for in a word that stands between `START` and `END`."""
        return self._in_context(self.written)

    @property
    def result(self) -> str:
        """What the rule turns its `pattern` into."""
        return self._in_context(self.bible)

    def _in_context(self, letters: str) -> str:
        return self.before.replace(EDGE, START) + letters + self.after.replace(EDGE, END)

    def __str__(self) -> str:
        sides = (self.before + letters + self.after for letters in (self.written, self.bible))
        return " → ".join(map(_readable, sides))


def read_rules(path: StrPath) -> list[Rule]:
    """Reads a table whose rows give the user's spelling and then the Bible's.

    Cells are parted by tabs, semicolons or commas. A header and any further columns are ignored.
    `#` marks the edge of a word, and an empty second cell drops the letters of the first.

    Raises:
        InputError: if a row is no rule, or contradicts another.
    """
    lines = list(read_lines(path))
    separator = max(_SEPARATORS, key=lambda sign: sum(sign in line for line in lines))
    rows = [(n, _cells(line, separator, f"{path}:{n}")) for n, line in enumerate(lines, 1)]
    rows = [(line, cells) for line, cells in rows if any(cells)]
    if rows and _is_header(rows[0][1]):
        del rows[0]
    rules: dict[Rule, tuple[Rule, int]] = {}
    for line, cells in rows:
        rule = _rule_of(cells, f"{path}:{line}")
        earlier, its_line = rules.setdefault(rule._replace(bible=""), (rule, line))
        if earlier != rule:
            raise InputError(f"{path}:{line}: {rule} contradicts {earlier} on line {its_line}")
    if not rules:
        raise InputError(f"{path}: there are no rules in this file")
    return [rule for rule, _ in rules.values()]


def _cells(line: str, separator: str, place: str) -> list[str]:
    try:
        row = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError(
            f"{place}: a quotation mark is left open in this row; "
            'if it is a letter, write the cell as """"'
        ) from None
    return [cell.strip() for cell in row]


def _is_header(cells: list[str]) -> bool:
    """Tells whether a row is clearly a header. A header taken for a rule does no harm."""
    names = [lower(cell) for cell in cells[:2]]
    return set(names) <= _SHORT_HEADINGS or any(map(_HEADING.search, names))


def _rule_of(cells: list[str], place: str) -> Rule:
    if len(cells) < 2:
        raise InputError(
            f"{place}: expected your spelling and the Bible's, with a tab, semicolon or comma "
            f"between them, but found only {cells[0]!r}"
        )
    written, bible = (normalise(cell.replace(_DOTTED_CIRCLE, "")) for cell in cells[:2])
    if not written.strip(EDGE):
        raise InputError(f"{place}: the first cell, which is for your spelling, has no letters")
    if re.search(r"\s", written + bible):
        raise InputError(f"{place}: a rule applies within one word, so it cannot have a space")
    before, after = EDGE * written.startswith(EDGE), EDGE * written.endswith(EDGE)
    return Rule(written.strip(EDGE), bible.strip(EDGE).replace(_NOTHING, ""), before, after)


def _readable(letters: str) -> str:
    if letters and unicodedata.category(letters[0]).startswith("M"):
        letters = _DOTTED_CIRCLE + letters
    return unicodedata.normalize("NFC", letters) or _NOTHING
