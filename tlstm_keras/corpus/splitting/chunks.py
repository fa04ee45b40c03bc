"""What the splitters know of a chunk: the characters between two spaces."""

import functools
import re
from typing import NamedTuple

import regex

from ..spelling import APOSTROPHE_LETTERS, lower, straighten

QUOTE = "\u2018"
"""Stands for an apostrophe that `fold` takes for a quotation mark."""
QUOTES = f'"{QUOTE}«»‹›'

# Spelling systems use marks, joiners, tone letters, and characters that Unicode has yet to name.
LETTERS = r"\p{L}\p{M}\p{Cf}\p{Co}\p{Cn}\u02c2-\u02ff\ua700-\ua721\ua789\ua78a\u05f3\u055b-\u055f"
WORD = LETTERS + r"\p{N}"
CACHE_SIZE = 1 << 16

WORD_CHARACTER = regex.compile(f"[{WORD}]")
_CORE = regex.compile(f"[{WORD}](?:.*[{WORD}])?")
_STOP = regex.compile(r"[\p{Sentence_Terminal}…׃།༎][^,;:،؛]*$")
_GREEK = regex.compile(r"\p{Greek}")
_EDGE_APOSTROPHE = regex.compile(f"'(?:(?<![{WORD}]')|(?![{WORD}]))")
_APOSTROPHE_LETTER = re.compile(f"[{APOSTROPHE_LETTERS}]")
_SENTENCE_BREAK = re.compile(r"[.!?] ")
_ANY_QUOTE = re.compile(f"[{QUOTES}]+")


class Chunk(NamedTuple):
    """`("Hello,"` has the lead `("`, the core `hello`, the tail `,"` and the shape `Xx`.

    Every kind of quotation mark counts as `"`. A chunk of punctuation alone is all tail.
    """

    lead: str
    core: str
    tail: str
    shape: str
    is_upper: bool
    is_lower: bool
    is_stop: bool


@functools.lru_cache(CACHE_SIZE)
def describe(chunk: str) -> Chunk:
    if chunk.isalpha():
        first = chunk[0]
        return Chunk(
            "", lower(chunk[:30]), "", shape(chunk), first.isupper(), first.islower(), False
        )
    match = _CORE.search(chunk)
    start, end = match.span() if match else (0, 0)
    core = chunk[start:end]
    lead, tail = _ANY_QUOTE.sub('"', chunk[:start])[:3], _ANY_QUOTE.sub('"', chunk[end:])[-4:]
    greek_question = tail.startswith(";") and _GREEK.match(core)
    is_stop = bool(_STOP.search(tail) or greek_question)
    first = core[:1]
    return Chunk(
        lead, lower(core[:30]), tail, shape(core), first.isupper(), first.islower(), is_stop
    )


def ends_with_stop(chunk: str) -> bool:
    return describe(straighten(chunk)).is_stop


def shape(word: str) -> str:
    """`Xx` for `Paris`, `X.X` for `U.S`, `d:d` for `10:30`; only the ends of a long shape."""
    if word.isalpha() and word[1:].islower() and word.isascii():
        return "Xx" if word[0].isupper() else "x"
    marks = [""]
    for character in word[:40]:
        if character.isalpha() or WORD_CHARACTER.match(character):
            character = "d" if character.isdigit() else "X" if character.isupper() else "x"
        if character != marks[-1]:
            marks.append(character)
    joined = "".join(marks)
    return joined if len(joined) <= 5 else f"{joined[:2]}~{joined[-2:]}"


def fold(text: str) -> str:
    """The paragraph with straight quotes, and `QUOTE` for each apostrophe that is one of those.

    An apostrophe at the edge of a word is a letter (K'iche' `keb'`, Manx `'sy`) unless it pairs
    with another. Its curl is ignored: editors set that by position, not by meaning.
    """
    has_letters = not text.isascii() and _APOSTROPHE_LETTER.search(text)
    plain = straighten(_APOSTROPHE_LETTER.sub("ǃ", text) if has_letters else text)
    if "'" not in plain:
        return straighten(text) if has_letters else plain
    characters = list(straighten(text) if has_letters else plain)
    for position in _quotation_marks(plain):
        characters[position] = QUOTE
    return "".join(characters)


def _quotation_marks(text: str) -> list[int]:
    marks: list[int] = []
    opener = closer = None  # Not yet known to be a pair.
    for match in _EDGE_APOSTROPHE.finditer(text):
        at = match.start()
        if WORD_CHARACTER.match(text, at + 1):
            if opener is not None and closer is not None:
                marks += [opener, closer]
                opener = closer = None
            capital = text[at + 1].isupper()
            introduced = text[max(at - 2, 0) : at].rstrip().endswith((",", ":", '"', "("))
            if introduced and text[at + 1].isalpha() and not text[at + 1].islower():
                marks.append(at)
            if capital or opener is None or not text[opener + 1].isupper():
                opener = at
        elif at and WORD_CHARACTER.match(text, at - 1):
            if opener is not None and closer is None:
                if text[opener + 1].isupper() or not _SENTENCE_BREAK.search(text, opener, at):
                    closer = at
                else:
                    opener = None
        else:
            marks += [at] if opener is None else [opener, at]
            opener = closer = None
    return marks if opener is None or closer is None else [*marks, opener, closer]
