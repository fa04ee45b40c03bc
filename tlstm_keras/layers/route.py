"""The order in which an LSTM visits the cells of a masked tensor.

One gather by these indices does the work of transposing, reversing and skipping masked cells.
"""

from typing import NamedTuple

import tensorflow as tf


class Route(NamedTuple):
    """A lane is one sequence. Its unmasked cells come first, so padding reaches no state.

    Attributes:
        cells: `(steps, lanes)`, the flat index of the cell that each lane reads at each step.
        slots: the mask's shape; `step · lanes + lane` of each cell, and `steps · lanes` for a
            masked one.
    """

    cells: tf.Tensor
    slots: tf.Tensor


def routes(mask: tf.Tensor, axis: int) -> tuple[Route, Route]:
    """The forward and the backward route along `axis` of a boolean mask."""
    present = tf.cast(mask, tf.int32)
    lengths = tf.reduce_sum(present, axis, keepdims=True)
    steps, lanes, size = tf.shape(mask)[axis], tf.size(lengths), tf.size(mask)
    lane = tf.reshape(tf.range(lanes), tf.shape(lengths))
    position = tf.cumsum(present, axis, exclusive=True)

    def route(step: tf.Tensor) -> Route:
        slots = tf.where(mask, step * lanes + lane, size)
        cells = tf.scatter_nd(tf.reshape(slots, [-1, 1]), tf.range(size), [size + 1])
        return Route(tf.reshape(cells[:-1], [steps, lanes]), slots)

    return route(position), route(lengths - 1 - position)


def flat(tensor: tf.Tensor) -> tf.Tensor:
    """`(..., c)` as `(cells, c)`."""
    return tf.reshape(tensor, [-1, tensor.shape[-1]])
