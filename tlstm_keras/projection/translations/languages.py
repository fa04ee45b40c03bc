"""Tells which language some translations are in, by their commonest words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set

from .spelling import word_key

# Words end at spaces, digits and common punctuation. The class \w would end them at Hindi's vowels.
_WORD = re.compile(r"[^\s\d!-/:-@\[-`{-¿\u2010-\u2027।،؛؟]+")
_FREQUENT_WORDS = 200
# In twelve languages, 12 to 20 of a text's 20 commonest words were among the frequent words of a
# Bible in the same language. For ten languages with no such Bible, no Bible had more than 5.
_COMMONEST = 20
_LEAST_KNOWN = 0.55
# More translations than these would tell nothing new.
_SAMPLE = 1000


def frequent_words(texts: Iterable[str]) -> set[str]:
    """Returns the commonest words of some running text, as `detect_language` takes them."""
    return {word for word, _ in _count(texts).most_common(_FREQUENT_WORDS)}


def detect_language(translations: Sequence[str], candidates: Mapping[str, Set[str]]) -> str | None:
    """Returns the language of the translations, or None if it is none of the candidates.

    Args:
        candidates: a few hundred frequent words of each language, in lower case.
    """
    counts = _count(translations[:: len(translations) // _SAMPLE + 1])
    if not counts or not candidates:
        return None
    covered = {
        code: sum(count for word, count in counts.items() if word in words)
        for code, words in sorted(candidates.items())
    }
    best = max(covered, key=covered.__getitem__)
    # Distinct words are counted, not running words. The share of running words that match is as low
    # for Finnish as it is by chance for Irish.
    commonest = [word for word, _ in counts.most_common(_COMMONEST)]
    known = sum(word in candidates[best] for word in commonest)
    return best if known >= _LEAST_KNOWN * len(commonest) else None


def _count(texts: Iterable[str]) -> Counter[str]:
    return Counter(word_key(word) for text in texts for word in _WORD.findall(text))
