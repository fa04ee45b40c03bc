"""Scores, significance tests and drawings of trees."""

from .drawing import Drawing, draw
from .scores import METRICS, TABLES, Evaluation, Score, evaluate
from .significance import Difference, compare

__all__ = [
    "METRICS",
    "TABLES",
    "Difference",
    "Drawing",
    "Evaluation",
    "Score",
    "compare",
    "draw",
    "evaluate",
]
