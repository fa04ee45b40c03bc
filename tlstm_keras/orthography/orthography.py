"""What a model knows of spelling, which is stored with it and applied to every word it reads."""

import functools
import json
from collections import Counter
from collections.abc import Iterable
from typing import Any, Self

from .. import shipped
from ..corpus.spelling import normalise
from ..support.formats import Format
from .alphabet import Alphabet
from .punctuation import Punctuation, is_mark

FORMAT = Format("record of a model's spelling")
SHIPPED_FILE = shipped.FOLDER / "orthographies.json"
# As many types as a million words of most languages have, in about 20 MB.
_CACHED_WORDS = 1 << 17


class Orthography:
    """Turns a word as it is written into the form under which a model knows it.

    `Orthography()` knows nothing, and only normalises. An orthography never changes once made.

    >>> spanish = Orthography.learn('Él dijo " ven aquí " .'.split())
    >>> [spanish.known_form(word) for word in ["«", "vèn", "aquí", "！"]]
    ['"', 'ven', 'aquí', '.']
    """

    def __init__(
        self, alphabet: Alphabet | None = None, punctuation: Punctuation | None = None
    ) -> None:
        self._alphabet = alphabet
        self._punctuation = punctuation
        self._cached_form = functools.lru_cache(_CACHED_WORDS)(self._new_form)

    @classmethod
    def learn(cls, words: Iterable[str]) -> Self:
        """Learns the letters and punctuation of the running words that a model trains on."""
        counts = _normalised_counts(words)
        return cls(Alphabet.learn(counts), Punctuation.learn(counts)) if counts else cls()

    def updated(self, words: Iterable[str]) -> "Orthography":
        """Returns the orthography of the model after it has trained on these words too.

        One that knows nothing stays so: the new words do not say what else its model has seen.
        """
        if self._alphabet is None or self._punctuation is None:
            return self
        counts = _normalised_counts(words)
        marks = self._punctuation.marks + Punctuation.learn(counts).marks
        return Orthography(self._alphabet.joined(Alphabet.learn(counts)), Punctuation(marks))

    def known_form(self, word: str) -> str:
        """Returns the form to show the model. It is empty only if the word is."""
        return self._cached_form(word)

    def _new_form(self, word: str) -> str:
        normal = normalise(word)
        if self._alphabet is None or self._punctuation is None:
            return normal
        if is_mark(normal):
            return self._punctuation.nearest(word) or normal
        return self._alphabet.plain(normal) or normal

    def get_config(self) -> dict[str, Any]:
        """Returns all that `from_config` needs, as JSON values."""
        config: dict[str, Any] = {"version": FORMAT.version}
        if self._alphabet is not None and self._punctuation is not None:
            config["alphabet"] = self._alphabet.get_config()
            config["punctuation"] = self._punctuation.marks
        return config

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Rebuilds an orthography from what `get_config` gave, in this or an earlier release."""
        config = FORMAT.migrated(config, config.get("version"))
        if "alphabet" not in config:
            return cls()
        return cls(Alphabet(**config["alphabet"]), Punctuation(config["punctuation"]))

    def __reduce__(self) -> tuple[Any, tuple[dict[str, Any]]]:
        return self.from_config, (self.get_config(),)  # A copy starts with an empty cache.


@functools.cache
def shipped_orthography(code: str) -> Orthography:
    """Returns the orthography of the shipped parser with that language code."""
    return Orthography.from_config(json.loads(SHIPPED_FILE.read_text(encoding="utf-8"))[code])


def _normalised_counts(words: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in Counter(words).items():
        counts[normalise(word)] += count
    return counts
