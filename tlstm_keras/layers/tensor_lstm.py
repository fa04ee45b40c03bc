"""The two- and four-directional Tensor-LSTM (Schlichtkrull & Søgaard 2017, section 2)."""

import functools
from typing import Any

import keras
import tensorflow as tf

from ..internals.tensorflow_hooks import plain_assert
from .cells import cell_shape, flat, join_parts, scopes
from .compiled import compiled_states, uses_compiled_loops
from .matrix_lstm import MatrixLSTM, Shape
from .sweep import Drive, sweep
from .time_distributed import time_distributed


@keras.saving.register_keras_serializable("tlstm_keras")
class TensorLSTM(keras.layers.Layer):
    """LSTMs along the rows and columns of a tensor: `(batch, a, b, c) → (batch, a, b, 4·units)`.

    By definition it is a time-distributed `MatrixLSTM` over the tensor, concatenated with a
    second one over the tensor with `a` and `b` transposed. Masked cells are skipped and come
    out as zeros.

    >>> TensorLSTM(5)(keras.ops.ones((2, 7, 8, 3))).shape
    TensorShape([2, 7, 8, 20])

    Args:
        units: the width of each direction.
        directions: 4, or 2 for the rows alone.
        fused: False runs the definition as it stands. True gives the same result faster, and
            takes masks that mark padding only: it refuses a gap inside a row or column.

    Call arguments:
        inputs: `(batch, a, b, c)`, or a list of such tensors, which stands for their
            concatenation. In a list, `a` or `b` may be a static 1 that is broadcast, as
            `PairTensor(factored=True)` has it.
        mask: `(batch, a, b)`, or a list of masks that broadcast to that.
        training: whether to keep each step's gates, which makes the gradient faster.
        readout: a `(4·units, k)` matrix to multiply the result by. With a small `k`, that is
            faster than multiplying afterwards.
    """

    def __init__(self, units: int, directions: int = 4, fused: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if directions not in (2, 4):
            raise ValueError(f"Expected 2 or 4 directions. Received: directions={directions}")
        self.units, self.directions, self.fused = units, directions, fused
        names = ("rows", "columns")[: directions // 2]
        self.matrix_lstms = [MatrixLSTM(units, name=n, dtype=self.dtype_policy) for n in names]

    def build(self, input_shape: Any) -> None:
        shapes = _shapes(input_shape)
        if any(len(shape) != 4 or shape[-1] is None for shape in shapes):
            raise ValueError(
                "Expected inputs of shape (batch, a, b, c) with a known c; `PairTensor` makes "
                f"one from a sentence. Received: {input_shape}"
            )
        for lstm in self.matrix_lstms:
            lstm.build((None, None, sum(shape[-1] for shape in shapes)))

    def call(
        self, inputs: Any, mask: Any = None, training: bool = False, readout: Any = None
    ) -> tf.Tensor:
        parts = keras.tree.flatten(inputs)
        cells, mask = cell_shape(parts), self.compute_mask(inputs, mask)
        mask = tf.broadcast_to(True if mask is None else mask, cells)
        mask = tf.ensure_shape(mask, [None] * 3)
        *shape, width = self.compute_output_shape([tuple(part.shape) for part in parts])
        if not self.fused:
            states = tf.concat(self._by_definition(join_parts(parts, cells), mask), -1)
            outputs = states if readout is None else states @ readout
        else:
            with tf.control_dependencies([_check_no_gaps(mask, self.directions)]):
                mask = tf.identity(mask)
            if uses_compiled_loops(self.compute_dtype, training):
                outputs = self._compiled(parts, mask, bool(training), readout)
            else:
                outputs = self._swept(parts, mask, bool(training), readout)
        return tf.ensure_shape(outputs, [*shape, width if readout is None else readout.shape[1]])

    def _compiled(
        self, parts: list[tf.Tensor], mask: tf.Tensor, training: bool, readout: Any
    ) -> tf.Tensor:
        """Computes the layer by the compiled loops."""
        weights = [weight for lstm in self.matrix_lstms for weight in lstm.weight_tensors()]
        states = compiled_states(weights, parts, mask, training)
        outputs = states if readout is None else states @ readout
        return tf.reshape(outputs, tf.concat([tf.shape(mask), outputs.shape[1:]], 0))

    def _swept(
        self, parts: list[tf.Tensor], mask: tf.Tensor, training: bool, readout: Any
    ) -> tf.Tensor:
        """Computes the layer by TensorFlow's own ops, which run anywhere."""
        shares = [None] * 2 if readout is None else tf.split(readout, len(self.matrix_lstms))
        halves = [
            _sweep_axis(lstm, parts, mask, axis, training, share)
            for lstm, axis, share in zip(self.matrix_lstms, (2, 1), shares)
        ]
        return tf.concat(halves, -1) if readout is None else tf.add_n(halves)

    def _by_definition(self, tensor: tf.Tensor, mask: tf.Tensor) -> list[tf.Tensor]:
        outputs = [time_distributed(self.matrix_lstms[0], tensor, mask)]
        if self.directions == 4:
            swapped = tf.transpose(tensor, [0, 2, 1, 3]), tf.transpose(mask, [0, 2, 1])
            columns = time_distributed(self.matrix_lstms[1], *swapped)
            outputs.append(tf.transpose(columns, [0, 2, 1, 3]))
        return outputs

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        masks = [keras.ops.cast(m, "bool") for m in keras.tree.flatten(mask) if m is not None]
        return functools.reduce(keras.ops.logical_and, masks) if masks else None

    def compute_output_shape(self, input_shape: Any) -> Shape:
        sizes = list(zip(*_shapes(input_shape)))[:3]
        return (*(None if None in s else max(s) for s in sizes), self.directions * self.units)

    def get_config(self) -> dict[str, Any]:
        own = {"units": self.units, "directions": self.directions, "fused": self.fused}
        return super().get_config() | own


def _shapes(input_shape: Any) -> list[Any]:
    return list(input_shape) if isinstance(input_shape[0], tuple | list) else [input_shape]


def _sweep_axis(
    lstm: MatrixLSTM,
    parts: list[tf.Tensor],
    mask: tf.Tensor,
    axis: int,
    training: bool,
    readout: tf.Tensor | None,
) -> tf.Tensor:
    """Gives the `(batch, a, b, 2·units)` states along one axis, or their product with `readout`."""
    across, shape = 3 - axis, tf.shape(mask)
    batch, steps, lanes = shape[0], shape[axis], shape[0] * shape[across]
    # For each step, the position along the axis of the forward and of the backward direction.
    positions = tf.stack([tf.range(steps), tf.range(steps - 1, -1, -1)], 1)

    def by_position(cells: tf.Tensor) -> tf.Tensor:
        """Rearranges `(batch, a, b)` into `(steps, 2, lanes)`."""
        ordered = tf.reshape(tf.transpose(cells, [axis, 0, across]), [steps, lanes])
        return tf.gather(ordered, positions)

    shares, recurrent_kernel, bias = lstm.stacked_weights(*(part.shape[-1] for part in parts))
    by_lane, by_step, features, kernels = tf.tile(bias, [1, 1, lanes]), [], [], []
    lane_scope, step_scope = ("row", "column") if axis == 2 else ("column", "row")
    for part, share, scope in zip(parts, shares, scopes(parts)):
        if scope == step_scope:
            words = tf.gather(tf.transpose(tf.squeeze(part, across), [1, 0, 2]), positions)
            by_step.append(tf.einsum("dgc,tdbc->tdgb", share, words))
        elif scope == lane_scope:
            by_lane += tf.matmul(share, flat(part), transpose_b=True)
        else:
            features.append(part)
            kernels.append(share)
    drive = Drive(
        recurrent_kernel,
        by_lane,
        tf.add_n(by_step) if by_step else None,
        flat(join_parts(features, shape)) if features else None,
        tf.concat(kernels, 2) if features else None,
    )
    present = by_position(tf.cast(mask, bias.dtype))
    cells = by_position(tf.reshape(tf.range(tf.size(mask)), shape))
    hidden = sweep(drive, cells, present[:, :, None], training)
    if readout is not None:
        hidden = tf.matmul(tf.reshape(readout, [2, lstm.units, -1]), hidden, transpose_a=True)
    width = lstm.units if readout is None else readout.shape[1]
    # Taking the backward states from the far end puts both directions in the order of the cells.
    hidden = tf.gather(tf.reshape(hidden, [2 * steps, width, lanes]), 2 * positions + [0, 1])
    hidden, width = (hidden, 2 * width) if readout is None else (tf.reduce_sum(hidden, 1), width)
    hidden = tf.reshape(hidden, [steps, width, batch, shape[across]])
    return tf.transpose(hidden, [2, 3, 0, 1] if axis == 2 else [2, 0, 3, 1])


def _check_no_gaps(mask: tf.Tensor, directions: int) -> tf.Operation:
    """Refuses a mask with a gap inside a row, or with four directions also inside a column.

    In `sweep` a masked cell zeroes the state, which equals skipping it only at a lane's ends.
    """
    present, most_runs = tf.cast(mask, tf.float32), []
    for axis, padding in ((2, [[0, 0], [0, 0], [1, 0]]), (1, [[0, 0], [1, 0], [0, 0]])):
        previous = tf.slice(tf.pad(present, padding), [0, 0, 0], tf.shape(mask))
        most_runs.append(tf.reduce_max(tf.reduce_sum(tf.nn.relu(present - previous), axis)))
    message = (
        "TensorLSTM: the mask has a gap inside a row or column. Pad at the end, or set fused=False."
    )
    return plain_assert(condition=tf.reduce_max(most_runs[: directions // 2]) <= 1, data=[message])
