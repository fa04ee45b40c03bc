"""The layouts in which the kernels want their arrays."""

import math

import numpy as np

from ...support.simd import CACHE_LINE_FLOATS, aligned_empty, aligned_zeros
from .kernels import BLOCK_LANES, PILE, TILE_COLUMNS, TILE_ROWS, UNIT_GROUP, Scratch


def in_whole_groups(units: int) -> int:
    """Rounds a number of units up to whole groups, which gives the kernels' `h`."""
    return _rounded_up(units, UNIT_GROUP)


def scratch(lanes: int, kernel: np.ndarray) -> Scratch:
    """Makes the working memory for that many lanes and a `(c + units, 4·units)` kernel."""
    rows, (inputs, gate_count) = PILE + BLOCK_LANES + TILE_ROWS, kernel.shape
    hidden, memory = aligned_zeros(2, lanes, in_whole_groups(gate_count // 4))
    joined, d_joined = aligned_empty(2, rows, _odd_lines(inputs + UNIT_GROUP))
    gates = aligned_zeros(rows, _odd_lines(gate_count + UNIT_GROUP))
    panels = gates.reshape(rows, -1, TILE_COLUMNS).swapaxes(0, 1)
    used_panels = panels[: math.ceil(gate_count / TILE_COLUMNS)]
    return Scratch(hidden, memory, joined, d_joined, gates, used_panels)


def with_overhang(gates: np.ndarray) -> np.ndarray:
    """Adds to `(n, 4·units)` the spare columns into which the last group of units reaches."""
    units = gates.shape[1] // 4
    return _widened(gates, 3 * units + in_whole_groups(units))


def blank_product(rows: int, columns: int) -> np.ndarray:
    """Makes zeros to add a product to, with the spare rows and columns that whole tiles need."""
    return aligned_zeros(_rounded_up(rows, TILE_ROWS), _rounded_up(columns, TILE_COLUMNS))[:rows]


def in_panels(matrix: np.ndarray) -> np.ndarray:
    """Cuts `(k, n)` into `(panels, k, TILE_COLUMNS)`, each of which is one run of memory."""
    matrix = _widened(matrix, _rounded_up(matrix.shape[1], TILE_COLUMNS))
    panels = aligned_empty(matrix.shape[1] // TILE_COLUMNS, len(matrix), TILE_COLUMNS)
    panels[:] = matrix.reshape(len(matrix), -1, TILE_COLUMNS).swapaxes(0, 1)
    return panels


def _widened(matrix: np.ndarray, width: int) -> np.ndarray:
    """Adds columns of zeros up to that width."""
    if matrix.shape[1] == width:
        return matrix
    wide = aligned_zeros(len(matrix), width)
    wide[:, : matrix.shape[1]] = matrix
    return wide


def _odd_lines(floats: int) -> int:
    """Rounds up to an odd number of cache lines, so that a column spreads over the whole cache."""
    return (math.ceil(floats / CACHE_LINE_FLOATS) | 1) * CACHE_LINE_FLOATS


def _rounded_up(number: int, multiple: int) -> int:
    return number + -number % multiple
