"""A network as a parser, and its file."""

import functools
import tempfile
import threading
import zipfile
from pathlib import Path
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf

from ..description.model_config import completed
from ..parsing.batched import BatchedParser
from ..parsing.replies import Arrays, Reply
from ..support.errors import InputError
from ..support.storage import StrPath, atomic_path, writing
from .execution import run_graph, traced
from .network import ParserNetwork, Tensors
from .replies import INPUT_SIGNATURE, label_scores, scoring_reply


class NeuralParser(BatchedParser):
    """Parses with a `ParserNetwork`, which stays at hand as `network`."""

    def __init__(self, network: ParserNetwork) -> None:
        super().__init__(network.description)
        self.network = network
        self._tracing = threading.Lock()
        self._graphs = functools.cache(functools.partial(_traced_graphs, network))

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Opens a `.keras` file in safe mode."""
        try:
            network = keras.saving.load_model(path, compile=False)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except Exception as error:  # Keras, h5py, json and zlib each have their own.
            cause = str(error).partition("\n")[0][:200]
            raise InputError(f"{path}: the model file is damaged ({cause})") from error
        if not isinstance(network, ParserNetwork):
            raise InputError(f"{path}: this Keras model is not a parser of tlstm-keras")
        network.description = completed(network.description, Path(path))
        return cls(network)

    def save(self, path: StrPath, *, compression: int = 1) -> None:
        """Writes one `.keras` file, atomically and without the optimiser's state.

        Args:
            compression: zlib's level. More than 1 pays only for weights that have been rounded.
        """
        bare = self.network.redescribed(self.network.description)
        with atomic_path(path) as scratch, tempfile.TemporaryDirectory() as folder:
            with writing(folder):
                bare.save(Path(folder, "model.keras"))
            with (
                zipfile.ZipFile(Path(folder, "model.keras")) as plain,
                zipfile.ZipFile(
                    scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=compression
                ) as packed,
            ):
                for name in plain.namelist():
                    packed.writestr(name, plain.read(name))

    def _predict(self, inputs: Arrays) -> Reply:
        with self._tracing:
            score, label = self._graphs()
        arrays = run_graph(score, inputs)

        def labels(heads: np.ndarray) -> np.ndarray:
            arcs = {"roles": arrays["roles"], "heads": np.maximum(heads, 0).astype(np.int32)}
            return run_graph(label, arcs)["label_scores"]

        return Reply(arrays, labels)


def _traced_graphs(network: ParserNetwork) -> tuple[Any, Any]:
    """One that scores a batch, and one that labels its decoded arcs."""

    def score(**inputs: tf.Tensor) -> Tensors:
        return scoring_reply(network, inputs)

    def label(roles: tf.Tensor, heads: tf.Tensor) -> Tensors:
        return {"label_scores": label_scores(network, roles, heads)}

    roles = tf.TensorSpec([None, None, 2 * network.architecture.label_width])
    heads = tf.TensorSpec([None, None], tf.int32)
    return traced(score, **INPUT_SIGNATURE), traced(label, roles=roles, heads=heads)
