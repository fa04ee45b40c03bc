"""The bidirectional Matrix-LSTM."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from .route import flat, routes

Shape = tuple[int | None, ...]


@keras.saving.register_keras_serializable("tlstm_keras")
class MatrixLSTM(keras.layers.Layer):
    """An LSTM over the rows of a matrix in both directions: `(batch, a, b) → (batch, a, 2·units)`.

    Each direction has a bias and one kernel, `(b + units, 4·units)`, for a row joined with the
    previous state. The gates are in the order input, cell, forget, output.
    Kernels start Glorot-uniform and the forget bias at 1. Masked rows are skipped and come
    out as zeros.

    >>> MatrixLSTM(5)(np.ones((2, 7, 3), "float32")).shape
    TensorShape([2, 7, 10])

    Args:
        units: the width of each direction.

    Call arguments:
        inputs: `(batch, a, b)`.
        mask: `(batch, a)`, true for the rows that count.
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if units < 1:
            raise ValueError(f"Expected a positive number of units. Received: units={units}")
        self.units = units
        self.supports_masking = True
        self.input_spec = keras.InputSpec(ndim=3)

    def build(self, input_shape: Any) -> None:
        gates = 4 * self.units
        forget_bias = keras.initializers.Constant(np.repeat([0, 0, 1, 0], self.units))
        parts = {
            "kernel": ((input_shape[-1] + self.units, gates), "glorot_uniform"),
            "bias": ((gates,), forget_bias),
        }
        self.both_ways = [
            self.add_weight(shape=shape, initializer=initializer, name=f"{way}_{name}")
            for way in ("forward", "backward")
            for name, (shape, initializer) in parts.items()
        ]

    def direction_weights(self, dtype: str) -> list[list[tf.Tensor]]:
        """The kernel and the bias, forward and then backward."""
        weights = [tf.cast(weight.value, dtype) for weight in self.both_ways]
        return [weights[:2], weights[2:]]

    def call(self, inputs: tf.Tensor, mask: tf.Tensor | None = None) -> tf.Tensor:
        shape = tf.shape(inputs)
        mask = tf.ones(shape[:2], tf.bool) if mask is None else tf.cast(mask, tf.bool)
        # The fused op has no bfloat16 kernel.
        rows = flat(tf.cast(inputs, tf.float32))
        state, zeros = tf.zeros([shape[0], self.units]), tf.zeros([self.units])
        halves = []
        for route, (kernel, bias) in zip(routes(mask, 1), self.direction_weights("float32")):
            # Not BlockLSTMV2, whose registered gradient takes the gates in this op's order.
            hidden = tf.raw_ops.BlockLSTM(
                seq_len_max=tf.cast(shape[1], tf.int64),
                x=tf.gather(rows, route.cells),
                cs_prev=state,
                h_prev=state,
                w=kernel,
                wci=zeros,
                wcf=zeros,
                wco=zeros,
                b=bias,
                forget_bias=0.0,
                cell_clip=-1.0,
            ).h
            halves.append(tf.gather(tf.concat([flat(hidden), [zeros]], 0), route.slots))
        outputs = tf.cast(tf.concat(halves, -1), self.compute_dtype)
        return tf.ensure_shape(outputs, self.compute_output_shape(inputs.shape))

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], 2 * self.units)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units}
