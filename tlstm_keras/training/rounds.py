"""The batches and the learning rate of tuning's two rounds."""

import functools
import math
import random
from collections.abc import Callable, Sequence

import keras
import numpy as np
import tensorflow as tf

from ..advising import with_translator
from ..corpus.example import Example
from ..data.batching import Batcher
from ..models import NeuralParser, ParserNetwork
from ..parsing.batch_plan import plan_batches
from .rehearsal import Rehearsal

Schedule = keras.optimizers.schedules.LearningRateSchedule

# A pass of n words is cut into batches of this many times √n words: 150 for 50 short trees.
_BATCH_FACTOR = 6
# A handful of trees is gone through more often, so that the first round has this many steps.
_FEWEST_STEPS = 40


class Rounds:
    """Gives each round of tuning as one epoch.

    Args:
        new_batcher: takes examples and `max_words`.

    Attributes:
        steps: the number of batches in each round.
    """

    def __init__(
        self,
        trees: Sequence[Example],
        rehearsal: Rehearsal,
        new_batcher: Callable[..., Batcher],
        max_cells: int,
        seed: int,
    ) -> None:
        self._trees, self._rehearsal, self._new_batcher = trees, rehearsal, new_batcher
        how, tree_lengths = rehearsal.how, list(map(len, trees))
        self.first = new_batcher(trees, max_words=_batch_words(tree_lengths))
        self._first_passes = max(how.first_passes, _FEWEST_STEPS // len(self.first))
        # Each pass of the second round has all the trees, and its own share of the rest.
        others = list(map(len, rehearsal.sentences))
        order = random.Random(seed).sample(range(len(others)), len(others))
        self._shares = [order[k :: how.second_passes] for k in range(how.second_passes)]
        passes = [tree_lengths + [others[index] for index in share] for share in self._shares]
        plans = [plan_batches(np.array(p), _batch_words(p), max_cells) for p in passes]
        self.steps = [self._first_passes * len(self.first), sum(map(len, plans))]

    def dataset(self, number: int, network: ParserNetwork) -> tf.data.Dataset:
        """Makes the batches of round 0 or 1. For round 1, the present network parses the text."""
        if number == 0:
            return self.first.dataset().repeat(self._first_passes)
        others = self._rehearsal.examples(with_translator(NeuralParser.of_finished(network)))
        datasets = []
        for k, share in enumerate(self._shares):
            examples = [*self._trees, *(others[index] for index in share)]
            max_words = _batch_words(list(map(len, examples)))
            batcher = self._new_batcher(examples, max_words=max_words)
            datasets.append(batcher.dataset(first_epoch=self._first_passes + k))
        return functools.reduce(tf.data.Dataset.concatenate, datasets)


class InTurn(Schedule):
    """Follows one schedule for some steps, and then another from its beginning."""

    def __init__(self, first: Schedule, first_steps: int, second: Schedule) -> None:
        self._first, self._first_steps, self._second = first, first_steps, second

    def __call__(self, step: tf.Tensor) -> tf.Tensor:
        later = step - self._first_steps
        return tf.where(later < 0, self._first(step), self._second(tf.maximum(later, 0)))


def _batch_words(lengths: Sequence[int]) -> int:
    return round(_BATCH_FACTOR * math.sqrt(sum(lengths)))
