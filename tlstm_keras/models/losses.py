"""The paper's two losses. A NaN target marks padding, and that cell is left out."""

from typing import Any

import keras
import tensorflow as tf

from .arc_scorers import FORBIDDEN

# This keeps the votes of a word whose voted heads all have a probability that rounds to zero.
_LEAST_BELIEF = 1e-9


def without_padding(targets: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Gives a mask of the cells that count, and the targets with zeros in all other cells."""
    counts = ~tf.math.is_nan(targets)
    return counts, tf.where(counts, targets, 0.0)


class _SentenceLoss(keras.losses.Loss):
    def __init__(self, per_sentence: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.per_sentence = per_sentence

    def __call__(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> tf.Tensor:
        # `tf.identity` drops the Keras mask, which would be applied on top of the targets' NaNs.
        return super().__call__(y_true, tf.identity(y_pred), sample_weight)

    def _scaled(self, cell_losses: tf.Tensor, counts: tf.Tensor) -> tf.Tensor:
        """Sums `(B, T, C)` losses to the `(B,)` losses of which Keras takes the mean."""
        sums = tf.reduce_sum(cell_losses, [1, 2])
        if self.per_sentence:
            return sums
        words = tf.reduce_sum(tf.cast(tf.reduce_any(counts, 2), sums.dtype), 1)
        return tf.math.divide_no_nan(sums, tf.reduce_mean(words))

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"per_sentence": self.per_sentence}


@keras.saving.register_keras_serializable("tlstm_keras")
class CrossEntropy(_SentenceLoss):
    """Row-wise softmax cross entropy of `(B, T, C)` logits, against a tree or soft votes.

    A row of votes that sums to less than 1 counts for that much less.

    >>> float(CrossEntropy()(tf.constant([[[1.0, 0.0]]]), tf.zeros((1, 1, 2))))
    0.693...

    Args:
        per_sentence: sum over each sentence, as in the paper, instead of averaging over words.
        self_trust: a word's votes are reweighted by the model's own probabilities, raised to this
            power, so that the model need not learn the sources' noise. A tree stays as it is.
    """

    def __init__(self, per_sentence: bool = False, self_trust: float = 0.0, **kwargs: Any) -> None:
        super().__init__(per_sentence, **kwargs)
        self.self_trust = self_trust

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        counts, votes = without_padding(y_true)
        log_probabilities = tf.nn.log_softmax(tf.where(counts, y_pred, FORBIDDEN))
        if self.self_trust:
            belief = tf.exp(self.self_trust * tf.stop_gradient(log_probabilities))
            shifted = votes * (belief + _LEAST_BELIEF)
            mass = tf.reduce_sum(votes, -1, keepdims=True)
            shifted_mass = tf.reduce_sum(shifted, -1, keepdims=True)
            votes = shifted * tf.math.divide_no_nan(mass, shifted_mass)
        return self._scaled(-votes * log_probabilities, counts)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"self_trust": self.self_trust}


@keras.saving.register_keras_serializable("tlstm_keras")
class SquaredError(_SentenceLoss):
    """The squared error of `(B, T, T+1)` scores, averaged over each word's possible heads.

    >>> float(SquaredError()(tf.constant([[[1.0, 0.0]]]), tf.zeros((1, 1, 2))))
    0.5

    Args:
        per_sentence: sum over each sentence, as in the paper, instead of averaging over words.
    """

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        counts, scores = without_padding(y_true)
        heads = tf.reduce_sum(tf.cast(counts, scores.dtype), 2, keepdims=True)
        errors = tf.square(tf.where(counts, y_pred, 0.0) - scores)
        return self._scaled(tf.math.divide_no_nan(errors, heads), counts)
