"""Running a parser's Keras network in TensorFlow, and loading and saving it."""

import functools
import tempfile
import threading
import zipfile
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from ..description.model_config import opening_model
from ..layers import in_process
from ..parsing.replies import Arrays, Reply
from ..runtime.scorer import RuntimeScorer
from ..runtime.weights import whole_weight
from ..support.errors import InputError
from ..support.storage import StrPath, writing
from .execution import run_graph, traced
from .network import ParserNetwork, Tensors
from .replies import INPUT_SIGNATURE, label_reply, label_signature, scoring_reply
from .stored_weights import without_random_draws


class KerasScorer:
    """Gives a network's replies from the weights that it has at the time of the call."""

    def __init__(self, network: ParserNetwork) -> None:
        self.network = network
        self._tracing = threading.Lock()
        self._graphs = functools.cache(functools.partial(_traced_graphs, network))

    def __call__(self, inputs: Arrays) -> Reply:
        with self._tracing:
            score, label = self._graphs()
        arrays = run_graph(score, inputs)

        def labels(heads: np.ndarray) -> np.ndarray:
            arcs = {"roles": arrays["roles"], "heads": np.maximum(heads, 0).astype(np.int32)}
            return run_graph(label, arcs)["label_scores"]

        return Reply(arrays, labels)


def load_network(path: StrPath) -> ParserNetwork:
    """Opens a `.keras` file in safe mode."""
    with opening_model(path):
        network = keras.saving.load_model(path, compile=False)
    if not isinstance(network, ParserNetwork):
        raise InputError(f"{path}: this Keras model is not a parser of tlstm-keras")
    return network


def network_of(scorer: RuntimeScorer) -> ParserNetwork:
    """Builds the Keras network that has the runtime's weights."""
    with without_random_draws():
        network = ParserNetwork(scorer.config.architecture, description=scorer.config.description)
    for name, weight in network.named_weights().items():
        weight.assign(whole_weight(scorer.weights, name, weight.shape))
    return network


def file_members(network: ParserNetwork) -> dict[str, bytes]:
    """Gives all that Keras puts in the network's file, by its name in the archive."""
    with tempfile.TemporaryDirectory() as folder:
        with writing(folder):
            network.save(Path(folder, "model.keras"))
        with zipfile.ZipFile(Path(folder, "model.keras")) as archive:
            return {name: archive.read(name) for name in archive.namelist()}


def _traced_graphs(network: ParserNetwork) -> tuple[Any, Any]:
    """Gives one graph that scores a batch, and one that labels its decoded arcs."""

    def score(**inputs: tf.Tensor) -> Tensors:
        return scoring_reply(network, inputs)

    def label(**inputs: tf.Tensor) -> Tensors:
        return label_reply(network, inputs)

    signature = dict(INPUT_SIGNATURE)
    if pretrained := network.architecture.pretrained:
        signature["encoded"] = tf.TensorSpec([None, None, pretrained.width], tf.float16)
    with in_process():
        return traced(score, **signature), traced(label, **label_signature(network))
