"""Attachment accuracy as a Keras metric."""

from typing import Any

import keras
import tensorflow as tf

from ..internals.keras_hooks import mark_higher_is_better
from .losses import without_padding


@keras.saving.register_keras_serializable("tlstm_keras")
class UAS(keras.metrics.Mean):
    """The share of words whose best-scored head is the target's, from `(B, T, T+1)` scores.

    Padding (NaN targets) and words without a vote are left out. No tree is decoded, so it is a
    little below the UAS of `parse`.
    """

    def __init__(self, name: str = "uas", dtype: Any = None) -> None:
        super().__init__(name, dtype)
        mark_higher_is_better(self)

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
        y_true, y_pred = tf.cast(y_true, tf.float32), tf.cast(y_pred, tf.float32)
        counts, votes = without_padding(y_true)
        true, predicted = (tf.argmax(tf.where(counts, y, y.dtype.min), 2) for y in (y_true, y_pred))
        weights = tf.cast(tf.reduce_any(tf.not_equal(votes, 0), 2), self.dtype)
        if sample_weight is not None:
            weights *= tf.reshape(tf.cast(sample_weight, self.dtype), [tf.shape(weights)[0], -1])
        super().update_state(tf.cast(tf.equal(true, predicted), self.dtype), weights)
