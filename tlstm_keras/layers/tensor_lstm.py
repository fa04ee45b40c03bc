"""The two- and four-directional Tensor-LSTM (Schlichtkrull & Søgaard 2017, section 2)."""

import functools
from typing import Any

import keras
import tensorflow as tf

from .matrix_lstm import MatrixLSTM, Shape
from .pair_tensor import cell_shape, join_parts, spread
from .route import Route, flat, routes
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
        fused: False runs the definition as it stands. True gives the same result faster.

    Call arguments:
        inputs: `(batch, a, b, c)`, or a list of such tensors, which stands for their
            concatenation. In a list, `a` or `b` may be a static 1 that is broadcast, as
            `PairTensor(factored=True)` has it.
        mask: `(batch, a, b)`, or a list of masks that broadcast to that.
        training: whether to prepare for the fast gradient.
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

    def call(self, inputs: Any, mask: Any = None, training: bool = False) -> tf.Tensor:
        parts = keras.tree.flatten(inputs)
        cells, mask = cell_shape(parts), self.compute_mask(inputs, mask)
        mask = tf.broadcast_to(True if mask is None else mask, cells)
        mask = tf.ensure_shape(mask, [None] * 3)
        if self.fused:
            outputs = [
                _fused(parts, weights, route, axis, cells, bool(training))
                for lstm, axis in zip(self.matrix_lstms, (2, 1))
                for weights, route in zip(lstm.direction_weights(), routes(mask, axis))
            ]
        else:
            outputs = self._by_definition(join_parts(parts), mask)
        shape = self.compute_output_shape([tuple(part.shape) for part in parts])
        return tf.ensure_shape(tf.concat(outputs, -1), shape)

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


def _fused(
    parts: list[tf.Tensor],
    weights: list[tf.Tensor],
    route: Route,
    axis: int,
    cells: tf.Tensor,
    training: bool,
) -> tf.Tensor:
    """One direction along `axis`. A broadcast part is multiplied by its kernel only once."""
    kernel, bias = weights
    widths = [part.shape[-1] for part in parts]
    *shares, recurrent_kernel = tf.split(kernel, [*widths, bias.shape[0] // 4])
    by_lane = tf.tile(bias[None], [tf.shape(route.cells)[1], 1])
    by_step, features, kernels = [], [], []
    for part, share in zip(parts, shares):
        if part.shape[axis] != 1 and part.shape[3 - axis] == 1:
            by_step.append(flat(part) @ share)
        elif part.shape[axis] == 1 and part.shape[3 - axis] != 1:
            by_lane += flat(part) @ share
        else:
            features.append(flat(spread(part, cells)))
            kernels.append(share)
    step_rows = None
    if by_step:
        rows = tf.range(cells[0] * cells[axis])
        rows = tf.expand_dims(tf.reshape(rows, [cells[0], cells[axis]]), 3 - axis)
        step_rows = tf.gather(tf.reshape(tf.broadcast_to(rows, cells), [-1]), route.cells)
    drive = Drive(
        tf.concat([*kernels, recurrent_kernel], 0),
        by_lane,
        tf.concat(features, 1) if features else None,
        tf.add_n(by_step) if by_step else None,
    )
    return sweep(drive, route, step_rows, training)
