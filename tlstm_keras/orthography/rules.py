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
_SEPARATORS = "\t;,"
# A first row is a header if both cells are longer than the longest letter groups, such as `tsch`.
_LONGEST_LETTER_GROUP = 4
_HEADINGS = {"from", "to", "old", "new", "text", "ours", "mine", "my", "our", "in", "out"}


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
    reader = csv.reader(lines, delimiter=_separator(lines), skipinitialspace=True, strict=True)
    try:
        rows = [(reader.line_num, list(map(str.strip, row))) for row in reader]
    except csv.Error as error:
        raise InputError(
            f"{path}:{reader.line_num}: this row cannot be read ({error}); "
            'a quotation mark that is a letter must be written as """"'
        ) from None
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


def _separator(lines: list[str]) -> str:
    return max(_SEPARATORS, key=lambda separator: sum(separator in line for line in lines))


def _is_header(cells: list[str]) -> bool:
    names = [lower(cell) for cell in cells[:2]]
    if any(EDGE in (name[:1], name[-1:]) and " " not in name for name in names):
        return False
    return all(name in _HEADINGS or len(name) > _LONGEST_LETTER_GROUP for name in names)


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
