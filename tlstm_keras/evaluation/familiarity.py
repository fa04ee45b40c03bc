"""Guessing whether XLM-R knows a language, from its words and with no download.

XLM-R's vocabulary has long pieces only for the languages that it has read much of. The package
holds a Bloom filter of how those pieces begin.
"""

import functools
import hashlib
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ..shipped import WORD_STARTS_FILE

# Shorter starts are in the vocabulary by chance, in any language that is written in Latin letters.
_LETTERS = 5
# With this size and this number of hashes, the filter has one false positive in 250.
_BITS, _HASHES = 2**20, 3
LIKELY = 0.31
"""The `familiarity` above which XLM-R probably knows a language.

The Bibles of five languages that XLM-R lacks lie below this, and 26 of 30 that it has above.
"""


def familiarity(words: Iterable[str]) -> float:
    """Gives the share of long running words that begin like a piece of XLM-R's vocabulary."""
    starts: Counter[str] = Counter()
    for word, count in Counter(words).items():
        if start := _start(word):
            starts[start] += count
    known = sum(count for start, count in starts.items() if _shipped_filter()[_bits(start)].all())
    return known / max(starts.total(), 1)


def word_start_filter(pieces: Iterable[str]) -> np.ndarray:
    """Builds the Bloom filter, as packed bits, from the pieces with which words begin."""
    bits = np.zeros(_BITS, bool)
    for start in set(filter(None, map(_start, pieces))):
        bits[_bits(start)] = True
    return np.packbits(bits)


@functools.cache
def _shipped_filter() -> np.ndarray:
    return np.unpackbits(np.fromfile(WORD_STARTS_FILE, np.uint8))


def _start(word: str) -> str:
    """Gives a word's first letters, or "" if too few. Korean syllables are split into letters."""
    letters = unicodedata.normalize("NFKD", word.lower())[:_LETTERS]
    return letters if len(letters) == _LETTERS and letters[0].isalpha() else ""


def _bits(start: str) -> np.ndarray:
    hashed = hashlib.blake2b(start.encode(errors="replace"), digest_size=4 * _HASHES).digest()
    return np.frombuffer(hashed, "<u4") % _BITS
