"""Tensors of `(batch, a, b)` cells that are given in parts.

A list of `(batch, a or 1, b or 1, c)` parts stands for their concatenation after broadcasting. An
LSTM multiplies a broadcast part by its kernel once, and not once for each cell.
"""

from collections.abc import Sequence
from typing import Literal

import tensorflow as tf

Scope = Literal["cell", "row", "column"]


def scopes(parts: Sequence[tf.Tensor]) -> list[Scope]:
    """Tells for each part whether it has a vector for each cell, each row or each column."""
    if len(parts) == 1:
        return ["cell"]
    by_ones: dict[tuple[bool, bool], Scope] = {(False, True): "row", (True, False): "column"}
    return [by_ones.get((part.shape[1] == 1, part.shape[2] == 1), "cell") for part in parts]


def cell_shape(parts: Sequence[tf.Tensor]) -> tf.Tensor:
    """Gives the `(batch, a, b)` that the parts broadcast to."""
    return tf.reduce_max([tf.shape(part)[:3] for part in parts], 0)


def join_parts(parts: Sequence[tf.Tensor], cells: tf.Tensor) -> tf.Tensor:
    """Broadcasts the parts to the shape `cells`, `(batch, a, b)`, and concatenates them."""
    sizes = tf.unstack(cells, 3)
    return tf.concat([tf.broadcast_to(part, [*sizes, part.shape[-1]]) for part in parts], -1)


def flat(tensor: tf.Tensor) -> tf.Tensor:
    """Reshapes `(..., c)` to `(rows, c)`."""
    return tf.reshape(tensor, [-1, tensor.shape[-1]])
