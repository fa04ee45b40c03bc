"""The compiled loops of one direction of an LSTM on a CPU, forward and backward.

The input is a tensor of `(batch, a, b)` cells. A lane is one of its rows or columns, along which
the LSTM runs. A visit is one step of one lane. Masked cells get no visit, so padding costs nothing.
`h` is the number of units, rounded up to a multiple of `UNIT_GROUP`, and the `4h` gates are in the
order input, cell, forget, output. `arrays` prepares all arrays, and nothing here checks bounds.
"""

from typing import Any, NamedTuple

import numpy as np

from ...internals.numba_hooks import WITHOUT_REFERENCE_COUNTS, inlined
from ...support.jit import compiled, kernel
from ...support.simd import filler, loader, sigmoid, store, tanh

# The number of floats in an AVX register.
UNIT_GROUP = 8
# A product is computed in tiles of this size, whose sums fill 12 of the 16 AVX registers.
TILE_ROWS, TILE_COLUMNS = 6, 16
# So many lanes advance together, which keeps their gates in the second-level cache.
BLOCK_LANES = 96
# The kernel's gradient is updated once so many visits have piled up, since a short product is slow.
PILE = 96

_loop = compiled(**WITHOUT_REFERENCE_COUNTS)
_load = loader(UNIT_GROUP)
_load_tile_row, _fill_tile_row = loader(TILE_COLUMNS), filler(TILE_COLUMNS)


class Route(NamedTuple):
    """The order in which the cells are visited.

    Attributes:
        visits: `(n, 4)`, the lane, the cell, and the cell's rows in `by_row` and `by_column`.
        bounds: where each step of a block of lanes starts in `visits`, and then `n`.
    """

    visits: np.ndarray
    bounds: np.ndarray


class Inputs(NamedTuple):
    """What the gates are summed from, besides the previous state. It also holds their gradients.

    Attributes:
        features: `(cells, c)`, which the kernel multiplies.
        by_row: `(batch·a, 4h)`, the term that all cells of a row share, or one term for all rows.
        by_column: `(batch·b, 4h)`, the same for the columns.
    """

    features: np.ndarray
    by_row: np.ndarray
    by_column: np.ndarray


class Scratch(NamedTuple):
    """Working memory, which starts as zeros.

    Attributes:
        hidden, memory: `(lanes, h)`, each lane's state, or on the way back its gradient.
        joined: for some visits, the previous hidden state followed by the cell's features.
        gates: for the same visits, the gates before their activation, or their gradient.
        gate_panels: a view of `gates` in panels.
        d_joined: the gradient of `joined`.
    """

    hidden: np.ndarray
    memory: np.ndarray
    joined: np.ndarray
    gates: np.ndarray
    gate_panels: np.ndarray
    d_joined: np.ndarray


