"""An LSTM in both directions at once, as a loop of TensorFlow's own ops with a gradient of its own.

Exports, GPUs and mixed precision use this loop, since they cannot use the one in `compiled`.

A lane is one sequence. Lanes are the last axis, so that each gate is one contiguous block. Each
step gathers its own input and uses it while it is in the cache. Neither the transposed input nor
the gates of all cells are ever laid out as one tensor.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from ..internals.tensorflow_hooks import sigmoid_gradient, tanh_gradient


class Drive(NamedTuple):
    """The terms that the `4h` gates are summed from, in the order input, cell, forget, output.

    In each shape, the axis of size 2 is the direction.

    Attributes:
        recurrent_kernel: `(2, 4h, h)`.
        by_lane: `(2, 4h, lanes)`, the term that is the same at all steps of a lane.
        by_step: `(steps, 2, 4h, groups)`, the term that a group of adjacent lanes shares.
        features, kernel: `(cells, c)` and `(2, 4h, c)`, whose product differs from cell to cell.
    """

    recurrent_kernel: tf.Tensor
    by_lane: tf.Tensor
    by_step: tf.Tensor | None = None
    features: tf.Tensor | None = None
    kernel: tf.Tensor | None = None


def sweep(drive: Drive, cells: tf.Tensor, mask: tf.Tensor | None, training: bool) -> tf.Tensor:
    """Runs the LSTM, and gives its hidden states, `(steps, 2, h, lanes)`.

    Args:
        cells: `(steps, 2, lanes)`, the row of `drive.features` that each step reads.
        mask: `(steps, 2, 1, lanes)`. The state is reset to 0 wherever it is 0.
        training: whether to keep each step's gates for our own gradient. Otherwise nothing is
            kept, and TensorFlow's own slower gradient applies.
    """
    if not training:
        return _forward(drive, cells, mask, keep=False)[0]
    given = {name: tensor for name, tensor in drive._asdict().items() if tensor is not None}

    @tf.custom_gradient
    def with_gradient(*tensors: tf.Tensor) -> tuple[tf.Tensor, Callable[..., Any]]:
        own = Drive(**dict(zip(given, tensors)))
        hidden, tape = _forward(own, cells, mask, keep=True)

        def gradient(upstream: tf.Tensor) -> list[tf.Tensor]:
            gradients = _backward(own, cells, mask, tape, tf.convert_to_tensor(upstream))
            return [gradients[name] for name in given]

        return hidden, gradient

    return with_gradient(*given.values())


def _array(steps: tf.Tensor, dtype: tf.DType, *shape: int | None) -> tf.TensorArray:
    return tf.TensorArray(dtype, steps, element_shape=[2, *shape], clear_after_read=False)


def _loop(steps: tf.Tensor, body: Callable[..., Any], *state: Any) -> Any:
    # More iterations in flight would only gather inputs early and push them out of the cache.
    return tf.while_loop(lambda t, *_: t < steps, body, (0, *state), parallel_iterations=1)[1:]


def _grouped_shape(drive: Drive) -> list[Any]:
    """Gives the shape `(2, 4h, groups, lanes / groups)`, also for an empty batch."""
    groups = tf.shape(drive.by_step)[3]
    lanes = tf.shape(drive.by_lane)[2] // tf.maximum(groups, 1)
    return tf.stack([2, drive.by_lane.shape[1], groups, lanes])


def _forward(
    drive: Drive, cells: tf.Tensor, mask: tf.Tensor | None, keep: bool
) -> tuple[tf.Tensor, list[tf.TensorArray]]:
    """Gives the hidden states, and with `keep` the values of each step that `_backward` needs."""
    steps, units = tf.shape(cells)[0], drive.recurrent_kernel.shape[2]
    shape = tf.shape(drive.by_lane)
    zeros = tf.zeros([2, units, shape[2]], drive.by_lane.dtype)
    if drive.by_step is not None:
        by_step, grouped = drive.by_step[..., None], _grouped_shape(drive)

    def step(t: tf.Tensor, h: tf.Tensor, c: tf.Tensor, outputs: Any, tape: list[Any]) -> Any:
        terms = [drive.recurrent_kernel @ h, drive.by_lane]
        if drive.features is not None:
            features = tf.gather(drive.features, tf.gather(cells, t))
            terms.append(tf.matmul(drive.kernel, features, transpose_b=True))
        gates = tf.add_n(terms)
        if drive.by_step is not None:
            gates = tf.reshape(tf.reshape(gates, grouped) + tf.gather(by_step, t), shape)
        i, g, f, o = tf.split(gates, 4, 1)
        i, g, f, o = tf.sigmoid(i), tf.tanh(g), tf.sigmoid(f), tf.sigmoid(o)
        new_c = f * c + i * g
        if mask is not None:
            new_c *= tf.gather(mask, t)
        squashed = tf.tanh(new_c)
        new_h = o * squashed
        new_h.set_shape(h.shape)
        new_c.set_shape(c.shape)
        tape = [array.write(t, x) for array, x in zip(tape, (h, c, i, g, f, o, squashed))]
        return t + 1, new_h, new_c, outputs.write(t, new_h), tape

    outputs, *tape = (_array(steps, zeros.dtype, units, None) for _ in range(8 if keep else 1))
    *_, outputs, tape = _loop(steps, step, zeros, zeros, outputs, tape)
    return outputs.stack(), tape


def _backward(
    drive: Drive,
    cells: tf.Tensor,
    mask: tf.Tensor | None,
    tape: list[tf.TensorArray],
    upstream: tf.Tensor,
) -> dict[str, tf.Tensor]:
    """Gives the gradient of each part of `drive`, by backpropagation through the steps."""
    steps, units = tf.shape(cells)[0], drive.recurrent_kernel.shape[2]
    zeros = tf.zeros([2, units, tf.shape(cells)[2]], upstream.dtype)
    sums = {
        name: tf.zeros_like(tensor)
        for name in ("recurrent_kernel", "by_lane", "kernel")
        if (tensor := getattr(drive, name)) is not None
    }
    if drive.by_step is not None:
        sums["by_step"] = _array(steps, zeros.dtype, 4 * units, None)
        grouped = _grouped_shape(drive)
    if drive.features is not None:
        sums["features"] = _array(steps, zeros.dtype, None, drive.features.shape[1])

    def step(done: tf.Tensor, dh: tf.Tensor, dc: tf.Tensor, sums: dict[str, Any]) -> Any:
        t = steps - 1 - done
        h, c, i, g, f, o, squashed = (array.read(t) for array in tape)
        dh += tf.gather(upstream, t)
        dc += tanh_gradient(y=squashed, dy=dh * o)
        if mask is not None:
            dc *= tf.gather(mask, t)
        gates = [
            sigmoid_gradient(y=i, dy=dc * g),
            tanh_gradient(y=g, dy=dc * i),
            sigmoid_gradient(y=f, dy=dc * c),
            sigmoid_gradient(y=o, dy=dh * squashed),
        ]
        dz, sums = tf.concat(gates, 1), dict(sums)
        sums["recurrent_kernel"] += tf.matmul(dz, h, transpose_b=True)
        sums["by_lane"] += dz
        if drive.by_step is not None:
            sums["by_step"] = sums["by_step"].write(t, tf.reduce_sum(tf.reshape(dz, grouped), 3))
        if drive.features is not None:
            sums["kernel"] += dz @ tf.gather(drive.features, tf.gather(cells, t))
            dx = tf.matmul(dz, drive.kernel, transpose_a=True)
            sums["features"] = sums["features"].write(t, dx)
        return done + 1, tf.matmul(drive.recurrent_kernel, dz, transpose_a=True), dc * f, sums

    *_, sums = _loop(steps, step, zeros, zeros, sums)
    if drive.by_step is not None:
        sums["by_step"] = sums["by_step"].stack()
    if drive.features is not None:
        rows = tf.shape(drive.features)[0]
        sums["features"] = tf.math.unsorted_segment_sum(sums["features"].stack(), cells, rows)
    return sums
