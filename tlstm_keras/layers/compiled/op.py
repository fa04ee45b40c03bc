"""All directions of an LSTM layer as a single TensorFlow op that calls the compiled loops.

A loop of TensorFlow's own ops spends most of its time on moving small tensors about. This op does
not, but it needs this Python process, so it can neither be exported nor run on a GPU.
"""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any

import tensorflow as tf

from ...internals.tensorflow_hooks import is_traced_to_run_elsewhere
from ...support.allocator import keep_freed_memory
from ..cells import flat, join_parts, scopes
from . import tasks

_call = functools.partial(tf.numpy_function, stateful=False)
_stays_in_process = ContextVar("stays_in_process", default=False)


@contextlib.contextmanager
def in_process() -> Iterator[None]:
    """Declares that the graphs traced inside this block will not be exported.

    Their LSTMs then predict with compiled loops, which is faster on a CPU. Training and eager calls
    use those loops anyway.
    """
    token = _stays_in_process.set(True)
    try:
        yield
    finally:
        _stays_in_process.reset(token)


def uses_compiled_loops(dtype: str, training: bool) -> bool:
    """Tells whether the compiled loops can serve the call that is being run or traced."""
    return (
        (training or tf.executing_eagerly() or _stays_in_process.get())
        and dtype == "float32"
        and all(device.device_type == "CPU" for device in tf.config.get_visible_devices())
        and not tf.distribute.has_strategy()
        and not is_traced_to_run_elsewhere()
    )


def compiled_states(
    weights: Sequence[tf.Tensor], parts: Sequence[tf.Tensor], mask: tf.Tensor, training: bool
) -> tf.Tensor:
    """Runs LSTMs in two or four directions, and gives the `(batch·a·b, directions·units)` states.

    Masked cells are skipped and come out as zeros.

    Args:
        weights: a kernel and a bias for each direction: forward and backward along the rows, and
            then perhaps along the columns.
        parts: the input, as `layers.cells` describes it.
        mask: `(batch, a, b)`.
        training: whether to keep each step's gates. Otherwise a gradient computes them again.
    """
    keep_freed_memory()
    features = _features(parts, mask)
    terms = [
        term
        for kernel, bias in zip(weights[::2], weights[1::2])
        for term in _terms(kernel, bias, parts)
    ]
    directions, units, threads = len(weights) // 2, weights[1].shape[0] // 4, _threads()

    forward = functools.partial(tasks.forward, keep_tapes=training, threads=threads)
    backward = functools.partial(tasks.backward, threads=threads)

    @tf.custom_gradient
    def run(*inputs: tf.Tensor) -> tuple[tf.Tensor, Callable[..., Any]]:
        states, ticket = _call(forward, [mask, *inputs], [tf.float32, tf.int64])
        states.set_shape([None, directions * units])

        def gradient(upstream: tf.Tensor) -> list[tf.Tensor]:
            arguments = [ticket, tf.convert_to_tensor(upstream), mask, *inputs]
            gradients = _call(backward, arguments, [tf.float32] * len(inputs))
            for own, tensor in zip(gradients, inputs):
                own.set_shape(tensor.shape)
            return gradients

        return states, gradient

    return run(features, *terms)


def _features(parts: Sequence[tf.Tensor], mask: tf.Tensor) -> tf.Tensor:
    """Joins the parts that differ from cell to cell into `(batch·a·b, c)`."""
    if len(parts) == 1:
        return flat(parts[0])
    own = [part for part, scope in zip(parts, scopes(parts)) if scope == "cell"]
    return flat(join_parts(own, tf.shape(mask))) if own else tf.zeros([tf.size(mask), 0])


def _terms(kernel: tf.Tensor, bias: tf.Tensor, parts: Sequence[tf.Tensor]) -> list[tf.Tensor]:
    """Gives one direction's `kernels.Terms`, in which the broadcast parts are multiplied out."""
    scope_of_part, gates = scopes(parts), bias.shape[0]
    shared = {"row": tf.expand_dims(bias, 0), "column": tf.zeros([1, gates])}
    if set(scope_of_part) != {"cell"}:
        *shares, recurrent = tf.split(kernel, [*(part.shape[-1] for part in parts), gates // 4])
        for part, share, scope in zip(parts, shares, scope_of_part):
            if scope != "cell":
                shared[scope] += flat(part) @ share
        for_cells = [share for share, scope in zip(shares, scope_of_part) if scope == "cell"]
        kernel = tf.concat([*for_cells, recurrent], 0)
    return [kernel, shared["row"], shared["column"]]


def _threads() -> int:
    """Gives the number of ops that TensorFlow runs side by side."""
    chosen = tf.config.threading.get_inter_op_parallelism_threads()
    chosen = chosen or int(os.environ.get("TF_NUM_INTEROP_THREADS") or 0)
    return max(chosen or os.cpu_count() or 1, 1)
