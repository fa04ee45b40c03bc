"""How a parser's graph is traced and run in this process."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import tensorflow as tf

from ..internals.tensorflow_hooks import ONE_THREAD_EXECUTOR


def traced(function: Callable[..., Mapping[str, tf.Tensor]], **inputs: tf.TensorSpec) -> Any:
    """Traces a function with each loop as one op, as `run_graph` needs. Any executor can run it."""
    with tf.experimental.function_executor_type(ONE_THREAD_EXECUTOR):
        return tf.function(function, autograph=False).get_concrete_function(**inputs)


def run_graph(
    graph: Callable[..., Mapping[str, tf.Tensor]], inputs: Mapping[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """Runs a graph on the calling thread, since its ops are too small to share among threads."""
    tensors = {name: tf.constant(array) for name, array in inputs.items()}
    with tf.experimental.function_executor_type(_executor()):
        return {name: tensor.numpy() for name, tensor in graph(**tensors).items()}


@functools.cache
def _executor() -> str:
    return "" if tf.config.list_logical_devices("GPU") else ONE_THREAD_EXECUTOR
