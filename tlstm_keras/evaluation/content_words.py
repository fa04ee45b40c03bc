"""The features and words that count in the CoNLL 2018 scores UFeats, CLAS, MLAS and BLEX.

The three lists are those of the task's definition (Zeman et al. 2018).
"""

import functools
from collections import defaultdict

from ..corpus import LABELS
from .alignment import Words

FUNCTION_LABELS = frozenset({"aux", "case", "cc", "clf", "cop", "det", "mark"})
CONTENT_LABELS = frozenset(LABELS) - FUNCTION_LABELS - {"punct"}
# fmt: off
_UNIVERSAL_FEATURES = frozenset({
    "Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender",
    "Mood", "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex",
    "Tense", "VerbForm", "Voice",
})
# fmt: on


@functools.lru_cache(maxsize=10_000)
def universal_features(feats: str) -> tuple[str, ...]:
    """Gives the features of a FEATS value that are scored, in a fixed order."""
    return tuple(sorted(f for f in feats.split("|") if f.partition("=")[0] in _UNIVERSAL_FEATURES))


def content_words(words: Words) -> list[int]:
    """Gives the indices of the words that CLAS, MLAS and BLEX count."""
    return [word for word, label in enumerate(words.labels) if label in CONTENT_LABELS]


def function_words_by_head(words: Words) -> defaultdict[int, list[int]]:
    """Lists, for each word, the function words that depend on it, in order."""
    dependents = defaultdict(list)
    for word, label in enumerate(words.labels):
        if label in FUNCTION_LABELS:
            dependents[words.heads[word]].append(word)
    return dependents
