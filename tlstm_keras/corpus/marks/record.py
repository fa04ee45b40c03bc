"""The record of what a parser guessed: two characters for each word in each column.

The characters are a hash of the value, or for a head its number. They are not the values
themselves, since a search and replace in the file would then change the record as well.
"""

import difflib
import string
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from ...support.errors import InputError
from ...support.formats import Format
from ..sentence import Sentence
from .notation import COLUMNS, cells

BLANK, GIVEN = "__", "--"
"""The codes of a cell that the parser left empty, and of one that a person had filled."""

_FORMAT = Format("record of guesses")
_VERSION = _FORMAT.version
_CODES = list(map("".join, product(string.digits + string.ascii_letters, repeat=2)))
_HEADS = {code: head for head, code in enumerate(_CODES)}
# Enough for the vocabulary of a large text.
_CACHED_CODES = 1 << 17


class _Codes(dict[str, str]):
    """Hashes values, whatever their Unicode composition and the order of their features."""

    def __missing__(self, value: str) -> str:
        if len(self) >= _CACHED_CODES:
            self.clear()
        plain = "|".join(sorted(unicodedata.normalize("NFC", value).strip().split("|")))
        code = _CODES[zlib.crc32(plain.encode(errors="replace")) % len(_CODES)]
        self[value] = code = BLANK if value == "_" else code
        return code


# A plain look-up takes half the time of `functools.lru_cache`, and every parsed cell needs one.
_code = _Codes().__getitem__
_head_code = defaultdict(lambda: BLANK, enumerate(_CODES)).__getitem__


def codes(sentence: Sentence, column: str) -> list[str]:
    """Gives the code of each value in any column but the heads."""
    return list(map(_code, cells(sentence, column)))


def format_record(sentence: Sentence, own: Mapping[str, Sequence[bool]]) -> str:
    """Gives the record of a parsed sentence, in which the cells that `own` names are no guesses."""
    body = f"{_VERSION} words:{''.join(map(_code, sentence.words))}"
    for column in COLUMNS:
        values = cells(sentence, column) if column in own else getattr(sentence, column)
        if values is not None:
            found: Iterable[str] = map(_head_code if column == "heads" else _code, values)
            if column in own:
                found = [GIVEN if is_own else code for code, is_own in zip(found, own[column])]
            body += f" {column}:{''.join(found)}"
    return f"{body} {_checksum(body)}"


def _checksum(body: str) -> str:
    return f"{zlib.crc32(body.encode(errors='replace')):08x}"


class Record(NamedTuple):
    """A record of guesses, aligned with the w words that its sentence has now.

    Attributes:
        codes: for each column, w codes. A word that has replaced others has `GIVEN`, and one that
            was joined on from another sentence has `None`.
        heads: for each word, the heads that would mean the same as the guess. If the guessed head
            has been split, they are its parts.
        orphans: the words whose guessed head was cut off into another sentence.
        recut: the words that have replaced others.
    """

    codes: dict[str, Sequence[str | None]]
    heads: Sequence[Container[int | None]]
    orphans: Container[int] = ()
    recut: Container[int] = ()


def read_record(text: str, sentence: Sentence) -> Record:
    """Reads the value of a comment, and finds its words among the sentence's."""
    recorded = _columns(text, sentence.origin)
    then, now = recorded["words"], codes(sentence, "words")
    columns = {column: recorded.get(column, [BLANK] * len(then)) for column in COLUMNS}
    guessed_heads = [_HEADS.get(code) for code in columns["heads"]]
    if then == now:
        return Record(dict(columns), [(head,) for head in guessed_heads])

    laid: dict[str, list[str | None]] = {column: [] for column in COLUMNS}
    heads_then: list[int | None] = []
    moved: dict[int | None, Container[int | None]] = {None: (), 0: (0,)}
    cut_off: set[int] = set()
    recut: set[int] = set()
    matcher = difflib.SequenceMatcher(None, then, now, autojunk=False)
    for _, old_start, old_stop, start, stop in matcher.get_opcodes():
        old_words, new_words = range(old_start + 1, old_stop + 1), range(start + 1, stop + 1)
        if len(old_words) == len(new_words):  # They are the same, or respelt.
            moved |= {old: (new,) for old, new in zip(old_words, new_words)}
            heads_then += guessed_heads[old_start:old_stop]
            for column in COLUMNS:
                laid[column] += columns[column][old_start:old_stop]
            continue
        at_an_end = old_start == 0 or old_stop == len(then)
        if at_an_end and not new_words:
            cut_off.update(old_words)
            moved |= dict.fromkeys(old_words, (0,))
        else:  # An editor may hang the dependents of a deleted word anywhere.
            moved |= dict.fromkeys(old_words, new_words or range(len(now) + 1))
        heads_then += [None] * len(new_words)
        is_joined_on = at_an_end and not old_words
        recut.update(() if is_joined_on else range(start, stop))
        for column in COLUMNS:
            laid[column] += [None if is_joined_on else GIVEN] * len(new_words)
    orphans = {word for word, head in enumerate(heads_then) if head in cut_off}
    return Record(dict(laid), [moved.get(head, ()) for head in heads_then], orphans, recut)


def _columns(text: str, origin: str) -> dict[str, list[str]]:
    *parts, checksum = text.split() or [""]
    if parts and parts[0].isdecimal():
        _FORMAT.check(int(parts[0]), origin)
    if len(parts) < 2 or checksum != _checksum(" ".join(parts)):
        raise InputError(
            f"{origin}: a `# tlstm_guess` comment of this sentence has been changed, so its "
            "corrections cannot be told from guesses. Delete that line, and if you have checked "
            "the tree, write `# tlstm_checked = yes`"
        )
    columns = (part.partition(":") for part in parts[1:])
    return {name: list(map(str.__add__, row[::2], row[1::2])) for name, _, row in columns}
