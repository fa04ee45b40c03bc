"""A tokenised translation, laid out so that a word is one position in the whole text."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from ..corpus import MAX_WORDS, Tokenizer
from ..support.errors import InputError


def starts_of(lengths: Iterable[int]) -> np.ndarray:
    """Gives the start of each of n consecutive runs, and the end of the last one: `(n+1,)`."""
    return np.concatenate([[0], np.cumsum(np.fromiter(lengths, np.int64))])


def run_of_each(starts: np.ndarray) -> np.ndarray:
    """Gives, for each position, the index of the run that holds it."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


@dataclass(frozen=True, eq=False)
class Text:
    """Verses, cut into sentences and words.

    Attributes:
        verse_starts: `(verses+1,)`. Verse v is `words[verse_starts[v]:verse_starts[v+1]]`.
        sentence_starts: `(sentences+1,)`, likewise. No sentence crosses a verse boundary.
    """

    keys: Sequence[str]
    words: Sequence[str]
    verse_starts: np.ndarray
    sentence_starts: np.ndarray

    @classmethod
    def tokenize(
        cls, verses: Mapping[str, str], tokenizer: Tokenizer | None = None, name: str = "<text>"
    ) -> Self:
        tokenizer = tokenizer or Tokenizer()
        words: list[str] = []
        verse_starts, sentence_starts = [0], [0]
        for key, verse in verses.items():
            for sentence in tokenizer.split(verse, origin=f"{name}:{key}"):
                words += map(sys.intern, sentence.words)
                sentence_starts.append(len(words))
            if (length := len(words) - verse_starts[-1]) > MAX_WORDS:
                raise InputError(
                    f"{name}:{key}: a verse or line may have {MAX_WORDS} words, and this one has "
                    f"{length}; put one verse or sentence on each line"
                )
            verse_starts.append(len(words))
        return cls(list(verses), words, np.array(verse_starts), np.array(sentence_starts))

    def verses(self) -> dict[str, Sequence[str]]:
        """Gives the words of each verse, by its key."""
        spans = pairwise(self.verse_starts.tolist())
        return {key: self.words[start:end] for key, (start, end) in zip(self.keys, spans)}

    def to_json(self) -> str:
        starts = self.verse_starts.tolist(), self.sentence_starts.tolist()
        return json.dumps([self.keys, self.words, *starts])

    @classmethod
    def from_json(cls, encoded: str | bytes) -> Self:
        keys, words, verse_starts, sentence_starts = json.loads(encoded)
        words = list(map(sys.intern, words))
        return cls(keys, words, np.array(verse_starts), np.array(sentence_starts))

    def section(self, first: int, last: int) -> "Text":
        """Gives the text of the verses with indices from `first` to `last - 1`."""
        verse_starts = self.verse_starts[first : last + 1]
        start, end = verse_starts[0], verse_starts[-1]
        inside = (start <= self.sentence_starts) & (self.sentence_starts <= end)
        return Text(
            self.keys[first:last],
            self.words[start:end],
            verse_starts - start,
            self.sentence_starts[inside] - start,
        )


class Side(NamedTuple):
    """One language's half of a bitext: pair p has `positions[starts[p]:starts[p+1]]` of `text`."""

    text: Text
    positions: np.ndarray
    starts: np.ndarray

    @classmethod
    def gather(cls, text: Text, groups: Sequence[Sequence[str]]) -> Self:
        """Joins each group of verses into one half of a pair."""
        index = {key: number for number, key in enumerate(text.keys)}
        verses = np.array([index[key] for group in groups for key in group], np.int64)
        starts = starts_of(np.diff(text.verse_starts)[verses])
        shift = np.repeat(text.verse_starts[verses] - starts[:-1], np.diff(starts))
        return cls(text, np.arange(starts[-1]) + shift, starts[starts_of(map(len, groups))])

    def words(self) -> list[str]:
        return [self.text.words[position] for position in self.positions.tolist()]

    def sentences(self) -> list[list[str]]:
        words = self.words()
        return [words[start:end] for start, end in pairwise(self.starts.tolist())]


class Bitext(NamedTuple):
    """Pairs of passages, with the confidence `(pairs,)` that each is a translation."""

    target: Side
    source: Side
    confidence: np.ndarray
