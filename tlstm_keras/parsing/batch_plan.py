"""Cutting sentences into batches by their cost."""

import numpy as np


def plan_batches(
    lengths: np.ndarray, max_words: int, max_cells: int, order: np.ndarray | None = None
) -> list[np.ndarray]:
    """Groups the indices of sentences of like length. Both budgets count the padding.

    A batch of `b` sentences of up to `n` words has `b·n` words and `b·n·(n+1)` cells. A sentence
    that is over a budget by itself gets a batch to itself.

    Args:
        order: a permutation that settles ties. The number of batches does not depend on it.
    """
    order = np.arange(len(lengths)) if order is None else order
    order = order[np.argsort(-lengths[order], kind="stable")]
    batches, start = [], 0
    while start < len(order):
        longest = int(lengths[order[start]])
        size = max(1, min(max_words // longest, max_cells // (longest * (longest + 1))))
        batches.append(order[start : start + size])
        start += size
    return batches
