"""The runtime's graph in a model file, and opening that file without TensorFlow.

A file that `NeuralParser.save` wrote holds its graph. For any other, TensorFlow converts the
network once, and the graph is kept in the cache.
"""

import dataclasses
import json
import zipfile
from pathlib import Path

from .. import __version__
from ..description import Architecture, ModelConfig
from ..description.model_config import architecture_from_json, opening_model
from ..runtime.graph import GRAPH_VERSION, Json
from ..runtime.scorer import RuntimeScorer
from ..runtime.weights import read_weights
from ..support.storage import cached, digest

GRAPH_MEMBER = "graph.json"
_NETWORK_CLASS = "tlstm_keras>ParserNetwork"
# A wider Tensor-LSTM is mostly large matrix products, which TensorFlow is better at.
_MOST_TENSOR_UNITS = 32
_converted_here: dict[str, Json] = {}


def fits_runtime(architecture: Architecture) -> bool:
    """Tells whether the runtime can run a network: a narrow one with no vectors or encoder."""
    is_narrow = architecture.width <= _MOST_TENSOR_UNITS
    return is_narrow and not architecture.wiring.word_vectors and not architecture.pretrained


def open_runtime(path: Path) -> RuntimeScorer | None:
    """Opens a model file for the runtime, or gives `None` if only Keras can run it."""
    with opening_model(path), zipfile.ZipFile(path) as archive:
        stored = json.loads(archive.read("config.json"))
        if stored.get("registered_name") != _NETWORK_CLASS:
            return None
        config = ModelConfig.from_json(stored["config"])
        if not fits_runtime(config.architecture):
            return None
        content = archive.read("model.weights.h5")
        graph = json.loads(archive.read(GRAPH_MEMBER)) if GRAPH_MEMBER in archive.namelist() else {}
        is_own_graph = _is_graph_of(graph, config)
    graph = graph if is_own_graph else _cached_graph(config, path)
    with opening_model(path):
        return RuntimeScorer(config, graph, read_weights(content, graph["weights"]))


def graph_of(config: ModelConfig) -> Json:
    """Converts a network, unless this process has already converted one of the same form."""
    from .conversion import converted  # It imports TensorFlow.

    origin = _origin(config)
    key = digest(origin)
    if key not in _converted_here:
        _converted_here[key] = origin | converted(config)
    return _converted_here[key]


def graph_bytes(config: ModelConfig) -> bytes:
    """Gives the content of `GRAPH_MEMBER`."""
    return json.dumps(graph_of(config), separators=(",", ":")).encode()


def _origin(config: ModelConfig) -> Json:
    """Gives all that a graph depends on. A graph records it."""
    inventories = config.description.inventories.items()
    return {
        "version": GRAPH_VERSION,
        "architecture": dataclasses.asdict(config.architecture),
        "classes": digest({name: (own.classes, own.taught) for name, own in inventories}),
    }


def _is_graph_of(graph: Json, config: ModelConfig) -> bool:
    origin = _origin(config)
    if any(graph.get(key) != origin[key] for key in ("version", "classes")):
        return False
    # Fields that `Architecture` has gained since the graph was made take their defaults.
    return architecture_from_json(graph["architecture"]) == config.architecture


def _cached_graph(config: ModelConfig, model: Path) -> Json:
    def write(path: Path) -> None:
        with opening_model(model):
            content = graph_bytes(config)
        path.write_bytes(content)

    entry = cached(f"graphs/{digest(__version__, _origin(config))}.json", write)
    return json.loads(entry.read_bytes())
