"""Finding the words in text that is written without spaces, as a treebank has taught it.

The text is read as units that are never cut: a letter with its marks, a number, or a word in a
script that has spaces. The features of a gap are the units around it, their classes, and the
known words that end at it, start at it or span it.
"""

import base64
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import Any, Self

import numpy as np
import regex

from ..spelling import lower, straighten
from .chunks import Memo
from .cut_chain import STATES, best_cuts, learn
from .unspaced import UNSPACED_LETTERS

# The settings were chosen by cross-validation on the development file of Chinese GSDSimp.
_EPOCHS, _EPOCHS_AFTER_PRUNING, _RATE = 8, 3, 0.1
_FOLDS = 10
_LONGEST_WORD = 8
_SMALLEST_WEIGHT = 0.03
_MAX_FEATURES = 100_000  # About 1 MB of JSON.
_SCALE = 25  # Weights are stored as bytes, in 25ths of a logit.
_EARLIER_SQUARES = 1000.0  # Slows the change of weights that an earlier treebank taught.

_UNIT, _CLASS, _ENDING, _STARTING, _SPANNING, _REPEATS = range(6)
_MARGIN = 3
# Each feature joins up to four values: (what, the unit's offset from the one after the gap).
# fmt: off
_TEMPLATES = (
    [(_UNIT, -2)], [(_UNIT, -1)], [(_UNIT, 0)], [(_UNIT, 1)],
    [(_UNIT, -2), (_UNIT, -1)], [(_UNIT, -1), (_UNIT, 0)], [(_UNIT, 0), (_UNIT, 1)],
    [(_UNIT, -2), (_UNIT, -1), (_UNIT, 0)], [(_UNIT, -1), (_UNIT, 0), (_UNIT, 1)],
    [(_CLASS, -1), (_CLASS, 0)], [(_CLASS, -2), (_CLASS, -1), (_CLASS, 0), (_CLASS, 1)],
    [(_UNIT, -1), (_CLASS, 0)], [(_CLASS, -1), (_UNIT, 0)], [(_REPEATS, 0), (_REPEATS, 1)],
    [(_ENDING, 0)], [(_STARTING, 0)], [(_SPANNING, 0)],
    [(_ENDING, 0), (_STARTING, 0), (_SPANNING, 0)],
    [(_ENDING, 0), (_UNIT, 0)], [(_STARTING, 0), (_UNIT, -1)],
    [(_SPANNING, -1), (_SPANNING, 0), (_SPANNING, 1)],
    [(_ENDING, -1), (_SPANNING, -1), (_SPANNING, 0)],
    [(_STARTING, 1), (_SPANNING, 1), (_SPANNING, 0)],
)
# fmt: on
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing.
# `(4, templates, 2)`. A shorter template repeats its last value.
_SLOTS = np.array([[slots[min(n, len(slots) - 1)] for slots in _TEMPLATES] for n in range(4)])

# Beyond Unicode's grapheme cluster: Thai and Lao vowels that are written before or after their
# consonant, Burmese vowel signs, and consonants that are stacked under another.
_CLUSTER = r"[เ-ไເ-ໄ](?=\p{L})\X|\X"
_CLUSTER_TAIL = r"(?:\p{M}|[ะาำๅະາຳ]|(?<=[\u1039\u17d2\u1a60\ua9c0\u1b44])\p{L})*"

Words = Sequence[str]
"""A sentence as its tokens, with each space as a token of its own."""


