"""Embedding words without TensorFlow, exactly as `layers.SubwordEmbedding` does."""

import bisect
import functools
import json
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..description.subword_features import (
    FEATURE_COUNT,
    PREFIX_SIZES,
    ROW_OFFSET,
    SHORTENED_RUNS,
    SUFFIX_SIZES,
)
from ..internals.numba_hooks import inlined
from ..support.jit import kernel
from .farmhash import fingerprint

CHARACTERS_FILE = Path(__file__).with_name("characters.json")
"""The character tables of TensorFlow's Unicode version, from `scripts/ship_characters.py`."""

_END = 0xFF  # No text in UTF-8 has this byte.
_CACHED_WORDS = 1 << 16
_SURPLUS = re.compile("|".join(f"(?<={kept}){symbol}+" for symbol, kept in SHORTENED_RUNS.items()))


class SubwordTable:
    """An embedding table without its rows of zeros.

    Args:
        rows: `(n,)`, the numbers of the other rows among all `buckets`.
        vectors: `(n, width)`, those rows.
    """

    def __init__(self, buckets: int, rows: np.ndarray, vectors: np.ndarray) -> None:
        self._vectors = np.ascontiguousarray(vectors, np.float32)
        self._places = np.full(buckets, -1, np.int32)
        self._places[rows] = np.arange(len(vectors))

    def embed(self, words: np.ndarray) -> np.ndarray:
        """Gives `(B, T, width)` vectors for `(B, T)` strings."""
        tokens = words.ravel().tolist()
        types = {word: number for number, word in enumerate(dict.fromkeys(tokens))}
        type_of_token = np.fromiter(map(types.__getitem__, tokens), np.int64, len(tokens))
        vectors = _embed(_as_bytes(types), len(types), type_of_token, self._places, self._vectors)
        return vectors.reshape(*words.shape, -1)


def feature_rows(words: list[str], buckets: int) -> np.ndarray:
    """Gives each word's rows of the table: `(words, FEATURE_COUNT)`."""
    return _feature_rows(_as_bytes(words), len(words), buckets)


class _Symbols(dict[int, int]):
    """A table for `str.translate` from a character to its symbol in a shape. It fills itself."""

    def __init__(self, run_starts: list[int], run_symbols: str) -> None:
        self._starts, self._symbols = run_starts, run_symbols

    def __missing__(self, point: int) -> int:
        symbol = self._symbols[bisect.bisect(self._starts, point) - 1]
        return self.setdefault(point, point if symbol == " " else ord(symbol))


@functools.cache
def _character_tables() -> tuple[_Symbols, dict[int, str]]:
    stored = json.loads(CHARACTERS_FILE.read_bytes())
    return _Symbols(stored["run_starts"], stored["run_symbols"]), str.maketrans(stored["lower"])


@functools.lru_cache(_CACHED_WORDS)
def _lower_case_and_shape(word: str) -> bytes:
    symbols, newer_capitals = _character_tables()
    shape = _SURPLUS.sub("", word.translate(symbols))
    lower = word.partition("\0")[0].lower()  # TensorFlow's lower case ends at a null character.
    if not lower.isascii():
        lower = lower.translate(newer_capitals)
    return b"%b%c%b%c" % (lower.encode(), _END, shape.encode(), _END)


def _as_bytes(words: Iterable[str]) -> np.ndarray:
    """Gives each word's lower case and then its shape, each followed by `_END`."""
    return np.frombuffer(b"".join(map(_lower_case_and_shape, words)), np.uint8)


@kernel
def _embed(
    text: np.ndarray, count: int, type_of_token: np.ndarray, places: np.ndarray, table: np.ndarray
) -> np.ndarray:
    """Sums the rows of each of the `count` word types in `text`, and gives `(tokens, width)`."""
    rows, width = _feature_rows(text, count, len(places)), table.shape[1]
    sums = np.zeros((count, width), np.float32)
    for word in range(count):
        for feature in range(FEATURE_COUNT):
            place = places[rows[word, feature]]
            if place >= 0:
                for k in range(width):
                    sums[word, k] += table[place, k]
    vectors = np.empty((len(type_of_token), width), np.float32)
    for token, word in enumerate(type_of_token):
        for k in range(width):
            vectors[token, k] = sums[word, k]
    return vectors


@kernel
def _feature_rows(text: np.ndarray, count: int, buckets: int) -> np.ndarray:
    rows = np.empty((count, FEATURE_COUNT), np.int64)
    spans = np.empty((FEATURE_COUNT, 2), np.int64)
    start = 0
    for word in range(count):
        stop = _next_end(text, start)
        shape_stop = _next_end(text, stop + 1)
        spans[0, 0], spans[0, 1], spans[1, 0], spans[1, 1] = start, stop, stop + 1, shape_stop
        for feature, size in enumerate(PREFIX_SIZES, 2):
            spans[feature, 0], spans[feature, 1] = start, _skip(text, start, stop, size, 1)
        for feature, size in enumerate(SUFFIX_SIZES, 2 + len(PREFIX_SIZES)):
            spans[feature, 0], spans[feature, 1] = _skip(text, stop, start, size, -1), stop
        for feature in range(FEATURE_COUNT):
            bucket = fingerprint(text, spans[feature, 0], spans[feature, 1]) % np.uint64(buckets)
            rows[word, feature] = (np.int64(bucket) + ROW_OFFSET * feature) % buckets
        start = shape_stop + 1
    return rows


@inlined
def _next_end(text: np.ndarray, at: int) -> int:
    while text[at] != _END:
        at += 1
    return at


@inlined
def _skip(text: np.ndarray, at: int, limit: int, characters: int, step: int) -> int:
    """Moves over some characters in the direction of `step`, but not beyond `limit`."""
    while characters and at != limit:
        at += step
        characters -= text[at] & 0xC0 != 0x80  # Only a character's later bytes look like this.
    return at
