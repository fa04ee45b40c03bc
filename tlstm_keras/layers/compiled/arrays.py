"""The layouts in which the kernels want their arrays."""

import math

import numpy as np

from .kernels import BLOCK_LANES, PILE, TILE_COLUMNS, TILE_ROWS, UNIT_GROUP, Scratch

_CACHE_LINE_FLOATS = 16


def empty(*shape: int) -> np.ndarray:
    """Makes an array that starts on a cache line, which TensorFlow takes over without a copy."""
    size = math.prod(shape)
    memory = np.empty(size + _CACHE_LINE_FLOATS, np.float32)
    start = -(memory.ctypes.data // memory.itemsize) % _CACHE_LINE_FLOATS
    return memory[start : start + size].reshape(shape)


def zeros(*shape: int) -> np.ndarray:
    """Makes such an array of zeros."""
    array = empty(*shape)
    array.view(np.uint8).fill(0)  # NumPy fills bytes several times faster than floats.
    return array


def scratch(lanes: int, kernel: np.ndarray) -> Scratch:
    """Makes the working memory for so many lanes and a `(c + units, 4h)` kernel."""
    rows, h = PILE + BLOCK_LANES + TILE_ROWS, kernel.shape[1] // 4
    hidden, memory = zeros(2, lanes, h)
    joined, d_joined = empty(2, rows, _odd_lines(len(kernel) + UNIT_GROUP))
    gates = empty(rows, _odd_lines(4 * h))
    gate_panels = gates.reshape(rows, -1, TILE_COLUMNS).swapaxes(0, 1)[: 4 * h // TILE_COLUMNS]
    return Scratch(hidden, memory, joined, d_joined, gates, gate_panels)


def padded_gates(gates: np.ndarray) -> np.ndarray:
    """Turns `(n, 4·units)` into `(n, 4h)`. The added units get zeros, so their states stay 0."""
    units = gates.shape[1] // 4
    h = _rounded_up(units, UNIT_GROUP)
    return _widened(gates.reshape(-1, units), h).reshape(-1, 4 * h)


def unpadded_gates(gates: np.ndarray, units: int) -> np.ndarray:
    """Turns `(n, 4h)` into `(n, 4·units)`."""
    return gates.reshape(-1, gates.shape[1] // 4)[:, :units].reshape(-1, 4 * units)


def in_panels(matrix: np.ndarray) -> np.ndarray:
    """Cuts `(k, n)` into `(panels, k, TILE_COLUMNS)`, each of which is one run of memory."""
    matrix = _widened(matrix, _rounded_up(matrix.shape[1], TILE_COLUMNS))
    panels = empty(matrix.shape[1] // TILE_COLUMNS, len(matrix), TILE_COLUMNS)
    panels[:] = matrix.reshape(len(matrix), -1, TILE_COLUMNS).swapaxes(0, 1)
    return panels


def _widened(matrix: np.ndarray, width: int) -> np.ndarray:
    """Adds columns of zeros up to that width."""
    if matrix.shape[1] == width:
        return matrix
    wide = zeros(len(matrix), width)
    wide[:, : matrix.shape[1]] = matrix
    return wide


def _odd_lines(floats: int) -> int:
    """Rounds up to an odd number of cache lines, so that a column spreads over the whole cache."""
    return (math.ceil(floats / _CACHE_LINE_FLOATS) | 1) * _CACHE_LINE_FLOATS


def _rounded_up(number: int, multiple: int) -> int:
    return number + -number % multiple