class Segmenter:
    """Cuts text at the word ends that lie beside a letter of an unspaced script.

    Attributes:
        scripts: a key of `UNSPACED_LETTERS`.
        words: the treebank's words.
        keys: `(features,)`, the features' hashes in rising order. The first is 0 and is unused.
        weights: `(features, 8)`, as `cut_chain` takes them.
    """

    def __init__(
        self,
        scripts: str,
        words: Iterable[str] = (),
        keys: np.ndarray | None = None,
        weights: np.ndarray | None = None,
    ) -> None:
        self.scripts, self.words = scripts, sorted(words)
        self.keys = np.zeros(1, np.uint32) if keys is None else keys
        self.weights = np.zeros((1, 2 * STATES), np.float32) if weights is None else weights
        letters = UNSPACED_LETTERS[scripts]
        self._own_letter = regex.compile(f"[{letters}]")
        foreign_word = rf"(?:(?![{letters}])\p{{L}}\p{{M}}*)+"
        self._unit = regex.compile(
            rf" |(?:\d+(?:[.,]\d+)*|{foreign_word}|{_CLUSTER}){_CLUSTER_TAIL}"
        )
        self._codes = Memo(self._code)
        self._known = self._hashed(self.words)

    def get_config(self) -> dict[str, Any]:
        # The steps between sorted keys are small numbers, which compress better.
        steps = np.diff(self.keys, prepend=np.uint32(0)).astype("<u4")
        weights = np.rint(self.weights * _SCALE).clip(-127, 127).astype(np.int8)
        arrays = {"keys": _packed(steps), "weights": _packed(weights)}
        return {"scripts": self.scripts, "words": " ".join(self.words), **arrays}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        keys = _unpacked(config["keys"], "<u4").cumsum(dtype=np.uint32)
        weights = _unpacked(config["weights"], "i1").reshape(len(keys), 2 * STATES)
        words = config["words"].split()
        return cls(config["scripts"], words, keys, weights.astype(np.float32) / _SCALE)

    def gaps(self, text: str) -> list[int]:
        """Finds the positions at which a word ends, other than those beside a space."""
        if not self._own_letter.search(text):
            return []
        units = self._unit.findall(text)
        codes = self._encoded(units)
        cuts = best_cuts(_rows(self.keys, _features(codes, self._known)), self.weights)
        is_own, is_space = codes[2].astype(bool), codes[0] == self._codes[" "][0]
        wanted = cuts[1:-1] & (is_own[:-1] | is_own[1:]) & ~is_space[:-1] & ~is_space[1:]
        return np.cumsum(list(map(len, units)))[:-1][wanted].tolist()

    def updated(self, sentences: Sequence[Words]) -> Self:
        """Gives a new segmenter that starts from this one's weights and learns these sentences."""
        features, answers = [], []
        for fold in range(_FOLDS):
            # New text has unknown words, so in training a sentence knows only the words of the
            # other folds.
            others = (words for n, words in enumerate(sentences) if n % _FOLDS != fold)
            known = np.union1d(self._known, self._hashed(set(chain.from_iterable(others))))
            for words in sentences[fold::_FOLDS]:
                units = self._unit.findall("".join(words))
                ends = set(accumulate(map(len, words), initial=0))
                features.append(_features(self._encoded(units), known))
                answers.append(
                    np.array([e in ends for e in accumulate(map(len, units), initial=0)])
                )
        keys = np.unique(np.concatenate([self.keys, *(each.ravel() for each in features)]))
        weights = np.zeros((len(keys), 2 * STATES), np.float32)
        squares = np.ones_like(weights)
        earlier = keys.searchsorted(self.keys)
        weights[earlier], squares[earlier] = self.weights, _EARLIER_SQUARES
        _train(features, answers, keys, weights, squares, _EPOCHS)

        sizes = np.abs(weights).max(axis=1)
        largest = np.argsort(-sizes, kind="stable")[:_MAX_FEATURES]
        is_wanted = (sizes[largest] >= _SMALLEST_WEIGHT) | np.isin(largest, earlier)
        kept = np.union1d([0], largest[is_wanted])
        keys, weights, squares = keys[kept], weights[kept], squares[kept]
        _train(features, answers, keys, weights, squares, _EPOCHS_AFTER_PRUNING)
        new_words = filter(self._own_letter.search, chain.from_iterable(sentences))
        return type(self)(self.scripts, {*self.words, *new_words}, keys, weights)

    def _code(self, unit: str) -> tuple[int, int, bool]:
        """Gives the hashes of a unit and its class, and whether its script is written unspaced."""
        first, is_own = unit[0], bool(self._own_letter.match(unit))
        if first.isdecimal() or (first.isalpha() and not is_own):
            name = kind = "digits" if first.isdecimal() else "foreign"
        else:
            name = lower(straighten(unit))
            script = unicodedata.name(first, "CJK").partition(" ")[0] if is_own else "mark"
            kind = "space" if unit == " " else "numeral" if first.isnumeric() else script
        return zlib.crc32(name.encode(errors="replace")), zlib.crc32(kind.encode()), is_own

    def _encoded(self, units: Sequence[str]) -> np.ndarray:
        """Gives the `_code` of each unit, as `(3, units)`."""
        return np.array(list(map(self._codes.__getitem__, units)), np.uint64).T

    def _hashed(self, words: Iterable[str]) -> np.ndarray:
        """Hashes these words as `_features` does, and gives the hashes sorted, with a 0 first."""
        hashes = {0}
        for word in filter(self._own_letter.search, words):
            value = 0
            for unit in self._unit.findall(word):
                value = (value * int(_GOLDEN) + self._codes[unit][0]) % 2**64
            hashes.add(value)
        return np.array(sorted(hashes), np.uint64)


def _features(codes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Gives the hashes of each gap's features, as `(units+1, templates)`."""
    units = codes.shape[1]
    values = np.zeros((6, units + 2 * _MARGIN), np.uint64)
    values[_UNIT], values[_CLASS] = zlib.crc32(b" "), zlib.crc32(b"space")
    values[[_UNIT, _CLASS], _MARGIN:-_MARGIN] = codes[:2]
    names = values[_UNIT]
    values[_REPEATS, 2:] = (names[2:] == names[1:-1]) + 2 * (names[2:] == names[:-2])
    words = codes[0]
    for length in range(1, min(_LONGEST_WORD, units) + 1):
        starts = _rows(known, words).nonzero()[0] + _MARGIN
        values[_STARTING, starts] = values[_ENDING, starts + length] = length
        values[_SPANNING, starts[:, None] + np.arange(1, length)] = length
        words = words[:-1] * _GOLDEN + codes[0, length:]
    gaps = np.arange(units + 1)[:, None] + _MARGIN
    hashes = np.arange(1, len(_TEMPLATES) + 1, dtype=np.uint64) * _GOLDEN
    for slot in _SLOTS:
        hashes = (hashes ^ values[slot[:, 0], gaps + slot[:, 1]]) * _GOLDEN
    return (hashes >> np.uint64(32)).astype(np.uint32)


def _rows(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Finds each wanted value's index in the sorted keys, which start with 0. Gives 0 if absent."""
    rows = keys.searchsorted(wanted, side="right") - 1
    return np.where(keys[rows] == wanted, rows, 0).astype(np.int32, order="C")


def _train(
    features: Sequence[np.ndarray],
    answers: Sequence[np.ndarray],
    keys: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    epochs: int,
) -> None:
    rows = [_rows(keys, sentence) for sentence in features]
    random = np.random.default_rng(0)
    for _ in range(epochs):
        for index in random.permutation(len(rows)):
            learn(rows[index], answers[index], weights, squares, _RATE)


def _packed(array: np.ndarray) -> str:
    return base64.b64encode(zlib.compress(array.tobytes())).decode()


def _unpacked(text: str, dtype: str) -> np.ndarray:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), dtype)
