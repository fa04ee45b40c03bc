"""The bidirectional Matrix-LSTM."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from .route import Route, flat, routes
from .sweep import Drive, sweep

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
        training: whether to prepare for the fast gradient.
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

    def direction_weights(self) -> list[list[tf.Tensor]]:
        """The kernel and the bias, forward and then backward."""
        weights = [tf.cast(weight.value, self.compute_dtype) for weight in self.both_ways]
        return [weights[:2], weights[2:]]

    def call(
        self, inputs: tf.Tensor, mask: tf.Tensor | None = None, training: bool = False
    ) -> tf.Tensor:
        mask = tf.ones(tf.shape(inputs)[:2], tf.bool) if mask is None else tf.cast(mask, tf.bool)
        # The stock fused op has the least overhead, but its gradient is several times slower
        # than ours, and it has no bfloat16 kernel.
        run = _swept if training or self.compute_dtype != "float32" else _block_lstm
        halves = [
            run(flat(inputs), route, *weights)
            for route, weights in zip(routes(mask, 1), self.direction_weights())
        ]
        return tf.ensure_shape(tf.concat(halves, -1), self.compute_output_shape(inputs.shape))

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], 2 * self.units)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units}


def _swept(rows: tf.Tensor, route: Route, kernel: tf.Tensor, bias: tf.Tensor) -> tf.Tensor:
    kernel, recurrent_kernel = tf.split(kernel, [rows.shape[1], bias.shape[0] // 4])
    by_lane = tf.tile(bias[None], [tf.shape(route.cells)[1], 1])
    return sweep(Drive(recurrent_kernel, by_lane, None, rows @ kernel), route, route.cells, True)


def _block_lstm(rows: tf.Tensor, route: Route, kernel: tf.Tensor, bias: tf.Tensor) -> tf.Tensor:
    steps, lanes = tf.unstack(tf.shape(route.cells))
    units = bias.shape[0] // 4
    state, zeros = tf.zeros([lanes, units]), tf.zeros([units])
    # Not BlockLSTMV2, whose registered gradient takes the gates in this op's order.
    hidden = tf.raw_ops.BlockLSTM(
        seq_len_max=tf.cast(steps, tf.int64),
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
    return tf.gather(tf.concat([flat(hidden), [zeros]], 0), route.slots)
