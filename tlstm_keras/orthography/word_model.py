"""How likely a string of letters is as a word of the Bible's spelling."""

import functools
import math
import unicodedata
from collections import Counter
from collections.abc import Mapping

from ..corpus.spelling import lower
from .alphabet import without_marks
from .rules import END, START

HISTORY = 3
"""A letter is predicted from this many before it."""

# About half of the different words in a text are not in the Bible, even if it is spelt alike.
_NEW_WORD_SHARE = 0.5
_CACHED_GRAMS = 1 << 18


def folded(word: str) -> str:
    """Returns a word as rules see it: in lower case, with its accents apart from their letters."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFD", lower(word))


class WordModel:
    """A Bible's words, with a Witten-Bell model of their letters for words that it lacks.

    Attributes:
        counts: how often the Bible has each folded word.
    """

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = counts
        self._total = sum(counts.values())
        self.letter_cost = functools.lru_cache(_CACHED_GRAMS)(self._new_letter_cost)

    def word_cost(self, word: str, cost_of_letters: float) -> float:
        """Returns minus the log of a word's probability, given the sum of its `letter_cost`s."""
        as_new = cost_of_letters - math.log(_NEW_WORD_SHARE)
        if word not in self.counts:
            return as_new
        return -math.log(
            (1 - _NEW_WORD_SHARE) * self.counts[word] / self._total + math.exp(-as_new)
        )

    def with_other_marks(self, word: str) -> str | None:
        """Returns the commonest word of the Bible that differs from this one only in its marks."""
        return self._by_bare_letters.get(without_marks(word))

    @functools.cached_property
    def _by_bare_letters(self) -> dict[str, str]:
        rarest_first = sorted(self.counts, key=lambda word: (self.counts[word], word))
        return {without_marks(word): word for word in rarest_first}

    def _new_letter_cost(self, gram: str) -> float:
        """Returns minus the log of the probability of the last letter, after those before it."""
        grams, continuations, kinds = self._statistics
        probability = 1 / (kinds[""] + 1)
        for start in reversed(range(len(gram))):
            history = gram[start:-1]
            if history not in kinds:
                break
            weight = kinds[history]
            probability = (grams[gram[start:]] + weight * probability) / (
                continuations[history] + weight
            )
        return -math.log(probability)

    @functools.cached_property
    def _statistics(self) -> tuple[Counter[str], Counter[str], Counter[str]]:
        """Counts each letter sequence, and the letters and distinct letters after each history."""
        longest = Counter(
            padded[start : start + HISTORY + 1]
            for padded in (START * HISTORY + word + END for word in self.counts)
            for start in range(len(padded) - HISTORY)
        )
        grams: Counter[str] = Counter()
        for gram, count in longest.items():
            for start in range(len(gram)):
                grams[gram[start:]] += count
        continuations: Counter[str] = Counter()
        for gram, count in grams.items():
            continuations[gram[:-1]] += count
        return grams, continuations, Counter(gram[:-1] for gram in grams)
