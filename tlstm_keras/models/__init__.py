"""The neural parser, and the losses, metric and optimisers that train it."""

from ..description import Architecture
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
