"""The forms under which the words of a sentence, of its translation and of glosses are counted."""

import functools
import re

from ...corpus import normalise
from ..spelling_classes import without_accents

_STEM_LENGTH = 5
_PIECE_LENGTHS = (3, 4, 5)
# The marks of length and stress, which one transcriber writes and the next leaves out.
_PROSODY = str.maketrans("", "", "ːˑˈˌ")
_CACHED_WORDS = 100_000


@functools.lru_cache(_CACHED_WORDS)
def word_key(word: str) -> str:
    """Returns the form under which a word of the user's language is counted."""
    return normalise(word).casefold()


@functools.lru_cache(_CACHED_WORDS)
def bare_letters(word: str) -> str:
    """Returns the word in lower case, without accents or marks of length and stress."""
    return without_accents(word_key(word).translate(_PROSODY) or word)


def stem_key(word: str) -> str:
    """Returns the form under which a translation's word is counted: its first letters."""
    return bare_letters(word)[:_STEM_LENGTH]


def pieces_of(word: str) -> list[str]:
    """Returns a word's runs of three to five letters, which other forms of its stem share."""
    marked = f"<{bare_letters(word)}>"
    runs = (marked[i : i + n] for n in _PIECE_LENGTHS for i in range(len(marked) - n + 1))
    return list(dict.fromkeys(runs))


def gloss_words(gloss: str) -> list[str]:
    """Returns the ordinary words in a gloss: `go` and `out` for `3SG-go.out-PST`."""
    parts = re.split(r"[\s.\-=:;,/\\_~<>()\[\]+]+", gloss)
    # By the Leipzig rules, grammatical labels are in capitals.
    return [p for p in parts if p and not p[0].isdigit() and (p == "I" or not p.isupper())]


def is_punctuation(word: str) -> bool:
    return not any(map(str.isalnum, word))
