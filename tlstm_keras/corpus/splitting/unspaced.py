"""Where a word or a sentence can end though there is no space."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import regex

from ..sentence import Token
from .chunks import LETTERS, LONGEST_CHUNK, WORD

# Line_Break=SA is Thai, Lao, Khmer, Burmese and the Tai scripts.
_UNSPACED_SCRIPTS = (
    r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Bopomofo}\p{Yi}\p{Line_Break=SA}\p{Tibetan}"
    r"\p{Javanese}\p{Balinese}"
)
UNSPACED_LETTERS = {"usual": _UNSPACED_SCRIPTS, "all": r"\p{L}"}
"""Which letters a treebank writes without spaces: those of the usual scripts, or all of them."""

# The share of a treebank's word ends that must lack a space. Korean and Turkish treebanks cut off
# a few suffixes, and a Thai one has a space after about one word in five.
_UNSPACED_SHARES = {"usual": 0.3, "all": 0.7}
_BORDERS = {
    scripts: regex.compile(rf"(?<=[{letters}]\p{{M}}*)|(?=[{letters}])")
    for scripts, letters in UNSPACED_LETTERS.items()
}
_LETTER_PAIR = regex.compile(r"[\p{L}\p{M}་]\p{L}")
_WIDE_MARK = regex.compile(r"[\u3000-\u303f\uff00-\uffef]")

# Unlike a dot, these stops have no other use, so they need no space after them.
_SURE_STOPS = "。！？｡।॥።፧؟။។։"
_GLUED_STOP = regex.compile(
    rf"[{_SURE_STOPS}]++(?=[^ {WORD}]{{0,8}}+(?:[{LETTERS}]|(?<=[。！？｡][^{WORD}]{{0,8}})\d))"
)
_MAYBE_GLUED = re.compile(f"[{_SURE_STOPS}][^ ]")  # Searching for this first is much quicker.
_CLOSERS = regex.compile(rf"[\p{{Pe}}\p{{Pf}}{_SURE_STOPS}]*")
# About 100 characters, if possible up to a mark, and never up to the middle of a letter.
_PIECE = regex.compile(rf".{{50,100}}(?<![{WORD}])(?!\p{{M}})|.{{1,100}}(?!\p{{M}})|.{{1,100}}")


def unspaced_scripts(sentences: Sequence[Sequence[Token]]) -> str | None:
    """Gives a treebank's key in `UNSPACED_LETTERS`, or None if it has spaces between its words."""
    spaced = [
        (left.form[-1] + right.form[0], left.space_after)
        for tokens in sentences
        for left, right in pairwise(tokens)
    ]
    if all(has_space or not _LETTER_PAIR.match(pair) for pair, has_space in set(spaced)):
        return None
    for scripts, least in _UNSPACED_SHARES.items():
        ends = [
            has_space
            for pair, has_space in spaced
            if _LETTER_PAIR.match(pair) and is_border(pair, 1, scripts)
        ]
        # A few foreign words in a large treebank do not count.
        if ends.count(False) > max(least * len(ends), len(spaced) / 100):
            return scripts
    return None


def is_border(text: str, position: int, scripts: str) -> bool:
    """Whether a letter that is written without spaces stands on either side of a position."""
    return bool(_BORDERS[scripts].match(text, position))


def needs_no_space(left: str, right: str, scripts: str = "usual") -> bool:
    """Whether two tokens, or the two lines of a wrapped paragraph, are joined without a space."""
    pair = left[-3:] + right[:1]
    return is_border(pair, len(pair) - 1, scripts) or bool(_WIDE_MARK.search(pair[-2:]))


def gaps_after_stops(text: str, folded: str) -> Iterator[int]:
    """Yields the positions where a word follows a stop, or its closing marks, with no space."""
    if not _MAYBE_GLUED.search(folded):
        return
    for stop in _GLUED_STOP.finditer(folded):
        end = stop.end()
        is_quoting = text.count('"', max(end - LONGEST_CHUNK, 0), end) % 2
        end += is_quoting and text[end] == '"'
        closers = _CLOSERS.match(text, end)
        yield closers.end() if closers else end


def pieces_of(chunk: str) -> list[str]:
    """Cuts up a chunk that is too long to be a word."""
    return _PIECE.findall(chunk) if len(chunk) > LONGEST_CHUNK else [chunk]


def parted(tokens: list[str], scripts: str | None) -> list[list[str]]:
    """Groups a treebank's tokens between two spaces into the chunks that raw text would give."""
    text = "".join(tokens)
    if len(tokens) == 1 or (text.isascii() and not scripts):
        return [tokens]
    gaps = set(gaps_after_stops(text, text))
    chunks: list[list[str]] = [[]]
    for token, end in zip(tokens, accumulate(map(len, tokens))):
        chunks[-1].append(token)
        if end < len(text) and (end in gaps or (scripts and is_border(text, end, scripts))):
            chunks.append([])
    return chunks
