"""Tracing the numeric part of a network, with a placeholder for each call of an LSTM."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import keras
import tensorflow as tf

from ...description import ModelConfig
from ...internals.keras_hooks import sublayers
from ...layers import MatrixLSTM, TensorLSTM
from ...outputs import WORD_OUTPUTS
from ...runtime.graph import Json
from ..encoder import Encoding
from ..featuriser import Features
from ..network import ParserNetwork, Tensors
from ..replies import label_reply, label_signature, tree_reply, word_reply
from ..stored_weights import without_random_draws
from .steps import LayerCall, StepCutter


def converted(config: ModelConfig) -> Json:
    """Gives the `weights` and `functions` of the graph of every network with this configuration."""
    with _in_float32(), without_random_draws():
        network = ParserNetwork(config.architecture, description=config.description)
    network.featuriser.call = _ready_features  # type: ignore[method-assign]
    by_tag = tf.TensorSpec([None, None, len(network.tags)])
    features = {
        "mask": tf.TensorSpec([None, None], tf.bool),
        "subwords": tf.TensorSpec([None, None, config.architecture.embedding_width]),
        "given_tags": by_tag,
        "tag_weights": by_tag,
    }
    encoded: dict[str, tf.TensorSpec] = {}

    def score(inputs: Tensors) -> Tensors:
        encoding, reply = tree_reply(network, inputs)
        encoded.update({k: tf.TensorSpec(v.shape) for k, v in encoding._asdict().items()})
        return reply | encoding._asdict()

    def label(inputs: Tensors) -> Tensors:
        return label_reply(network, inputs)

    def classify(name: str, inputs: Tensors) -> Tensors:
        return word_reply(network, name, Encoding(**inputs))

    functions = {
        "score": _function(network, score, features),
        "label": _function(network, label, label_signature(network)),
    }
    # Each word output has a function of its own, to be run on only the words that need it.
    for name in filter(config.description.taught_classes, WORD_OUTPUTS):
        functions[name] = _function(network, functools.partial(classify, name), encoded)
    shapes = {name: list(weight.shape) for name, weight in network.named_weights().items()}
    return {"weights": shapes, "functions": functions}


@contextlib.contextmanager
def _in_float32() -> Iterator[None]:
    policy = keras.config.dtype_policy()
    keras.config.set_dtype_policy("float32")
    try:
        yield
    finally:
        keras.config.set_dtype_policy(policy)


def _ready_features(inputs: Tensors, training: bool = False) -> Features:
    """Stands in for the featuriser, whose work on strings the runtime does itself."""
    return Features(vectors=None, **inputs)


def _function(
    network: ParserNetwork,
    reply: Callable[[Tensors], Tensors],
    signature: dict[str, tf.TensorSpec],
) -> Json:
    calls: dict[str, LayerCall] = {}
    for layer in sublayers(network):
        if isinstance(layer, MatrixLSTM | TensorLSTM):
            layer.call = functools.partial(_placeholder, calls, layer)  # type: ignore[method-assign]
        elif isinstance(layer, keras.layers.Dense):
            layer.call = functools.partial(_dense, layer)
    traced = tf.function(lambda **inputs: reply(inputs), autograph=False)
    function = traced.get_concrete_function(**signature)
    return StepCutter(function, calls, network.named_weights()).to_json()


def _dense(layer: keras.layers.Dense, inputs: tf.Tensor, training: bool = False) -> tf.Tensor:
    """Stands in for the layer's `call`, which takes a dozen operations to reshape its input."""
    outputs = tf.matmul(inputs, layer.kernel)
    return layer.activation(outputs + layer.bias if layer.use_bias else outputs)


def _placeholder(
    calls: dict[str, LayerCall],
    layer: MatrixLSTM | TensorLSTM,
    inputs: Any,
    mask: tf.Tensor,
    training: bool = False,
    readout: tf.Tensor | None = None,
) -> tf.Tensor:
    """Stands in for the layer's `call`, and notes its arguments in `calls`."""
    *shape, width = layer.compute_output_shape(keras.tree.map_structure(_shape_of, inputs))
    shape.append(width if readout is None else readout.shape[1])
    readout = None if readout is None else tf.convert_to_tensor(readout)
    outputs = tf.compat.v1.placeholder(tf.float32, shape)
    calls[outputs.op.name] = LayerCall(layer, [mask, *keras.tree.flatten(inputs)], readout)
    return outputs


def _shape_of(tensor: tf.Tensor) -> tuple[int | None, ...]:
    return tuple(tensor.shape)
