"""Decoders, which turn arc scores into trees.

Scores are `w × (w+1)`: row = dependent, column = head, column 0 = root. `-inf` forbids an arc, and
the score of a word as its own head is ignored. A tree is `w` heads, counted from 1.
"""

from .decoders import (
    DECODERS,
    FactoredSiblings,
    approximate,
    decode_batch,
    edmonds,
    eisner,
    k_best_edmonds,
    k_best_eisner,
    marginals,
)

__all__ = [
    "DECODERS",
    "FactoredSiblings",
    "approximate",
    "decode_batch",
    "edmonds",
    "eisner",
    "k_best_edmonds",
    "k_best_eisner",
    "marginals",
]
