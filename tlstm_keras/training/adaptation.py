"""The examples with which a transferred parser adapts to the user's texts and lexicon."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from .. import trees
from ..corpus import LABELS, TAGS, Sentence
from ..corpus.example import Example
from ..corpus.sentence import first_words
from ..description import Description
from ..outputs import WORD_OUTPUTS
from ..parsing import Analysis, Parser
from .augmentation import augmented
from .lexicon_votes import corrected
from .recipe import Recipe
from .selection import selected
from .training_set import TrainingSet


def adaptation_set(
    teacher: Parser,
    description: Description,
    projected: Sequence[Example],
    texts: Sequence[Sentence],
    recipe: Recipe,
    seed: int,
) -> TrainingSet:
    """The teacher's parses of the texts, and the best of the projected Bible.

    Args:
        teacher: the transferred parser, with the lexicon and the translations as its advisers.
        description: that of the teacher and of the adapted parser.
    """
    how = recipe.adaptation
    best = replace(recipe.selection, words=how.bible_words, random_sentences=0)
    bible = selected(projected, best, seed)
    if description.lexicon and bible:
        bible = corrected(bible, description.lexicon)
    # Of long texts, the sentences that come with more than their words are the first to be learnt.
    shuffled = random.Random(seed).sample(texts, len(texts))
    richest = sorted(shuffled, key=lambda s: (not s.translations(), not s.interlinear))
    chosen = first_words(richest, how.text_words)
    own = taught_examples(teacher.analyse(chosen, closed_columns=WORD_OUTPUTS))
    passes = min(how.text_passes, how.text_words // max(sum(map(len, own)), 1))
    examples = augmented([*bible, *own * passes], recipe.augmentation, seed)
    return TrainingSet(examples, description, how.optimiser)


def taught_examples(analyses: Iterable[Analysis]) -> list[Example]:
    """Parses as votes. A word's head and label count as much as its arc is probable."""
    examples = []
    for parse, scores in analyses:
        heads = np.equal.outer(np.array(parse.heads), np.arange(len(parse) + 1))
        trust = (trees.marginals(scores) * heads).sum(1, keepdims=True)
        labels = [label.partition(":")[0] for label in parse.labels or ()]
        votes = {
            "heads": trust * heads,
            "tags": np.equal.outer(parse.tags or ["_"] * len(parse), TAGS),
            "labels": trust * np.equal.outer(labels, LABELS),
        }
        votes = {name: array.astype(np.float32) for name, array in votes.items()}
        examples.append(Example(Sentence(parse.words), votes))
    return examples
