"""Carrying parses from source translations to a target: alignment, voting and word vectors.

The modules that need numba or SciPy are imported by name, as `projection.vectors` is.
"""

import importlib
from types import ModuleType

from .settings import Settings

__all__ = ["Settings"]


def __getattr__(name: str) -> ModuleType:
    if name in ("sentence_alignment", "vectors", "word_alignment"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
