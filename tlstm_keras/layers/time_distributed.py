"""Applying a layer to each matrix of a tensor."""

import keras
import tensorflow as tf

from .matrix_lstm import Shape


def time_distributed(
    layer: keras.layers.Layer, inputs: tf.Tensor, mask: tf.Tensor | None = None
) -> tf.Tensor:
    """Applies `layer`, which maps `(batch, b, c)` to `(batch, b, d)`, to `(batch, a, b, c)`."""
    batch, a, b, _ = tf.unstack(tf.shape(inputs))
    folded = tf.reshape(inputs, [batch * a, b, inputs.shape[-1]])
    outputs = layer(folded) if mask is None else layer(folded, mask=tf.reshape(mask, [-1, b]))
    return tf.reshape(outputs, [batch, a, b, outputs.shape[-1]])


@keras.saving.register_keras_serializable("tlstm_keras")
class TimeDistributed(keras.layers.Wrapper):
    """Applies a sequence layer to each matrix: `(batch, a, b, c) → (batch, a, b, d)`.

    It folds `a` into the batch, so `a` may be dynamic, which the stock layer of this name
    does not allow. `TimeDistributed(MatrixLSTM(h))` is the paper's bidirectional Tensor-LSTM.

    Call arguments:
        inputs: `(batch, a, b, c)`.
        mask: `(batch, a, b)`.
    """

    def __init__(self, layer: keras.layers.Layer, **kwargs: object) -> None:
        super().__init__(layer, **kwargs)
        self.supports_masking = True

    def build(self, input_shape: Shape) -> None:
        super().build((None, *input_shape[2:]))

    def call(self, inputs: tf.Tensor, mask: tf.Tensor | None = None) -> tf.Tensor:
        return time_distributed(self.layer, inputs, mask)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:3], self.layer.compute_output_shape((None, *input_shape[2:]))[-1])
