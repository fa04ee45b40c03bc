"""The parser that runs a neural network, and its model file.

This module does not import TensorFlow, which takes four seconds. The methods that need Keras
import `keras_scorer` when they are called.
"""

import sys
import threading
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..corpus import Sentence
from ..description import Architecture, Description, ModelConfig
from ..parsing.batched import BatchedParser
from ..parsing.replies import Arrays, Reply
from ..parsing.scores import Evidence
from ..pretrained import open_encoder, padded
from ..runtime.scorer import RuntimeScorer
from ..runtime.weights import compacted
from ..support.storage import StrPath, atomic_path
from .model_file import GRAPH_MEMBER, fits_runtime, graph_bytes, graph_of, open_runtime

if TYPE_CHECKING:
    from .keras_scorer import KerasScorer
    from .network import ParserNetwork


class NeuralParser(BatchedParser):
    """Parses with a `ParserNetwork`, which is available as `network`.

    A parser that is made from a network runs it in TensorFlow, and so follows its training. One
    that is loaded from a file runs in the quicker `runtime`, until its `network` is asked for.
    """

    def __init__(self, network: "ParserNetwork") -> None:
        super().__init__(network.description)
        self._engine = _Engine(None, network)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Opens a `.keras` file. Nothing in the file is run as code."""
        if not _has_gpu() and (runtime := open_runtime(Path(path))):
            return cls._in_runtime(runtime, None)
        from .keras_scorer import load_network

        return cls(load_network(path))

    @classmethod
    def of_finished(cls, network: "ParserNetwork") -> Self:
        """Makes a parser that is as quick as a loaded one, from a copy of the present weights.

        It does not see later training, unless that goes through its own `network`.
        """
        if _has_gpu() or not _is_plain(network):
            return cls(network)
        config = ModelConfig(network.architecture, network.description)
        weights = compacted({name: w.numpy() for name, w in network.named_weights().items()})
        return cls._in_runtime(RuntimeScorer(config, graph_of(config), weights), network)

    @classmethod
    def _in_runtime(cls, runtime: RuntimeScorer, network: "ParserNetwork | None") -> Self:
        parser = cls.__new__(cls)
        BatchedParser.__init__(parser, runtime.config.description)
        parser._engine = _Engine(runtime, network)
        return parser

    @property
    def network(self) -> "ParserNetwork":
        """The Keras network. Once it is asked for, the parser runs it and follows any changes."""
        return self._engine.switch_to_keras().network

    @property
    def architecture(self) -> Architecture:
        runtime = self._engine.runtime
        return runtime.config.architecture if runtime else self.network.architecture

    def copy_network(self, description: Description | None = None) -> "ParserNetwork":
        """Gives a `redescribed` copy of the network, without switching the parser to Keras."""
        network = self._engine.peek_network()
        return network.redescribed(description or network.description)

    def save(self, path: StrPath, *, compression: int = 1) -> None:
        """Writes one `.keras` file, atomically, with the runtime's graph and no optimiser's state.

        Args:
            compression: zlib's level. More than 1 pays only for weights that have been rounded.
        """
        from .keras_scorer import file_members

        bare = self.copy_network()
        with atomic_path(path) as scratch:
            members = file_members(bare)
            if _is_plain(bare):
                members[GRAPH_MEMBER] = graph_bytes(
                    ModelConfig(bare.architecture, bare.description)
                )
            with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, True, compression) as archive:
                for name, content in members.items():
                    archive.writestr(name, content)

    def _inputs(self, sentences: Sequence[Sentence], evidence: Sequence[Evidence]) -> Arrays:
        inputs = super()._inputs(sentences, evidence)
        if (pretrained := self.architecture.pretrained) is None:
            return inputs
        words, orthography = [s.words for s in sentences], self.description.orthography
        vectors = open_encoder(pretrained).vectors(words, orthography, keep=False)
        return {**inputs, "encoded": padded(vectors)}

    def _predict(self, inputs: Arrays) -> Reply:
        return (self._engine.runtime or self._engine.switch_to_keras())(inputs)


class _Engine:
    """Holds the runtime or the Keras network. The copies that `with_description` makes share it."""

    def __init__(self, runtime: RuntimeScorer | None, network: "ParserNetwork | None") -> None:
        self.runtime, self._network = runtime, network
        self._keras: KerasScorer | None = None
        self._switching = threading.RLock()

    def peek_network(self) -> "ParserNetwork":
        """Gives the network to a caller that will not change it or hand it on."""
        from .keras_scorer import network_of

        with self._switching:
            if self._network is not None:
                return self._network
            assert self.runtime is not None
            return network_of(self.runtime)

    def switch_to_keras(self) -> "KerasScorer":
        from .keras_scorer import KerasScorer

        with self._switching:
            if self._keras is None:
                self._network = self.peek_network()
                self._keras, self.runtime = KerasScorer(self._network), None
            return self._keras


def _is_plain(network: "ParserNetwork") -> bool:
    """Whether the runtime would compute just what this network does. A subclass may do more."""
    from .network import ParserNetwork

    return type(network) is ParserNetwork and fits_runtime(network.architecture)


def _has_gpu() -> bool:
    """Whether the program has imported TensorFlow, and that has found a GPU."""
    tensorflow = sys.modules.get("tensorflow")
    return tensorflow is not None and bool(tensorflow.config.get_visible_devices("GPU"))
