"""The neural parser, and the losses, metric and optimisers that train it.

Each name is imported on first use, since `NeuralParser` can work without TensorFlow.
"""

import importlib
from typing import TYPE_CHECKING, Any

from ..description import Architecture

if TYPE_CHECKING:
    from .losses import CrossEntropy, SquaredError
    from .metrics import UAS
    from .network import ParserNetwork
    from .neural_parser import NeuralParser
    from .optimizers import LazyAdam, NoisyRMSprop

__all__ = [
    "UAS",
    "Architecture",
    "CrossEntropy",
    "LazyAdam",
    "NeuralParser",
    "NoisyRMSprop",
    "ParserNetwork",
    "SquaredError",
]

_HOMES = {
    "CrossEntropy": "losses",
    "LazyAdam": "optimizers",
    "NeuralParser": "neural_parser",
    "NoisyRMSprop": "optimizers",
    "ParserNetwork": "network",
    "SquaredError": "losses",
    "UAS": "metrics",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
