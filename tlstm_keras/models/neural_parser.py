"""A network as a parser, and its file."""

import functools
import tempfile
import threading
import zipfile
from pathlib import Path
from typing import Any, Self

import keras

from ..corpus import Tokenizer
from ..parsing.batched import Arrays, BatchedParser
from ..support.errors import InputError
from ..support.storage import StrPath, atomic_path
from .execution import run_graph, traced
from .network import INPUT_SIGNATURE, ParserNetwork


class NeuralParser(BatchedParser):
    """Parses with a `ParserNetwork`, which stays at hand as `network`."""

    def __init__(self, network: ParserNetwork) -> None:
        self.network = network
        self.tag_names, self.label_names = network.tags, network.labels
        config = network.vocabulary.tokenizer
        self.tokenizer = Tokenizer() if config is None else Tokenizer.from_config(config)
        self._tracing = threading.Lock()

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
        return cls(network)

    def save(self, path: StrPath, *, compression: int = 1) -> None:
        """Writes one `.keras` file, atomically and without the optimiser's state.

        Args:
            compression: zlib's level. More than 1 pays only for weights that have been rounded.
        """
        bare = self.network.extended((), (), self.network.vocabulary.tokenizer)
        with tempfile.TemporaryDirectory() as folder, atomic_path(path) as scratch:
            bare.save(Path(folder, "model.keras"))
            with (
                zipfile.ZipFile(Path(folder, "model.keras")) as plain,
                zipfile.ZipFile(
                    scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=compression
                ) as packed,
            ):
                for name in plain.namelist():
                    packed.writestr(name, plain.read(name))

    @functools.cached_property
    def _reply(self) -> Any:
        return traced(lambda **inputs: self.network.reply(inputs), **INPUT_SIGNATURE)

    def _predict(self, inputs: Arrays) -> Arrays:
        with self._tracing:
            reply = self._reply
        return run_graph(reply, inputs)
