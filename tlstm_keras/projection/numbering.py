"""Gives strings numbers, so that arrays can stand for them."""

from collections.abc import Sequence

import numpy as np


def factorise(items: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """Returns the distinct items in order of appearance, and each item's index among them."""
    index = {item: position for position, item in enumerate(dict.fromkeys(items))}
    return list(index), np.fromiter(map(index.__getitem__, items), np.int32, len(items))
