"""The bidirectional Matrix-LSTM."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from ..internals.tensorflow_hooks import fused_lstm
from .cells import flat
from .compiled import compiled_states, uses_compiled_loops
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
        training: whether to keep each step's gates, which makes the gradient faster.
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

    def weight_tensors(self) -> list[tf.Tensor]:
        """Gives the kernel and the bias of the forward direction, then of the backward one."""
        return [tf.cast(tf.convert_to_tensor(w.value), self.compute_dtype) for w in self.both_ways]

    def stacked_weights(self, *widths: int) -> tuple[list[tf.Tensor], tf.Tensor, tf.Tensor]:
        """Gives both directions' weights in the layout that `sweep` takes.

        Returns:
            The input kernel, cut into one `(2, 4h, width)` share for each width; the recurrent
            kernel, `(2, 4h, h)`; and the bias, `(2, 4h, 1)`.
        """
        weights = self.weight_tensors()
        kernel = tf.transpose(tf.stack(weights[::2]), [0, 2, 1])
        *shares, recurrent_kernel = tf.split(kernel, [*widths, self.units], 2)
        return shares, recurrent_kernel, tf.stack(weights[1::2])[..., None]

    def call(
        self, inputs: tf.Tensor, mask: tf.Tensor | None = None, training: bool = False
    ) -> tf.Tensor:
        mask = tf.ones(tf.shape(inputs)[:2], tf.bool) if mask is None else tf.cast(mask, tf.bool)
        if uses_compiled_loops(self.compute_dtype, training):
            one_row = [tf.expand_dims(inputs, 1)], tf.expand_dims(mask, 1)
            hidden = compiled_states(self.weight_tensors(), *one_row, bool(training))
        else:
            hidden = self._graph_states(inputs, mask, training)
        outputs = tf.reshape(hidden, tf.concat([tf.shape(mask), [2 * self.units]], 0))
        return tf.ensure_shape(outputs, self.compute_output_shape(inputs.shape))

    def _graph_states(self, inputs: tf.Tensor, mask: tf.Tensor, training: bool) -> tf.Tensor:
        """Gives the `(batch, a, 2, units)` states by TensorFlow's own ops, which run anywhere."""
        cells, slots = _route(mask)
        ordered = tf.gather(flat(inputs), cells)
        # The stock fused op has the least overhead, but its gradient is several times slower
        # than ours, and it has no bfloat16 kernel.
        run = self._swept if training or self.compute_dtype != "float32" else self._block_lstm
        # The row of zeros is for the masked slots.
        return tf.gather(tf.pad(flat(run(ordered)), [[0, 1], [0, 0]]), slots)

    def _swept(self, ordered: tf.Tensor) -> tf.Tensor:
        """Maps `(2, steps, batch, b)` rows to `(2, steps, batch, units)` states by `sweep`."""
        _, steps, batch, _ = tf.unstack(tf.shape(ordered))
        (kernel,), recurrent_kernel, bias = self.stacked_weights(ordered.shape[3])
        rows = tf.reshape(ordered, [2, steps * batch, ordered.shape[3]])
        gates = tf.matmul(kernel, rows, transpose_b=True)
        by_step = tf.transpose(tf.reshape(gates, [2, 4 * self.units, steps, batch]), [2, 0, 1, 3])
        drive = Drive(recurrent_kernel, tf.tile(bias, [1, 1, batch]), by_step)
        hidden = sweep(drive, tf.zeros([steps, 2, batch], tf.int32), None, training=True)
        return tf.transpose(hidden, [1, 0, 3, 2])

    def _block_lstm(self, ordered: tf.Tensor) -> tf.Tensor:
        """Gives the same states as `_swept`, by TensorFlow's fused op."""
        kernels, biases = self.both_ways[::2], self.both_ways[1::2]
        return tf.stack(list(map(fused_lstm, tf.unstack(ordered, 2), kernels, biases)))

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], 2 * self.units)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units}


def _route(mask: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Gives the order in which each direction visits the rows.

    Masked rows come last, so they affect the state of no other row.

    Returns:
        The flat index of the row at each place of `(2, steps, batch)`; and for `(batch, steps, 2)`
        the flat index of its place, or one past the last for a masked row.
    """
    batch, steps = tf.unstack(tf.shape(mask))
    present, places = tf.cast(mask, tf.int32), 2 * steps * batch
    forward = tf.cumsum(present, 1, exclusive=True)
    backward = steps + tf.cumsum(present, 1, exclusive=True, reverse=True)
    slots = tf.stack([forward, backward], 2) * batch + tf.range(batch)[:, None, None]
    slots = tf.where(mask[..., None], slots, places)
    rows = tf.scatter_nd(tf.reshape(slots, [-1, 1]), tf.range(places) // 2, [places + 1])
    return tf.reshape(rows[:-1], [2, steps, batch]), slots
