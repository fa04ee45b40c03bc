"""The examples with which a transferred parser adapts to the user's texts and lexicon."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from .. import trees
from ..advising.conventions import votes_of
from ..corpus import Sentence
from ..corpus.example import Example
from ..corpus.sentence import first_words
from ..description import Description
from ..parsing import Analysis
from .augmentation import augmented
from .lexicon_votes import corrected
from .recipe import Recipe
from .selection import selected
from .training_set import TrainingSet


def texts_to_learn(texts: Sequence[Sentence], words: int, seed: int) -> list[Sentence]:
    """Chooses up to `words` words of sentences, preferring those with a translation or glosses."""
    shuffled = random.Random(seed).sample(texts, len(texts))
    richest = sorted(shuffled, key=lambda s: (not s.translations(), not s.interlinear))
    return first_words(richest, words)


def adaptation_set(
    parses: Iterable[Analysis],
    translated: Mapping[int, Example],
    projected: Sequence[Example],
    description: Description,
    recipe: Recipe,
    seed: int,
) -> TrainingSet:
    """Builds a training set of the texts and the best Bible sentences, corrected by the lexicon.

    Args:
        parses: the texts, as the transferred parser parsed them with all the evidence.
        translated: the votes of their free translations, by the number of the sentence. They count
            as much as the parse.
        description: the description of the adapted parser.
    """
    how, texts = recipe.adaptation, taught_examples(parses)
    for index, voted in translated.items():
        votes = {name: (own + voted.votes[name]) / 2 for name, own in texts[index].votes.items()}
        texts[index] = replace(texts[index], votes=votes)
    words = sum(map(len, texts))
    passes = min(how.text_passes, how.text_words // max(words, 1))
    best = replace(recipe.selection, words=how.words - passes * words, random_sentences=0)
    examples = [*texts, *selected(projected, best, seed)]
    if description.lexicon:
        examples = corrected(examples, description.lexicon)
    examples += examples[: len(texts)] * (passes - 1)
    return TrainingSet(augmented(examples, recipe.augmentation, seed), description, how.optimiser)


def taught_examples(analyses: Iterable[Analysis]) -> list[Example]:
    """Turns parses into votes, with each head and label weighted by its arc's probability."""
    examples = []
    for parse, scores in analyses:
        votes = votes_of(parse)
        trust = (trees.marginals(scores) * votes["heads"]).sum(1, keepdims=True, dtype=np.float32)
        votes |= {"heads": trust * votes["heads"], "labels": trust * votes["labels"]}
        examples.append(Example(Sentence(parse.words), votes))
    return examples
