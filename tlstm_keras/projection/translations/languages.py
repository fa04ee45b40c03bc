"""Tells which language some translations are in, by their commonest words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set

from .spelling import word_key

_WORD = re.compile(r"[^\s\d!-/:-@\[-`{-¿‐-‧।،؛؟]+")
_FREQUENT_WORDS = 200
_LEAST_COVERAGE = 0.25


def frequent_words(texts: Iterable[str]) -> set[str]:
    """Returns the commonest words of some running text, as `detect_language` wants them."""
    return {word for word, _ in _count(texts).most_common(_FREQUENT_WORDS)}


def detect_language(translations: Sequence[str], candidates: Mapping[str, Set[str]]) -> str | None:
    """Returns the language of the translations, or None if it is none of the candidates.

    Args:
        candidates: each language's `frequent_words`.
    """
    counts = _count(translations)
    coverage = {code: sum(counts[word] for word in words) for code, words in candidates.items()}
    best = max(sorted(coverage), key=coverage.__getitem__, default=None)
    return best if best and coverage[best] > _LEAST_COVERAGE * counts.total() else None


def _count(texts: Iterable[str]) -> Counter[str]:
    return Counter(word_key(word) for text in texts for word in _WORD.findall(text))
