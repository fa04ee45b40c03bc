"""Finding clitics, the small words that are written joined to a neighbour, as l', 's or ו are."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable

from ..corpus import MAX_WORDS, normalise
from ..corpus.spelling import lower
from .text import Text, starts_of

# A piece at an apostrophe is a clitic if this many of the words that have it, and this share of
# them, also occur without it.
_LEAST_HOSTS, _LEAST_SEPARABLE = 4, 0.5
_LONGEST_ENCLITIC = 3
# With no apostrophe, a clitic differs from an affix in joining any kind of word. If one letter
# is found before half of the commonest words, those found before an eighth of them count too.
_COMMON_WORDS, _SURELY_JOINED, _LIKELY_JOINED = 300, 1 / 2, 1 / 8
_SHORTEST_HOST = 2
# A word that is itself found after this many different clitics is a stem.
_STEM_CLITICS = 3


def split_clitics(text: Text) -> Text:
    """Splits clitics off in every other verse, so that a parser learns to take words both ways."""
    split = functools.cache(Clitics(text.words).split)
    pieces: list[list[str]] = []
    for number, words in enumerate(text.verses().values()):
        parts = list(map(split, words)) if number % 2 else []
        pieces += parts if 0 < sum(map(len, parts)) <= MAX_WORDS else [[word] for word in words]
    moved = starts_of(map(len, pieces))
    words = list(itertools.chain.from_iterable(pieces))
    return Text(text.keys, words, moved[text.verse_starts], moved[text.sentence_starts])


class Clitics:
    """Learns from a text's words alone which of them are several words written as one."""

    def __init__(self, words: Iterable[str]) -> None:
        self._counts: Counter[str] = Counter()
        spellings = Counter(map(normalise, words))
        for word, count in spellings.items():
            self._counts[lower(word)] += count
        # Names are left out, because Turkish sets them off from their case endings by an
        # apostrophe.
        marked = [word for word in spellings if "'" in word[1:-1] and word == lower(word)]
        starts = [(a + "'", b) for a, _, b in (word.partition("'") for word in marked)]
        ends = [("'" + b, a) for a, _, b in (word.rpartition("'") for word in marked)]
        ends = [(piece, host) for piece, host in ends if len(piece) <= _LONGEST_ENCLITIC]
        self.proclitics, self.enclitics = self._separable(starts), self._separable(ends)
        self.letters = self._unselective_letters()

    def split(self, word: str) -> list[str]:
        """Splits a word into its clitics and its host. Joined again, the pieces spell the word."""
        folded = lower(normalise(word))
        if len(folded) != len(word):
            return [word]
        first, last = folded.find("'") + 1, folded.rfind("'")
        if folded[:first] in self.proclitics and first < len(word):
            return [word[:first], *self.split(word[first:])]
        if last > 0 and folded[last:] in self.enclitics:
            return [*self.split(word[:last]), word[last:]]
        if folded[0] in self.letters and self._is_joined(folded):
            return [word[0], *self.split(word[1:])]
        return [word]

    def _separable(self, cuts: list[tuple[str, str]]) -> set[str]:
        seen = Counter(piece for piece, _ in cuts)
        hosts = Counter(piece for piece, host in cuts if host in self._counts)
        return {p for p, n in hosts.items() if n >= max(_LEAST_HOSTS, _LEAST_SEPARABLE * seen[p])}

    def _unselective_letters(self) -> set[str]:
        common = [word for word, _ in self._counts.most_common() if len(word) > _SHORTEST_HOST]
        hosts = set(common[:_COMMON_WORDS])
        joined = Counter(word[0] for word in self._counts if word[1:] in hosts)
        if max(joined.values(), default=0) < _SURELY_JOINED * _COMMON_WORDS:
            return set()
        return {first for first, n in joined.items() if n >= _LIKELY_JOINED * _COMMON_WORDS}

    def _is_joined(self, word: str) -> bool:
        """Tells whether a word's first letter is a clitic.

        It is if the word is not itself a stem, and its rest is common enough alone or after other
        clitics.
        """
        if sum(start + word in self._counts for start in self.letters) >= _STEM_CLITICS:
            return False
        rest = word[1:]
        elsewhere = sum(self._counts[start + rest] for start in {"", *self.letters} - {word[0]})
        return len(rest) >= _SHORTEST_HOST and 10 * elsewhere >= self._counts[word]
