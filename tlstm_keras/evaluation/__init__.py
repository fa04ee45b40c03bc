"""Scores, significance tests and drawings of trees."""

from .scores import METRICS, TABLES, Evaluation, Score, evaluate
from .significance import Difference, compare

__all__ = ["METRICS", "TABLES", "Difference", "Evaluation", "Score", "compare", "evaluate"]
