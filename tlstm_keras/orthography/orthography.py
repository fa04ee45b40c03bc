"""What a model knows of spelling, which is stored with it and applied to every word it reads."""

import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Self

from ..corpus.spelling import lower, normalise
from ..corpus.splitting.lexicon import TreebankLexicon
from ..support.formats import Format
from .alphabet import Alphabet
from .learning import has_letters, learn_respelling
from .punctuation import Punctuation, is_mark
from .respelling import Respelling
from .rules import Rule

FORMAT = Format("record of a model's spelling")
# As many types as a million words of most languages have, in about 20 MB.
_CACHED_WORDS = 1 << 17
# Half the size of the smallest treebank that a shipped parser learnt its language from.
_WORDS_TO_RELEARN = 10_000
# The shipped parser with the fewest frequent words has 966.
_WORDS_TO_GUESS = 500


class Orthography:
    """Turns a word as it is written into the form under which a model knows it.

    `Orthography()` knows nothing, and only normalises. An orthography never changes once made.

    >>> spanish = Orthography.learn('Él dijo " ven aquí " .'.split())
    >>> [spanish.known_form(word) for word in ["«", "vèn", "aquí", "！"]]
    ['"', 'ven', 'aquí', '.']
    """

    def __init__(
        self,
        alphabet: Alphabet | None = None,
        punctuation: Punctuation | None = None,
        respelling: Respelling | None = None,
    ) -> None:
        self._alphabet = alphabet
        self._punctuation = punctuation
        self._respelling = respelling
        self._cached_form = functools.lru_cache(_CACHED_WORDS)(self._new_form)

    @classmethod
    def learn(cls, words: Iterable[str]) -> Self:
        """Learns the letters and punctuation of the running words that a model trains on."""
        counts = _normalised_counts(words)
        return cls(Alphabet.learn(counts), Punctuation.learn(counts)) if counts else cls()

    @classmethod
    def guessed(cls, tokenizer_config: dict[str, Any]) -> Self:
        """Works out the orthography of a model that has none from its tokeniser's frequent words.

        If those are too few to show the whole alphabet, the result knows nothing.
        """
        lexicon = TreebankLexicon.from_config(tokenizer_config.get("vocabulary", {}))
        # Their counts are not stored, and a short mark is more usual than a long one.
        words = sorted([*lexicon.kinds, *lexicon.punctuation], key=len)
        return cls.learn(words) if len(words) >= _WORDS_TO_GUESS else cls()

    def updated(self, words: Iterable[str]) -> "Orthography":
        """Returns the orthography for training the model further on these words.

        Their new letters and marks count as known only if there are enough words to learn them
        from. Otherwise a few trees with tone marks would turn all the words that the model knew
        into unknown ones. An empty orthography stays empty, since these words do not show what else
        its model has seen.
        """
        counts = _normalised_counts(words)
        if self._alphabet is None or self._punctuation is None or self._respelling is not None:
            return self
        if counts.total() < _WORDS_TO_RELEARN:
            return self
        marks = self._punctuation.marks + Punctuation.learn(counts).marks
        return Orthography(self._alphabet.joined(Alphabet.learn(counts)), Punctuation(marks))

    def with_respelling(
        self,
        text_words: Iterable[str],
        bible_words: Iterable[str],
        given_rules: Sequence[Rule] = (),
    ) -> "Orthography":
        """Returns an orthography that also turns the texts' spelling into the Bible's.

        A word that the Bible has is not respelt. If there is a respelling already, the model
        depends on it, so it stays and only the given rules are added.

        Args:
            text_words, bible_words: running words, punctuation included.
            given_rules: the user's own, as `read_rules` gives them. They override learnt ones.
        """
        if self._respelling is not None:
            respelling = self._respelling.with_given(given_rules)
            return Orthography(self._alphabet, self._punctuation, respelling)
        bible = _normalised_counts(bible_words)
        alphabet = self._alphabet or Alphabet.learn(bible)
        punctuation = self._punctuation or Punctuation.learn(bible)
        text = _normalised_counts(text_words)
        respelling = learn_respelling(text, bible, alphabet, punctuation, given_rules)
        return Orthography(alphabet, punctuation, respelling if respelling.rules else None)

    @property
    def rules(self) -> list[Rule]:
        """The rules of respelling, the user's first. `str` shows each as `k → c`."""
        return self._respelling.rules if self._respelling else []

    def known_form(self, word: str) -> str:
        """Returns the form to show the model. It is empty only if the word is."""
        return self._cached_form(word)

    def known_forms(self, words: Iterable[str]) -> list[str]:
        """Returns the `known_form` of each word."""
        return list(map(self._cached_form, words))

    def known_share(self, words: Iterable[str], bible_words: Iterable[str]) -> float:
        """Returns the share of running words whose known form the Bible has, whatever their case.

        Punctuation and numbers do not count. With no other words, the share is 0.
        """
        known = {lower(self.known_form(word)) for word in set(bible_words)}
        counts = Counter(words)
        counted = [word for word in counts if has_letters(word)]
        total = sum(counts[word] for word in counted)
        found = sum(counts[word] for word in counted if lower(self.known_form(word)) in known)
        return found / total if total else 0.0

    def _new_form(self, word: str) -> str:
        normal = normalise(word)
        if self._alphabet is None or self._punctuation is None:
            return normal
        if self._respelling is not None and (respelt := self._respelling.respelt(normal)):
            word = normal = respelt
        if is_mark(normal):
            return self._punctuation.nearest(word) or normal
        return self._alphabet.plain(normal) or normal

    def get_config(self) -> dict[str, Any]:
        """Returns all that `from_config` needs, as JSON values."""
        config: dict[str, Any] = {"version": FORMAT.version}
        if self._alphabet is not None and self._punctuation is not None:
            config["alphabet"] = self._alphabet.get_config()
            config["punctuation"] = list(self._punctuation.marks)
        if self._respelling is not None:
            config["respelling"] = self._respelling.get_config()
        return config

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Rebuilds an orthography from what `get_config` gave, in this or an earlier release."""
        config = FORMAT.migrated(config, config.get("version"))
        if "alphabet" not in config:
            return cls()
        alphabet, respelling = Alphabet(**config["alphabet"]), None
        if "respelling" in config:
            respelling = Respelling.from_config(config["respelling"], alphabet)
        return cls(alphabet, Punctuation(config["punctuation"]), respelling)

    def __reduce__(self) -> tuple[Any, tuple[dict[str, Any]]]:
        return self.from_config, (self.get_config(),)  # A copy starts with an empty cache.


def _normalised_counts(words: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in Counter(words).items():
        counts[normalise(word)] += count
    return counts
