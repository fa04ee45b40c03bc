"""Signs of what an ELAN tier holds, for tiers whose names do not tell."""

import re
from difflib import SequenceMatcher

from ..categories import Categories
from .eaf import Annotation, Tier

# How many annotations of a tier are looked at to tell what it holds.
_SAMPLE = 50
# Morphemes in their underlying forms share most of a word's letters, and glosses share few.
_SAME_LETTERS = 0.7
_LEIPZIG_LABEL = re.compile(r"\b[123]?[A-Z]{2,5}\b")
# A word tier may hold a few phrases, but under this share.
_SPACED_WORDS = 0.2
# SequenceMatcher takes quadratic time, and the start of a sentence tells enough.
_COMPARED_LETTERS = 100


def has_single_words(tier: Tier) -> bool:
    sample = _sample(tier)
    return sum(" " in annotation.value for annotation in sample) < _SPACED_WORDS * len(sample)


def has_references(tier: Tier) -> bool:
    """Tells whether the values are numbered labels, such as `story.001`."""
    return all(re.fullmatch(r"\S*\d|.* \d{3,}", annotation.value) for annotation in _sample(tier))


def has_categories(tier: Tier, categories: Categories) -> bool:
    """Tells whether most values are parts of speech."""
    sample = _sample(tier)
    return 2 * sum(bool(categories.tags(annotation.value)) for annotation in sample) > len(sample)


def has_leipzig_labels(tier: Tier) -> bool:
    return any(_LEIPZIG_LABEL.search(annotation.value) for annotation in _sample(tier))


def reads_as_prose(tier: Tier) -> bool:
    """Tells whether a tier called a gloss holds free translations, not a gloss for each word."""
    pairs = [(a.value, a.parent.value if a.parent else "") for a in _sample(tier)]
    word_for_word = all(len(own.split()) == len(above.split()) for own, above in pairs)
    return not (word_for_word or has_leipzig_labels(tier) or has_single_words(tier))


def spells(parts: Tier, wholes: Tier) -> bool:
    """Tells whether the values of `parts`, joined together, nearly spell those of `wholes`."""
    ratios = [
        SequenceMatcher(None, _letters(whole.value), _letters("".join(values))).ratio()
        for whole in _sample(wholes)
        if (values := whole.values(parts))
    ]
    return bool(ratios) and sum(ratios) >= _SAME_LETTERS * len(ratios)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())[:_COMPARED_LETTERS]


def _sample(tier: Tier) -> list[Annotation]:
    return tier.filled()[:_SAMPLE]
