"""Each direction of an LSTM as a single TensorFlow op that calls the compiled loops.

A loop of TensorFlow's own ops spends most of its time on moving small tensors about. This op does
not, but it needs this Python process, so it can neither be exported nor run on a GPU.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf

from ...internals.tensorflow_hooks import is_traced_to_run_elsewhere
from ...support.allocator import keep_freed_memory
from ..cells import flat, join_parts, scopes
from . import arrays


def can_compile(dtype: str) -> bool:
    """Tells whether the compiled loops can serve the computation that is being run or traced."""
    return (
        dtype == "float32"
        and all(device.device_type == "CPU" for device in tf.config.get_visible_devices())
        and not tf.distribute.has_strategy()
        and not is_traced_to_run_elsewhere()
    )


def compiled_states(
    weights: Sequence[tf.Tensor], parts: Sequence[tf.Tensor], mask: tf.Tensor, along_rows: bool
) -> list[tf.Tensor]:
    """Runs an LSTM in both directions, and gives the `(batch·a·b, units)` states of each.

    Masked cells are skipped and come out as zeros.

    Args:
        weights: the kernel and the bias of the forward direction, then those of the backward one.
        parts: the input, as `layers.cells` describes it.
        mask: `(batch, a, b)`.
        along_rows: whether the LSTM runs along the rows, or else along the columns.
    """
    keep_freed_memory()
    scope_of_part, gates = scopes(parts), weights[1].shape[0]
    own = [part for part, scope in zip(parts, scope_of_part) if scope == "cell"]
    if len(parts) == 1:
        features = flat(parts[0])
    else:
        features = flat(join_parts(own, tf.shape(mask))) if own else tf.zeros([tf.size(mask), 0])
    states = []
    for reverse, kernel, bias in zip((False, True), weights[::2], weights[1::2]):
        shared = {"row": tf.expand_dims(bias, 0), "column": tf.zeros([1, gates])}
        if len(own) < len(parts):
            *shares, recurrent = tf.split(kernel, [*(part.shape[-1] for part in parts), gates // 4])
            for part, share, scope in zip(parts, shares, scope_of_part):
                if scope != "cell":
                    shared[scope] += flat(part) @ share
            for_cells = [share for share, scope in zip(shares, scope_of_part) if scope == "cell"]
            kernel = tf.concat([*for_cells, recurrent], 0)
        way = arrays.Direction(along_rows, reverse)
        states.append(_one_direction(way, mask, kernel, features, shared["row"], shared["column"]))
    return states


def _one_direction(direction: arrays.Direction, mask: tf.Tensor, *inputs: tf.Tensor) -> tf.Tensor:
    """Makes `arrays.forward` an op, with `arrays.backward` as its gradient."""

    def call(function: Any, tensors: Sequence[tf.Tensor], results: int) -> list[tf.Tensor]:
        bound = functools.partial(function, direction)
        # Only a stateless op may run side by side with those of the other directions.
        return tf.numpy_function(bound, [mask, *tensors], [tf.float32] * results, stateful=False)

    @tf.custom_gradient
    def run(*tensors: tf.Tensor) -> tuple[tf.Tensor, Callable[..., Any]]:
        states, tape = call(arrays.forward, tensors, 2)
        states.set_shape([None, tensors[0].shape[1] // 4])

        def gradient(upstream: tf.Tensor) -> list[tf.Tensor]:
            arguments = [*tensors, tape, tf.convert_to_tensor(upstream)]
            gradients = call(arrays.backward, arguments, len(tensors))
            for own, tensor in zip(gradients, tensors):
                own.set_shape(tensor.shape)
            return gradients

        return states, gradient

    return run(*inputs)
