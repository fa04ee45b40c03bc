"""Showing a parser unknown words, since a Bible's vocabulary is small."""

import random
from collections.abc import Sequence

import numpy as np

from ..corpus import TAGS
from ..corpus.example import Example
from .recipe import Augmentation

_NOMINAL = np.isin(TAGS, ["ADJ", "NOUN", "PROPN"])
# Below this vote for its tag, a word is left as it is. Chosen on dev files.
_LEAST_VOTE = 0.3


def augmented(examples: Sequence[Example], how: Augmentation, seed: int) -> Sequence[Example]:
    """Gives some nouns, names and adjectives a made-up stem. Their endings and capitals stay."""
    vocabulary = {word.lower() for example in examples for word in example.words}
    stems = sorted(word for word in vocabulary if len(word) > 3 and word[0].isalpha())
    if not (how.made_up_stems and stems):
        return examples
    generator = random.Random(seed)

    def disguise(word: str) -> str:
        if not (word[0].isalpha() and generator.random() < how.made_up_stems):
            return word
        # Pieces of two real words look like the language, and are seldom a word of it.
        first, second = generator.choices(stems, k=2)
        start = generator.randrange(len(first) - 2)
        new = first[start : start + 4] + second[1:3] + word[-generator.randint(1, 3) :].lower()
        return new.capitalize() if word[0].isupper() else new

    def disguised(example: Example) -> Example:
        votes = example.votes["tags"]
        nominal = _NOMINAL[votes.argmax(1)] & (votes.max(1) > _LEAST_VOTE)
        words = zip(example.words, nominal)
        return example.with_words([disguise(word) if chosen else word for word, chosen in words])

    return list(map(disguised, examples))
