"""Dependency parsers for languages that have a Bible translation and no treebank.

Everything is imported on first use, so that work that needs no TensorFlow never waits for it.
"""

import importlib
from typing import Any

import wrapt

__version__ = "0.1.0"

_PACKAGES = (
    "corpus",
    "data",
    "evaluation",
    "layers",
    "models",
    "mst",
    "orthography",
    "projection",
    "serving",
    "trees",
)
_HOMES = {
    "InputError": "support.errors",
    "Parser": "parsing",
    "Sentence": "corpus",
    "Source": "workflows.sources",
    "evaluate": "evaluation",
    "export": "workflows.exporting",
    "load": "workflows.loading",
    "project": "workflows.projecting",
    "read_bible": "corpus",
    "read_conllu": "corpus",
    "train": "workflows.training",
    "transfer": "workflows.transferring",
    "write_conllu": "corpus",
}
_KERAS_CLASSES = {
    "layers": "MatrixLSTM PairTensor SubwordEmbedding TensorLSTM TimeDistributed WordVectorLookup",
    "models": "CrossEntropy LazyAdam NoisyRMSprop ParserNetwork SquaredError UAS",
}
__all__ = [*_PACKAGES, *_HOMES]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return importlib.import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)


class _NotYetImported:
    """Stands in Keras's registry for a class of ours, until importing it puts the class there."""

    def __init__(self, package: str, name: str) -> None:
        self._package, self.__name__ = package, name

    def from_config(self, config: dict[str, Any]) -> Any:
        return getattr(__getattr__(self._package), self.__name__).from_config(config)


@wrapt.when_imported("keras")
def _announce_classes(keras: Any) -> None:
    """Lets `keras.saving.load_model` open our files after no more than `import tlstm_keras`."""
    registry = keras.saving.get_custom_objects()
    for package, names in _KERAS_CLASSES.items():
        for name in names.split():
            registry.setdefault(f"{__name__}>{name}", _NotYetImported(package, name))
