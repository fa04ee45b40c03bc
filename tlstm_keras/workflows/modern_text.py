"""Making what a parser learns from a Bible more like the text that it will be given.

Scripture has many pronouns and verbs, short noun phrases and a small vocabulary. News and stories
have more nouns, and many that the Bible lacks.
"""

import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..corpus import TAGS

Example = dict[str, Any]

# The log of a tag's share in seven source treebanks over its share in their Bibles, capped.
_MODERN = {
    **{"ADJ": 0.6, "NUM": 0.6, "PROPN": 0.4, "NOUN": 0.3, "ADP": 0.2, "DET": 0.1, "PUNCT": -0.1},
    **{"ADV": -0.2, "AUX": -0.2, "VERB": -0.3, "SCONJ": -0.4, "CCONJ": -0.6, "PRON": -0.9},
}
_MODERNITY = 0.7 * np.array([_MODERN.get(tag, 0.0) for tag in TAGS])
_LENGTH_BONUS, _LONG_ENOUGH = 0.03, 25
_NOMINAL = np.isin(TAGS, ["ADJ", "NOUN", "PROPN"])
_LEAST_VOTE, _DISGUISED_SHARE = 0.3, 0.25


def worth(example: Example) -> float:
    """High if the sources agree on the sentence, and if it is long and has the tags of prose."""
    length = min(len(example["tokens"]), _LONG_ENOUGH)
    modernity = (example["tag_votes"] @ _MODERNITY).mean()
    return float(example["coverage"] + modernity + _LENGTH_BONUS * math.log(length))


def with_unknown_words(examples: Sequence[Example], seed: int) -> list[Example]:
    """Gives some nouns, names and adjectives a made-up stem. Their endings and capitals stay."""
    generator = random.Random(seed)
    vocabulary = {token.decode().lower() for example in examples for token in example["tokens"]}
    stems = sorted(word for word in vocabulary if len(word) > 3 and word[0].isalpha())

    def disguise(token: bytes) -> bytes:
        word = token.decode()
        if not (stems and word[0].isalpha() and generator.random() < _DISGUISED_SHARE):
            return token
        first, second = generator.choices(stems, k=2)
        start = generator.randrange(len(first) - 2)
        new = first[start : start + 4] + second[1:3] + word[-generator.randint(1, 3) :].lower()
        return (new.capitalize() if word[0].isupper() else new).encode()

    def disguised(example: Example) -> Example:
        votes = example["tag_votes"]
        nominal = _NOMINAL[votes.argmax(1)] & (votes.max(1) > _LEAST_VOTE)
        tokens = [disguise(t) if chosen else t for t, chosen in zip(example["tokens"], nominal)]
        return example | {"tokens": tokens}

    return list(map(disguised, examples))
