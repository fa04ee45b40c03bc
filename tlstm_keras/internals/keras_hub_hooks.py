"""What it takes to load an encoder with KerasHub, in little memory, and to run it fast."""

import contextlib
import functools
import importlib
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import keras.src.backend
import safetensors
import tensorflow as tf
from keras.src.backend.common import masking
from tensorflow.python.ops import control_flow_assert

_WORD_TABLE = "embeddings.word_embeddings.weight"
_ROWS_AT_ONCE = 20_000


def _import_keras_hub() -> ModuleType:
    """Imports KerasHub 0.32, after putting two functions back where Keras had them before 3.16."""
    for name in ("get_keras_mask", "set_keras_mask"):
        if not hasattr(keras.src.backend, name):
            setattr(keras.src.backend, name, getattr(masking, name))
    return importlib.import_module("keras_hub")


keras_hub = _import_keras_hub()


def unguarded_asserts() -> contextlib.AbstractContextManager[Any]:
    """In this block, the checks of ragged tensors are traced as plain ops.

    TensorFlow would wrap each of a tokeniser's hundreds in an `If`. Those are slow to trace, and in
    an export they wait for a second thread, which a machine with one core does not have.
    """

    def plain(condition: Any, data: Any, *_: Any, **__: Any) -> Any:
        return tf.raw_ops.Assert(condition=condition, data=data)

    return mock.patch.object(control_flow_assert, "Assert", plain)


@contextlib.contextmanager
def frugal_loading(weights_file: Path) -> Iterator[None]:
    """Makes KerasHub load a backbone in little memory: from zeros, with its word table in parts.

    KerasHub would first draw all weights at random, and then hold XLM-R's table five times over.
    """
    loader = importlib.import_module("keras_hub.src.utils.transformers.safetensor_utils")
    port_whole = loader.SafetensorLoader.port_weight

    def port_weight(self: Any, keras_variable: Any, hf_weight_key: str, **options: Any) -> None:
        if hf_weight_key == _WORD_TABLE:
            _read_word_table(weights_file, keras_variable.value)
        else:
            port_whole(self, keras_variable, hf_weight_key, **options)

    def zeros(initializer: Any, shape: Any, dtype: Any = None) -> tf.Tensor:
        return tf.zeros(shape, dtype)

    with (
        mock.patch.object(loader.SafetensorLoader, "port_weight", port_weight),
        mock.patch.object(keras.initializers.TruncatedNormal, "__call__", zeros),
    ):
        yield


def _read_word_table(weights_file: Path, table: tf.Variable) -> None:
    for start in range(0, table.shape[0], _ROWS_AT_ONCE):
        rows = slice(start, min(start + _ROWS_AT_ONCE, table.shape[0]))
        # Closing the file releases the pages that were read.
        with safetensors.safe_open(weights_file, framework="np") as file:
            key = min(key for key in list(file.keys()) if key.endswith(_WORD_TABLE))
            table[rows].assign(file.get_slice(key)[rows].astype("float32"))


def speed_up(backbone: Any) -> None:
    """Gives a backbone's largest layers ops that are faster on a CPU, with the same results."""
    table = backbone.token_embedding.embeddings.value
    # Keras reads the whole variable first, which copies one that was assigned in parts.
    backbone.token_embedding.call = lambda inputs, **_: tf.gather(table, inputs)
    for block in backbone.transformer_layers:
        for dense in (block._feedforward_intermediate_dense, block._feedforward_output_dense):
            dense.call = functools.partial(_in_square_parts, dense)


def _in_square_parts(dense: keras.layers.Dense, inputs: tf.Tensor, training: Any = None) -> Any:
    """Applies a wide dense layer in square parts, which TensorFlow does nearly twice as fast."""
    width, units = dense.kernel.shape
    rows = tf.reshape(inputs, [-1, width])
    parts = [
        dense.activation(rows @ dense.kernel[:, at : at + width] + dense.bias[at : at + width])
        for at in range(0, units, width)
    ]
    shape = tf.shape(inputs)
    return tf.reshape(tf.concat(parts, 1), [shape[0], shape[1], units])
