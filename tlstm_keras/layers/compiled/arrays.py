"""One direction of an LSTM on NumPy arrays, which are checked and laid out for the kernels."""

import math
from typing import NamedTuple

import numpy as np

from . import kernels
from .kernels import TILE_COLUMNS, TILE_ROWS, UNIT_GROUP, Inputs, Route, Scratch

_CACHE_LINE_FLOATS = 16


class Direction(NamedTuple):
    """One of the four ways in which an LSTM can cross a tensor of cells."""

    along_rows: bool
    reverse: bool


def forward(
    direction: Direction,
    mask: np.ndarray,
    kernel: np.ndarray,
    features: np.ndarray,
    by_row: np.ndarray,
    by_column: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Gives the `(cells, units)` states, and the tape for `backward`.

    Args:
        mask: `(batch, a, b)`, true for the cells that count.
        kernel: `(c + units, 4·units)`, for a cell's features followed by the previous state.
        features, by_row, by_column: as in `Inputs`, with `units` in place of `h`.
    """
    units, weights = kernel.shape[1] // 4, _padded_kernel(kernel)
    h = weights.shape[1] // 4
    inputs = Inputs(features, _padded_gates(by_row), _padded_gates(by_column))
    _check_shapes(mask, inputs, len(kernel) - units)
    route = _route(direction, mask, inputs)
    states, tape = _zeros(mask.size, h), _empty(len(route.visits), 6 * h)
    scratch = _scratch(direction, mask, weights)
    kernels.forward(route, inputs, _in_panels(weights), scratch, states, tape)
    return states[:, :units], tape


def backward(
    direction: Direction,
    mask: np.ndarray,
    kernel: np.ndarray,
    features: np.ndarray,
    by_row: np.ndarray,
    by_column: np.ndarray,
    tape: np.ndarray,
    upstream: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """Gives the gradients of `kernel`, `features`, `by_row` and `by_column` in `forward`.

    Args:
        upstream: `(cells, units)`, the gradient of the states.
    """
    units, weights = kernel.shape[1] // 4, _padded_kernel(kernel)
    h = weights.shape[1] // 4
    d_terms = (_zeros(len(term), 4 * h) for term in (by_row, by_column))
    d_inputs = Inputs(_zeros(*features.shape), *d_terms)
    d_weights = _zeros(len(weights) + TILE_ROWS, 4 * h)
    kernels.backward(
        _route(direction, mask, d_inputs),
        features,
        _in_panels(weights.T),
        _scratch(direction, mask, weights),
        tape,
        _widened(upstream, h),
        d_inputs,
        d_weights,
    )
    d_kernel = np.concatenate([d_weights[h : len(weights)], d_weights[:units]])
    d_kernel, d_by_row, d_by_column = (
        gates.reshape(-1, 4, h)[..., :units].reshape(-1, 4 * units)
        for gates in (d_kernel, d_inputs.by_row, d_inputs.by_column)
    )
    return d_kernel, d_inputs.features, d_by_row, d_by_column


def _check_shapes(mask: np.ndarray, inputs: Inputs, width: int) -> None:
    """Refuses arrays that the kernels would read beyond their ends."""
    batch, a, b = mask.shape
    if (
        inputs.features.shape != (mask.size, width)
        or len(inputs.by_row) not in (1, batch * a)
        or len(inputs.by_column) not in (1, batch * b)
    ):
        raise ValueError(
            f"The LSTM's inputs do not fit its kernel or its mask of the shape {mask.shape}."
        )


def _route(direction: Direction, mask: np.ndarray, inputs: Inputs) -> Route:
    return Route(*kernels.plan_visits(mask, *direction, len(inputs.by_row), len(inputs.by_column)))


def _scratch(direction: Direction, mask: np.ndarray, weights: np.ndarray) -> Scratch:
    lanes, h = len(mask) * mask.shape[1 if direction.along_rows else 2], weights.shape[1] // 4
    rows = kernels.PILE + kernels.BLOCK_LANES + TILE_ROWS
    joined, gates = (_zeros(rows, _odd_lines(n)) for n in (len(weights) + TILE_ROWS, 4 * h))
    gate_panels = gates.reshape(rows, -1, TILE_COLUMNS).swapaxes(0, 1)[: 4 * h // TILE_COLUMNS]
    hidden, memory = _zeros(2, lanes, h)
    return Scratch(hidden, memory, joined, gates, gate_panels, _empty(*joined.shape))


def _odd_lines(floats: int) -> int:
    """Rounds up to an odd number of cache lines, so that a column spreads over the whole cache."""
    return (_rounded_up(floats, _CACHE_LINE_FLOATS) // _CACHE_LINE_FLOATS | 1) * _CACHE_LINE_FLOATS


def _padded_kernel(kernel: np.ndarray) -> np.ndarray:
    """Turns `(c + units, 4·units)` into `(h + c, 4h)`. The added units always have the state 0."""
    units, gates = kernel.shape[1] // 4, _padded_gates(kernel)
    unused = np.zeros((-units % UNIT_GROUP, gates.shape[1]), np.float32)
    return np.concatenate([gates[-units:], unused, gates[:-units]])


def _padded_gates(gates: np.ndarray) -> np.ndarray:
    """Turns `(n, 4·units)` into `(n, 4h)`."""
    units = gates.shape[1] // 4
    h = _rounded_up(units, UNIT_GROUP)
    return _widened(gates.reshape(-1, units), h).reshape(-1, 4 * h)


def _in_panels(matrix: np.ndarray) -> np.ndarray:
    """Cuts `(k, n)` into `(panels, k, TILE_COLUMNS)`, each of which is one run of memory."""
    matrix = _widened(matrix, _rounded_up(matrix.shape[1], TILE_COLUMNS))
    panels = _empty(matrix.shape[1] // TILE_COLUMNS, len(matrix), TILE_COLUMNS)
    panels[:] = matrix.reshape(len(matrix), -1, TILE_COLUMNS).swapaxes(0, 1)
    return panels


def _widened(matrix: np.ndarray, width: int) -> np.ndarray:
    """Adds columns of zeros up to that width."""
    if matrix.shape[1] == width:
        return matrix
    wide = _zeros(len(matrix), width)
    wide[:, : matrix.shape[1]] = matrix
    return wide


def _rounded_up(number: int, multiple: int) -> int:
    return number + -number % multiple


def _empty(*shape: int) -> np.ndarray:
    """Makes an array that starts on a cache line, which TensorFlow takes over without a copy."""
    size = math.prod(shape)
    memory = np.empty(size + _CACHE_LINE_FLOATS, np.float32)
    start = -(memory.ctypes.data // memory.itemsize) % _CACHE_LINE_FLOATS
    return memory[start : start + size].reshape(shape)


def _zeros(*shape: int) -> np.ndarray:
    array = _empty(*shape)
    array.view(np.uint8).fill(0)  # NumPy fills bytes several times faster than floats.
    return array
