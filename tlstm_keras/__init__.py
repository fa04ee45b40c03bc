"""Dependency parsers for languages that have a Bible translation and no treebank.

Everything is imported on first use, so that work that needs no TensorFlow never waits for it.
"""

import importlib
from typing import Any

from .internals.keras_registry import announce_classes

__version__ = "0.2.0"

_PACKAGES = (
    "corpus",
    "data",
    "evaluation",
    "layers",
    "models",
    "mst",
    "orthography",
    "projection",
    "review",
    "serving",
    "training",
    "trees",
)
_HOMES = {
    "InputError": "support.errors",
    "Layout": "corpus.layout",
    "Parser": "parsing",
    "Sentence": "corpus",
    "Source": "workflows.sources",
    "evaluate": "evaluation",
    "export": "workflows.exporting",
    "load": "workflows.loading",
    "parse_files": "workflows.parsing",
    "prepare": "workflows.vote_lessons",
    "project": "workflows.projecting",
    "read_bible": "corpus",
    "read_conllu": "corpus",
    "release": "workflows.releasing",
    "train": "workflows.training",
    "transfer": "workflows.transferring",
    "words_to_tag": "workflows.word_list",
    "write_conllu": "corpus",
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


announce_classes()
