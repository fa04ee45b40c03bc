"""Choosing the sentences of a Bible that are most like the text that a parser will be given.

Scripture has many pronouns and verbs and short noun phrases. News and stories have more nouns.
"""

import math
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from ..corpus import TAGS
from ..corpus.example import Example
from ..corpus.sentence import first_words
from .recipe import Selection

T = TypeVar("T")

# The log of a tag's share in seven source treebanks over its share in their Bibles, capped.
# fmt: off
_PROSE_OVER_BIBLE = {
    "ADJ": 0.6, "NUM": 0.6, "PROPN": 0.4, "NOUN": 0.3, "ADP": 0.2, "DET": 0.1, "PUNCT": -0.1,
    "ADV": -0.2, "AUX": -0.2, "VERB": -0.3, "SCONJ": -0.4, "CCONJ": -0.6, "PRON": -0.9,
}
# fmt: on
# These three were chosen on dev files.
_TAG_BONUS = 0.7 * np.array([_PROSE_OVER_BIBLE.get(tag, 0.0) for tag in TAGS])
_LENGTH_BONUS, _LONG_ENOUGH = 0.03, 25


def selected(
    examples: Iterable[Example], selection: Selection, seed: int, sample: int | None = None
) -> Sequence[Example]:
    """Picks the examples to learn from, whatever their input order. `sample` sets their number."""
    ranked = sorted(examples, key=lambda e: (-usefulness(e, selection.prose), e.key, *e.words))
    if selection.random_sentences:
        return drawn(ranked, sample or selection.random_sentences, seed)
    return ranked[:sample] if sample else first_words(ranked, selection.words)


def usefulness(example: Example, prose: float = 1.0) -> float:
    """Scores a sentence by the sources' agreement, its length, and how prose-like its tags are."""
    tag_bonus = (example.votes["tags"] @ _TAG_BONUS).mean()
    length_bonus = _LENGTH_BONUS * math.log(min(len(example), _LONG_ENOUGH))
    return float(example.coverage + prose * (tag_bonus + length_bonus))


def drawn(items: Sequence[T], count: int | None, seed: int) -> Sequence[T]:
    """Draws `count` items at random, or gives all if there are no more or `count` is None."""
    if count is None or count >= len(items):
        return items
    return random.Random(seed).sample(items, count)
