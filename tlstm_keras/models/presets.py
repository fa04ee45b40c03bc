"""How each neural preset is shaped and trained."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import keras

from .architecture import PAPER_WIDTH, Architecture
from .optimizers import LazyAdam, NoisyRMSprop

_FEWEST_BATCHES, _SMALLEST_BATCH_WORDS = 60, 60
_HIGHEST_RATE = 0.02


def _annealed_adam(peak: float, steps: int, seed: int) -> keras.optimizers.Optimizer:
    warm_up = min(30, steps // 10)
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, steps - warm_up, alpha=0.02, warmup_target=peak, warmup_steps=warm_up
    )
    return LazyAdam(rate)


def _noisy_rmsprop(peak: float, steps: int, seed: int) -> keras.optimizers.Optimizer:
    return NoisyRMSprop(keras.optimizers.schedules.CosineDecay(peak, steps, 0.05), seed=seed)


def _epochs_for_size(words: int) -> int:
    """More data needs fewer passes: 40 on 2,000 words, 30 on 25,000 and 24 on 200,000."""
    return min(40, round(30 * math.pow(25_000 / words, 0.11)))


@dataclass(frozen=True)
class Preset:
    """
    Attributes:
        optimizer: makes one from the learning rate, the number of steps and the seed.
        epochs: the default for a treebank of so many words.
        reveal_tags: the share of training sentences whose tags are input too. A network that
            always gets them is judged on dev data with them, and by its heads alone.
        per_sentence, self_trust: as in `CrossEntropy`.
        patience: the number of epochs without a gain on dev data that ends training.
    """

    architecture: Architecture
    optimizer: Callable[[float, int, int], keras.optimizers.Optimizer] = _annealed_adam
    learning_rate: float = 0.005
    epochs: Callable[[int], int] = _epochs_for_size
    max_words: int = 800
    max_cells: int = 30_000
    reveal_tags: float = 0.2
    per_sentence: bool = False
    self_trust: float = 0.0
    patience: int | None = None

    def peak_rate(self, shape: Architecture) -> float:
        """A narrower version of the paper's network needs longer steps to learn as soon."""
        return min(self.learning_rate * shape.narrowing, _HIGHEST_RATE)

    def batch_words(self, words: int) -> int:
        """A small treebank gets small batches, so that it too gets enough steps."""
        return max(_SMALLEST_BATCH_WORDS, min(self.max_words, words // _FEWEST_BATCHES))


PRESETS = {
    "default": Preset(Architecture()),
    "accurate": Preset(
        Architecture(
            embedding_width=128,
            units=160,
            encoder_depth=2,
            arc_width=160,
            label_width=192,
            width=12,
            dropout=0.4,
            feature_dropout=0.2,
            rarity=1.0,
        ),
        learning_rate=0.004,
        epochs=lambda words: min(80, round(60 * math.pow(25_000 / words, 0.62))),
    ),
    "delexicalized": Preset(Architecture("tags", encoder_depth=2), reveal_tags=1),
    "paper": Preset(
        Architecture("paper", depth=4, width=PAPER_WIDTH),
        _noisy_rmsprop,
        learning_rate=0.003,
        epochs=lambda words: 9,
        max_words=300,
        max_cells=10_000,
        reveal_tags=1,
        per_sentence=True,
        patience=5,
    ),
}
