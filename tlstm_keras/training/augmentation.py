"""Changing a Bible's sentences to be as unfamiliar as the texts that a parser will be given.

Those have many words that the Bible lacks, are often spelt otherwise, and may lack punctuation.
"""

import random
from collections.abc import Sequence

import numpy as np

from ..corpus import TAGS
from ..corpus.example import Example
from ..orthography.punctuation import is_mark
from .recipe import Augmentation

# How likely a word with each tag is to be unknown, compared with a noun. These and the next two
# were chosen on the tuning trees of the field set.
_OPENNESS = np.array([{"ADJ": 1, "NOUN": 1, "PROPN": 1, "VERB": 0.6}.get(tag, 0) for tag in TAGS])
# Below this vote for its tag, a word keeps its stem.
_LEAST_VOTE = 0.3
_SHORTEST_MISSPELT = 3


def augmented(examples: Sequence[Example], how: Augmentation, seed: int) -> Sequence[Example]:
    """Gives some words a made-up stem or a wrong letter, and drops some sentences' punctuation."""
    vocabulary = {word.lower() for example in examples for word in example.words}
    stems = sorted(word for word in vocabulary if len(word) > 3 and word[0].isalpha())
    if how == Augmentation() or not stems:
        return examples
    generator = random.Random(seed)

    def changed_word(word: str, openness: float) -> str:
        if not word[0].isalpha():
            return word
        if generator.random() < how.made_up_stems * openness:
            return _with_new_stem(word, stems, generator)
        if len(word) >= _SHORTEST_MISSPELT and generator.random() < how.misspelt:
            return _misspelt(word, generator.choice(generator.choice(stems)), generator)
        return word

    def changed(example: Example) -> Example:
        if generator.random() < how.unpunctuated and example.sentence.tags is None:
            example = _unpunctuated(example, keeps_last=generator.random() < 0.5)
        votes = example.votes["tags"]
        openness = _OPENNESS[votes.argmax(1)] * (votes.max(1) > _LEAST_VOTE)
        return example.with_words(list(map(changed_word, example.words, openness.tolist())))

    return list(map(changed, examples))


def _with_new_stem(word: str, stems: Sequence[str], generator: random.Random) -> str:
    """Makes up a stem, and keeps the ending, the capital and half of the time the beginning."""
    # Pieces of two real words look like the language, and are seldom a word of it.
    first, second = generator.choices(stems, k=2)
    start = generator.randrange(len(first) - 2)
    if generator.random() < 0.5:
        beginning = word[: generator.randint(1, max(2, len(word) // 3))] + first[start : start + 2]
    else:
        beginning = first[start : start + 4]
    ending = word[-generator.randint(1, max(3, len(word) // 2)) :]
    new = (beginning + second[1:3] + ending).lower()
    return new.capitalize() if word[0].isupper() else new


def _misspelt(word: str, letter: str, generator: random.Random) -> str:
    """Replaces one letter or, less often, drops one or adds one."""
    place = generator.randrange(len(word))
    (middle,) = generator.choices([letter, "", word[place] + letter], [3, 1, 1])
    return word[:place] + middle + word[place + 1 :]


def _unpunctuated(example: Example, keeps_last: bool) -> Example:
    kept = np.array([not is_mark(word) for word in example.words])
    kept[-1] |= keeps_last
    return example.keeping(kept) if kept.any() else example
