"""The batches and the learning rate of tuning's two rounds."""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import keras
import numpy as np
import tensorflow as tf

from ..advising import with_translator
from ..corpus.example import Example
from ..data.batching import Batcher
from ..models import NeuralParser, ParserNetwork
from ..parsing.batch_plan import plan_batches
from .grafting import grafted
from .rehearsal import Rehearsal

Schedule: TypeAlias = keras.optimizers.schedules.LearningRateSchedule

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
        self._rehearsal, self._new_batcher, how = rehearsal, new_batcher, rehearsal.how
        tree_words, others = sum(map(len, trees)), rehearsal.sentences
        self._max_words = [
            _batch_words(tree_words),
            _batch_words(tree_words + sum(map(len, others)) / how.second_passes),
        ]
        first_passes = max(how.first_passes, _FEWEST_STEPS * self._max_words[0] // tree_words)
        sentences = [example.sentence for example in trees]
        self._trees = [
            grafted(sentences, passes, how.grafted_share, 2 * seed + number)
            for number, passes in enumerate((first_passes, how.second_passes))
        ]
        self.steps = [
            len(plan_batches(np.array(list(map(len, own))), max_words, max_cells))
            for own, max_words in zip((self._trees[0], self._trees[1] + others), self._max_words)
        ]

    def dataset(self, number: int, network: ParserNetwork) -> tf.data.Dataset:
        """Makes the batches of round 0 or 1. The network, as it is now, is the latter's teacher."""
        examples = list(map(Example, self._trees[number]))
        if number:
            examples += self._rehearsal.examples(with_translator(NeuralParser.of_finished(network)))
        return self._new_batcher(examples, max_words=self._max_words[number]).dataset()


class InTurn(Schedule):
    """Follows one schedule for some steps, and then another from its beginning."""

    def __init__(self, first: Schedule, first_steps: int, second: Schedule) -> None:
        self._first, self._first_steps, self._second = first, first_steps, second

    def __call__(self, step: tf.Tensor) -> tf.Tensor:
        later = step - self._first_steps
        return tf.where(later < 0, self._first(step), self._second(tf.maximum(later, 0)))


def _batch_words(pass_words: float) -> int:
    return round(_BATCH_FACTOR * math.sqrt(pass_words))
