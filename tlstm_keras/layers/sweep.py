"""One direction of a Tensor-LSTM, with a hand-written gradient.

Each step gathers its own input and finishes with it while it is in the cache, so neither the
transposed input nor the gates of all cells are ever laid out as one tensor.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from .route import Route, flat


class Drive(NamedTuple):
    """What the gates of a cell are summed from, with `4h` gates in the order i c f o.

    Attributes:
        kernel: `(c + h, 4h)`, for the cell's features and the hidden state.
        by_lane: `(lanes, 4h)`, the bias and all else that stays the same along a lane.
        cells: `(cells, c)` features, or None for `c` = 0.
        by_step: `(rows, 4h)`, the share of the word that a lane passes at a step, or None.
    """

    kernel: tf.Tensor
    by_lane: tf.Tensor
    cells: tf.Tensor | None
    by_step: tf.Tensor | None


def sweep(drive: Drive, route: Route, step_rows: tf.Tensor | None, training: bool) -> tf.Tensor:
    """Runs an LSTM along a route, and returns `(*route.slots.shape, h)`.

    Args:
        step_rows: `(steps, lanes)`, the row of `drive.by_step` for each of `route.cells`.
        training: keep each step's gates for the hand-written gradient. Without it nothing is
            kept, and TensorFlow's own slower gradient applies.
    """
    given = [name for name, tensor in drive._asdict().items() if tensor is not None]

    @tf.custom_gradient
    def with_gradient(*tensors: tf.Tensor) -> tuple[tf.Tensor, Callable[..., Any]]:
        own = drive._replace(**dict(zip(given, tensors)))
        hidden, tape = _forward(own, route, step_rows, keep=True)

        def gradient(upstream: tf.Tensor) -> list[tf.Tensor]:
            gradients = _backward(own, route, step_rows, tape, tf.convert_to_tensor(upstream))
            return [getattr(gradients, name) for name in given]

        return hidden, gradient

    if training:
        hidden = with_gradient(*(getattr(drive, name) for name in given))
    else:
        hidden, _ = _forward(drive, route, step_rows, keep=False)
    return tf.gather(hidden, route.slots)


def _array(size: tf.Tensor, like: tf.Tensor) -> tf.TensorArray:
    shape = [None, like.shape[-1]]
    return tf.TensorArray(like.dtype, size, element_shape=shape, clear_after_read=False)


def _joined(drive: Drive, cells: tf.Tensor, hidden: tf.Tensor) -> tf.Tensor:
    return hidden if drive.cells is None else tf.concat([tf.gather(drive.cells, cells), hidden], 1)


def _loop(steps: tf.Tensor, body: Callable[..., Any], *state: Any) -> Any:
    # More iterations in flight would only gather inputs early and push them out of the cache.
    return tf.while_loop(lambda t, *_: t < steps, body, (0, *state), parallel_iterations=2)[1:]


def _forward(
    drive: Drive, route: Route, step_rows: tf.Tensor | None, keep: bool
) -> tuple[tf.Tensor, list[tf.TensorArray]]:
    """The hidden state of each slot, `((steps + 1) · lanes, h)`, and what `_backward` needs."""
    steps, units = tf.shape(route.cells)[0], drive.kernel.shape[1] // 4
    zeros = tf.zeros_like(drive.by_lane[:, :units])

    def step(t: tf.Tensor, h: tf.Tensor, c: tf.Tensor, outputs: Any, tape: list[Any]) -> Any:
        terms = [_joined(drive, tf.gather(route.cells, t), h) @ drive.kernel, drive.by_lane]
        if drive.by_step is not None:
            terms.append(tf.gather(drive.by_step, tf.gather(step_rows, t)))
        i, g, f, o = tf.split(tf.add_n(terms), 4, 1)
        i, f, g, o = tf.sigmoid(i), tf.sigmoid(f), tf.tanh(g), tf.sigmoid(o)
        new_c = f * c + i * g
        squashed = tf.tanh(new_c)
        new_h = o * squashed
        tape = [array.write(t, x) for array, x in zip(tape, (h, c, i, f, g, o, squashed))]
        return t + 1, new_h, new_c, outputs.write(t, new_h), tape

    # One step of zeros at the end is where masked cells get their output.
    outputs = _array(steps + 1, zeros).write(steps, zeros)
    tape = [_array(steps, zeros) for _ in range(7 if keep else 0)]
    *_, outputs, tape = _loop(steps, step, zeros, zeros, outputs, tape)
    return flat(outputs.stack()), tape


def _backward(
    drive: Drive,
    route: Route,
    step_rows: tf.Tensor | None,
    tape: list[tf.TensorArray],
    upstream: tf.Tensor,
) -> Drive:
    """The gradient of each part of `drive`, by backpropagation through the steps."""
    steps, lanes = tf.unstack(tf.shape(route.cells))
    units = drive.kernel.shape[1] // 4
    width = drive.kernel.shape[0] - units
    upstream = tf.reshape(upstream, [steps + 1, lanes, units])
    zeros = tf.zeros_like(upstream[0])
    transposed = tf.transpose(drive.kernel)
    sigmoid_gradient, tanh_gradient = tf.raw_ops.SigmoidGrad, tf.raw_ops.TanhGrad

    def step(done: tf.Tensor, dh: tf.Tensor, dc: tf.Tensor, sums: dict[str, Any]) -> Any:
        t = steps - 1 - done
        h, c, i, f, g, o, squashed = (array.read(t) for array in tape)
        dh += tf.gather(upstream, t)
        dc += tanh_gradient(y=squashed, dy=dh * o)
        gates = [
            sigmoid_gradient(y=i, dy=dc * g),
            tanh_gradient(y=g, dy=dc * i),
            sigmoid_gradient(y=f, dy=dc * c),
            sigmoid_gradient(y=o, dy=dh * squashed),
        ]
        dz = tf.concat(gates, 1)
        joined = _joined(drive, tf.gather(route.cells, t), h)
        new = {
            "kernel": sums["kernel"] + tf.matmul(joined, dz, transpose_a=True),
            "by_lane": sums["by_lane"] + dz,
        }
        if drive.by_step is not None:
            new["by_step"] = sums["by_step"].write(t, dz)
        dh = dz @ transposed
        if drive.cells is not None:
            dx, dh = tf.split(dh, [width, units], 1)
            new["cells"] = sums["cells"].write(t, dx)
        return done + 1, dh, dc * f, new

    sums = {"kernel": tf.zeros_like(drive.kernel), "by_lane": tf.zeros_like(drive.by_lane)}
    if drive.by_step is not None:
        sums["by_step"] = _array(steps, drive.by_step)
    if drive.cells is not None:
        masked = tf.zeros([lanes, width], zeros.dtype)
        sums["cells"] = _array(steps + 1, masked).write(steps, masked)
    *_, sums = _loop(steps, step, zeros, zeros, sums)
    if drive.cells is not None:
        sums["cells"] = flat(tf.gather(flat(sums["cells"].stack()), route.slots))
    if drive.by_step is not None:
        rows = tf.shape(drive.by_step)[0]
        sums["by_step"] = tf.math.unsorted_segment_sum(sums["by_step"].stack(), step_rows, rows)
    return drive._replace(**sums)
