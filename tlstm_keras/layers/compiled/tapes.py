"""Keeps the forward pass's tapes for the backward pass, while the graph carries only a ticket.

A tape holds the values of each step that the gradient needs. TensorFlow copies each tensor that it
hands to Python, and the tapes are the largest of all, so they stay here under a number.
"""

import itertools
import weakref

import numpy as np

from ...support.simd import aligned_empty

_numbers = itertools.count()
_kept: dict[int, list[np.ndarray]] = {}


def deposit(tapes: list[np.ndarray]) -> np.ndarray:
    """Keeps the tapes until they are claimed or the returned ticket is freed."""
    # TensorFlow adopts an aligned array without a copy, so the ticket lives as long as its tensor.
    ticket = aligned_empty(2).view(np.int64)
    ticket[0] = number = next(_numbers)
    _kept[number] = tapes
    weakref.finalize(ticket, _kept.pop, number, None)
    return ticket


def claim(ticket: np.ndarray) -> list[np.ndarray]:
    """Gives the ticket's tapes once. The list is empty if they are no longer kept."""
    return _kept.pop(int(ticket[0]), [])
