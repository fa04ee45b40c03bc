"""What a word's characters say about whether it is punctuation."""

import functools
from collections.abc import Sequence
from itertools import chain

import numpy as np
import regex

from ...corpus import Sentence

WORD, MARK, OTHER = range(3)
"""The kinds of form: one with a letter or digit, one that must be punctuation, and any other."""

# Unicode calls these punctuation, but treebanks also tag them as symbols, nouns or particles.
_ALSO_A_WORD = regex.compile(
    r"""
    .* [%‰‱٪％&＆/／\\\#＃*＊@＠§¶†‡_′″] .*
    | [-‐‑–'’]            # a minus, a range or a possessive
    | [:;] [-']? [()\[\]]+ | [()] - [:;] | \( :   # a face
    """,
    regex.VERBOSE,
)
_PUNCTUATION = regex.compile(r"\p{Cf}* \p{P} [\p{P}\p{Cf}]*", regex.VERBOSE)
_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")


@functools.lru_cache(maxsize=100_000)
def kind_of(form: str) -> int:
    """Classifies a form as `WORD`, `MARK` or `OTHER`."""
    if _LETTER_OR_DIGIT.search(form):
        return WORD
    return MARK if _PUNCTUATION.fullmatch(form) and not _ALSO_A_WORD.fullmatch(form) else OTHER


def kinds_of(sentences: Sequence[Sentence], is_word: np.ndarray) -> np.ndarray:
    """Gives the kind of each word where the `(B, T)` mask is true. The padding is `WORD`."""
    kinds = np.full(is_word.shape, WORD, np.int8)
    kinds[is_word] = list(map(kind_of, chain.from_iterable(s.words for s in sentences)))
    return kinds
