"""How a parser's graph is traced and run in this process."""

import contextlib
import functools
from collections.abc import Callable, Mapping

import numpy as np
import tensorflow as tf

_ONE_THREAD = "SINGLE_THREADED_EXECUTOR"


def tracing() -> contextlib.AbstractContextManager[None]:
    """Keeps each loop as one op, as `run_graph` needs. Any other executor can run that too."""
    return tf.experimental.function_executor_type(_ONE_THREAD)


def run_graph(
    graph: Callable[..., Mapping[str, tf.Tensor]], inputs: Mapping[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """Runs on the calling thread: each batch has its own, and the ops are too small to share."""
    tensors = {name: tf.constant(array) for name, array in inputs.items()}
    with tf.experimental.function_executor_type(_executor()):
        return {name: tensor.numpy() for name, tensor in graph(**tensors).items()}


@functools.cache
def _executor() -> str:
    return "" if tf.config.list_logical_devices("GPU") else _ONE_THREAD
