"""Describing a chunk, which is the characters between two spaces."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import regex

from ..spelling import lower

QUOTE = "\u2018"
"""In folded text, this replaces an apostrophe that is a quotation mark."""
MARK_LETTER = "\ufdd0"
"""In folded text, this replaces a mark that is a letter. Unicode reserves it for internal use."""
STOP = "।"
"""In folded text, this replaces any character that was typed in place of a full stop."""
QUOTES = f'"{QUOTE}«»‹›'

# Spelling systems use marks, joiners, tone letters, and characters that Unicode has yet to name.
# The only narrow spaces that `single_spaced` leaves are those before a Mongolian suffix.
LETTERS = (
    r"\p{L}\p{M}\p{Cf}\p{Co}\p{Cn}\u02c2-\u02ff\ua700-\ua721\ua789\ua78a\u05f3"
    r"\u055b\u055c\u055e\u055f\u202f"
)
WORD = LETTERS + r"\p{N}"
LONGEST_CHUNK = 1000
"""A longer chunk is no word, and is cut up. Few web addresses are as long."""

ADDRESS = regex.compile(
    rf"""(?:https?://|ftp://|www\.)[^"<>«»{QUOTE}]*[{WORD}/=]
    | [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+""",
    regex.VERBOSE,
)
WORD_CHARACTER = regex.compile(f"[{WORD}]")
_CORE = regex.compile(f"[{WORD}](?:.*[{WORD}])?")
_STOP = regex.compile(r"[\p{Sentence_Terminal}…׃།༎๚๛][^,;:،؛]*$")
_GREEK = regex.compile(r"\p{Greek}")
_SPACES = regex.compile(r"(?:(?!(?<=\S)\u202f\p{Mongolian})[\s\x1c-\x1f])+")
_ANY_QUOTE = re.compile(f"[{QUOTES}]+")
_MEMO_SIZE, _LONGEST_REMEMBERED = 1 << 16, 40


class Memo(dict[Any, Any]):
    """Remembers a function's results for short strings only, so that its size has a bound.

    `memo[text]` or `memo[text, more]` stands for the call with those arguments.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __missing__(self, key: str | tuple[Any, ...]) -> Any:
        arguments = (key,) if isinstance(key, str) else key
        result = self._function(*arguments)
        if len(arguments[0]) <= _LONGEST_REMEMBERED:
            if len(self) >= _MEMO_SIZE:
                self.clear()
            self[key] = result
        return result


class Chunk(NamedTuple):
    """The parts of a chunk. `("Hello,"` has lead `("`, core `hello`, tail `,"` and shape `Xx`.

    Every kind of quotation mark counts as `"`. A chunk of punctuation alone is all tail.
    """

    lead: str
    core: str
    tail: str
    shape: str
    is_upper: bool
    is_lower: bool
    is_stop: bool


def _describe(chunk: str) -> Chunk:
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
    cased = core.replace(MARK_LETTER, "")
    first = cased[:1]
    return Chunk(
        lead, lower(core[:30]), tail, shape(cased), first.isupper(), first.islower(), is_stop
    )


describe: Callable[[str], Chunk] = Memo(_describe).__getitem__


def single_spaced(text: str) -> str:
    """Gives the text in NFC, with each run of white space replaced by one plain space."""
    text = unicodedata.normalize("NFC", text.replace("\u200b", " ").replace("\ufeff", " "))
    return _SPACES.sub(" ", text).strip(" ") if "\u202f" in text else " ".join(text.split())


def shape(word: str) -> str:
    """Gives a word's pattern: `Xx` for `Paris`, `X.X` for `U.S` and `d:d` for `10:30`.

    Of a long pattern, only the two ends are kept.
    """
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


def last_word(chunks: Sequence[str]) -> int:
    """Gives the index of the last chunk that is more than punctuation, or else 0."""
    index = len(chunks) - 1
    while index > 0 and not describe(chunks[index]).core:
        index -= 1
    return index
