"""Telling the apostrophes that are quotation marks from those that are letters."""

import re

import regex

from ..spelling import APOSTROPHE_LETTERS, straighten
from .chunks import MARK_LETTER, QUOTE, WORD, WORD_CHARACTER

_EDGE_APOSTROPHE = regex.compile(f"'(?:(?<![{WORD}]')|(?![{WORD}]))")
_APOSTROPHE_LETTER = re.compile(f"[{APOSTROPHE_LETTERS}]")
_SENTENCE_BREAK = re.compile(r"[.!?] ")


def fold_quotes(text: str, letter_edges: str = "", is_usual: bool = True) -> str:
    """Straightens a paragraph's quotes, and writes `QUOTE` for each apostrophe used as a quote.

    An apostrophe at the edge of a word is a letter (K'iche' `keb'`, Manx `'sy`) unless it pairs
    with another. Its curl is ignored: editors set that by position, not by meaning.

    Args:
        letter_edges: has `<` if words are known to begin with an apostrophe, `>` if to end so.
        is_usual: whether the language is thought to quote with apostrophes at all.
    """
    has_letters = not text.isascii() and _APOSTROPHE_LETTER.search(text)
    plain = straighten(_APOSTROPHE_LETTER.sub(MARK_LETTER, text) if has_letters else text)
    if "'" not in plain:
        return straighten(text) if has_letters else plain
    characters = list(straighten(text) if has_letters else plain)
    for position in _quotation_marks(plain, letter_edges, is_usual):
        characters[position] = QUOTE
    return "".join(characters)


def _quotation_marks(text: str, letter_edges: str, is_usual: bool) -> list[int]:
    marks: list[int] = []
    opener = closer = None  # The positions of two apostrophes that may turn out to be a pair.
    trusts_capitals = is_usual or "<" not in letter_edges
    for match in _EDGE_APOSTROPHE.finditer(text):
        at = match.start()
        if WORD_CHARACTER.match(text, at + 1):
            if opener is not None and closer is not None:
                marks += [opener, closer]
                opener = closer = None
            if trusts_capitals and _opens_speech(text, at):
                marks.append(at)
            if text[at + 1].isupper() or opener is None or not text[opener + 1].isupper():
                opener = at
        elif at and WORD_CHARACTER.match(text, at - 1):
            if opener is None or closer is not None:
                continue
            if letter_edges == "<>" and opener not in marks[-1:]:
                continue  # Both may be letters, so their pairing proves nothing.
            if text[opener + 1].isupper() or not _SENTENCE_BREAK.search(text, opener, at):
                closer = at
            else:
                opener = None
        else:
            marks += [at] if opener is None else [opener, at]
            opener = closer = None
    return marks if opener is None or closer is None else [*marks, opener, closer]


def _opens_speech(text: str, at: int) -> bool:
    """Tells whether an apostrophe opens direct speech, as in `said, 'Go`."""
    introduced = text[max(at - 2, 0) : at].rstrip().endswith((",", ":", '"', "("))
    return introduced and text[at + 1].isalpha() and not text[at + 1].islower()