@kernel
def plan_visits(
    mask: np.ndarray, along_rows: bool, reverse: bool, row_terms: int, column_terms: int
) -> tuple[np.ndarray, np.ndarray]:
    """Makes the parts of a `Route` from a `(batch, a, b)` mask and the lengths of the two terms."""
    batch, a, b = mask.shape
    across, steps = (a, b) if along_rows else (b, a)
    lanes = batch * across
    visits = np.empty((mask.size, 4), np.int64)
    bounds = np.empty((lanes // BLOCK_LANES + 1) * steps + 1, np.int64)
    count = finished_steps = bounds[0] = 0
    for first_lane in range(0, lanes, BLOCK_LANES):
        for step in range(steps):
            position = steps - 1 - step if reverse else step
            for lane in range(first_lane, min(first_lane + BLOCK_LANES, lanes)):
                item, place = divmod(lane, across)
                i, j = (place, position) if along_rows else (position, place)
                if mask[item, i, j]:
                    visits[count, 0] = lane
                    visits[count, 1] = (item * a + i) * b + j
                    visits[count, 2] = min(item * a + i, row_terms - 1)
                    visits[count, 3] = min(item * b + j, column_terms - 1)
                    count += 1
            finished_steps += 1
            bounds[finished_steps] = count
    return visits[:count], bounds[: finished_steps + 1]


@_loop
def _multiply(
    left: np.ndarray, right: np.ndarray, product: np.ndarray, rows: int, add: bool
) -> None:
    """Writes or adds the first rows of `left @ right` to `product`.

    It is used in place of BLAS, which would rearrange the kernel anew for each step.

    Args:
        left: `(rows, k)`. It and `product` need spare rows, up to a multiple of `TILE_ROWS`.
        right: `(panels, k, TILE_COLUMNS)`, a matrix cut into panels of columns.
    """
    for panel in range(right.shape[0]):
        column = panel * TILE_COLUMNS
        for row in range(0, rows, TILE_ROWS):
            sum0 = sum1 = sum2 = sum3 = sum4 = sum5 = _fill_tile_row(0)
            tile = left[row:]
            for k in range(right.shape[1]):
                factors = _load_tile_row(right, (panel, k, 0))
                sum0 = sum0 + tile[0, k] * factors
                sum1 = sum1 + tile[1, k] * factors
                sum2 = sum2 + tile[2, k] * factors
                sum3 = sum3 + tile[3, k] * factors
                sum4 = sum4 + tile[4, k] * factors
                sum5 = sum5 + tile[5, k] * factors
            _put(product, (row, column), sum0, add)
            _put(product, (row + 1, column), sum1, add)
            _put(product, (row + 2, column), sum2, add)
            _put(product, (row + 3, column), sum3, add)
            _put(product, (row + 4, column), sum4, add)
            _put(product, (row + 5, column), sum5, add)


@inlined
def _put(product: np.ndarray, index: tuple[int, int], sums: Any, add: bool) -> None:
    store(product, index, sums + _load_tile_row(product, index) if add else sums)


@inlined
def _copy(source: np.ndarray, start: Any, target: np.ndarray, place: Any, count: int) -> None:
    """Copies adjacent floats from `source[start]` on to `target[place]` on."""
    whole = count - count % UNIT_GROUP
    for k in range(0, whole, UNIT_GROUP):
        store(target, (place[0], place[1] + k), _load(source, (start[0], start[1] + k)))
    for k in range(whole, count):
        target[place[0], place[1] + k] = source[start[0], start[1] + k]


@_loop
def forward(
    route: Route,
    inputs: Inputs,
    weights: np.ndarray,
    scratch: Scratch,
    states: np.ndarray,
    tape: np.ndarray,
) -> None:
    """Runs the LSTM, and writes the hidden state of each visited cell to `states`, `(cells, h)`.

    Args:
        weights: the `(h + c, 4h)` kernel, in panels.
        tape: `(n, 6h)`, which gets each visit's four gates and its previous hidden state and
            memory for `backward`. If it is empty, nothing is kept.
    """
    (visits, bounds), (features, by_row, by_column) = route, inputs
    hidden, memory, joined, gates, _, _ = scratch
    h = hidden.shape[1]
    for step in range(len(bounds) - 1):
        first, count = bounds[step], bounds[step + 1] - bounds[step]
        for k in range(count):
            lane, cell = visits[first + k, 0], visits[first + k, 1]
            _copy(hidden, (lane, 0), joined, (k, 0), h)
            _copy(features, (cell, 0), joined, (k, h), features.shape[1])
        _multiply(joined, weights, gates, count, False)
        for k in range(count):
            row, column = visits[first + k, 2], visits[first + k, 3]
            for u in range(0, 4 * h, UNIT_GROUP):
                shared = _load(by_row, (row, u)) + _load(by_column, (column, u))
                total = _load(gates, (k, u)) + shared
                store(gates, (k, u), tanh(total) if h <= u < 2 * h else sigmoid(total))
        for k in range(count):
            lane, cell = visits[first + k, 0], visits[first + k, 1]
            if len(tape):
                _copy(gates, (k, 0), tape, (first + k, 0), 4 * h)
                _copy(hidden, (lane, 0), tape, (first + k, 4 * h), h)
                _copy(memory, (lane, 0), tape, (first + k, 5 * h), h)
            for u in range(0, h, UNIT_GROUP):
                i, g, f, o = _four_gates(gates, k, u, h)
                new_memory = f * _load(memory, (lane, u)) + i * g
                new_hidden = o * tanh(new_memory)
                store(memory, (lane, u), new_memory)
                store(hidden, (lane, u), new_hidden)
                store(states, (cell, u), new_hidden)


@inlined
def _four_gates(gates: np.ndarray, row: int, unit: int, h: int) -> tuple[Any, Any, Any, Any]:
    return (
        _load(gates, (row, unit)),
        _load(gates, (row, h + unit)),
        _load(gates, (row, 2 * h + unit)),
        _load(gates, (row, 3 * h + unit)),
    )


@_loop
def backward(
    route: Route,
    features: np.ndarray,
    transposed_weights: np.ndarray,
    scratch: Scratch,
    tape: np.ndarray,
    upstream: np.ndarray,
    gradients: Inputs,
    weights_gradient: np.ndarray,
) -> None:
    """Backpropagates `upstream`, the `(cells, h)` gradient of the states, through the visits.

    Args:
        transposed_weights: the `(4h, h + c)` transpose of the kernel, in panels.
        gradients: zeros, which become the gradients of the inputs.
        weights_gradient: `(h + c, 4h)` zeros with spare rows, which become the kernel's gradient.
    """
    (visits, bounds), (d_features, d_by_row, d_by_column) = route, gradients
    d_hidden, d_memory, joined, d_gates, d_gate_panels, d_joined = scratch
    h, c = d_hidden.shape[1], features.shape[1]
    piled = 0
    for step in range(len(bounds) - 2, -1, -1):
        first, count = bounds[step], bounds[step + 1] - bounds[step]
        for k in range(count):
            visit, slot = first + k, piled + k
            lane, cell = visits[visit, 0], visits[visit, 1]
            for u in range(0, h, UNIT_GROUP):
                i, g, f, o = _four_gates(tape, visit, u, h)
                old_memory = _load(tape, (visit, 5 * h + u))
                squashed = tanh(f * old_memory + i * g)
                dh = _load(d_hidden, (lane, u)) + _load(upstream, (cell, u))
                dc = _load(d_memory, (lane, u)) + dh * o * (1 - squashed * squashed)
                store(d_memory, (lane, u), dc * f)
                store(d_gates, (slot, u), dc * g * i * (1 - i))
                store(d_gates, (slot, h + u), dc * i * (1 - g * g))
                store(d_gates, (slot, 2 * h + u), dc * old_memory * f * (1 - f))
                store(d_gates, (slot, 3 * h + u), dh * squashed * o * (1 - o))
            _copy(tape, (visit, 4 * h), joined, (slot, 0), h)
            _copy(features, (cell, 0), joined, (slot, h), c)
        _multiply(d_gates[piled:], transposed_weights, d_joined, count, False)
        for k in range(count):
            visit = first + k
            lane, cell = visits[visit, 0], visits[visit, 1]
            row, column = visits[visit, 2], visits[visit, 3]
            _copy(d_joined, (k, 0), d_hidden, (lane, 0), h)
            _copy(d_joined, (k, h), d_features, (cell, 0), c)
            for u in range(0, 4 * h, UNIT_GROUP):
                d_gate = _load(d_gates, (piled + k, u))
                store(d_by_row, (row, u), _load(d_by_row, (row, u)) + d_gate)
                store(d_by_column, (column, u), _load(d_by_column, (column, u)) + d_gate)
        piled += count
        if piled >= PILE or step == 0:
            _multiply(joined.T, d_gate_panels[:, :piled], weights_gradient, h + c, True)
            piled = 0
