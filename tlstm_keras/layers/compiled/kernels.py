"""The compiled loops of one direction of an LSTM on a CPU, forward and backward.

The input is a tensor of `(batch, a, b)` cells. A lane is one of its rows or columns, along which
the LSTM runs. A visit is one step of one lane. Masked cells get no visit, so padding costs nothing.
The `4·units` gates are in the order input, cell, forget, output.

Units are handled in groups of `UNIT_GROUP`, and `h` is their number rounded up to whole groups. A
gate's last group may overhang into the next gate. The surplus states are never read and their
gradient is zero, but each row of gates needs spare columns. `tasks` prepares all arrays, and
nothing here checks bounds.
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
# This many lanes advance together, which keeps their gates in the second-level cache.
BLOCK_LANES = 96
# The kernel's gradient is updated only after this many visits, since a small product is slow.
PILE = 96

_loop = compiled(uses_simd=True, **WITHOUT_REFERENCE_COUNTS)
_load, _load_one = loader(UNIT_GROUP), loader(1)
_load_tile_row, _fill_tile_row = loader(TILE_COLUMNS), filler(TILE_COLUMNS)


class Route(NamedTuple):
    """The order in which the cells are visited.

    Attributes:
        visits: `(n, 4)`, the lane, the cell, and the cell's rows in `by_row` and `by_column`.
        bounds: where each step of a block of lanes starts in `visits`, and then `n`.
    """

    visits: np.ndarray
    bounds: np.ndarray


class Terms(NamedTuple):
    """What one direction's gates are summed from, or the gradients of those arrays.

    Attributes:
        kernel: `(c + units, 4·units)`, which multiplies a cell's features and the previous state.
        by_row: `(batch·a, 4·units)`, the term that a row's cells share, or one term for all rows.
        by_column: `(batch·b, 4·units)`, the same for the columns.
    """

    kernel: np.ndarray
    by_row: np.ndarray
    by_column: np.ndarray


class Scratch(NamedTuple):
    """The working memory of one thread.

    Attributes:
        hidden, memory: `(lanes, h)` zeros, for each lane's state or on the way back its gradient.
        joined: for some visits, the cell's features followed by the previous hidden state.
        d_joined: the gradient of that.
        gates: for the same visits, the gates, or their gradient before the activation.
        gate_panels: a view of `gates` in panels.
    """

    hidden: np.ndarray
    memory: np.ndarray
    joined: np.ndarray
    d_joined: np.ndarray
    gates: np.ndarray
    gate_panels: np.ndarray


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
def _copy(
    source: np.ndarray, start: Any, target: np.ndarray, place: Any, count: int, add: bool
) -> None:
    """Writes or adds `count` adjacent floats from `source[start]` on to `target[place]` on."""
    whole = count - count % UNIT_GROUP
    for k in range(0, whole, UNIT_GROUP):
        values, index = _load(source, (start[0], start[1] + k)), (place[0], place[1] + k)
        store(target, index, values + _load(target, index) if add else values)
    for k in range(whole, count):
        value, index = _load_one(source, (start[0], start[1] + k)), (place[0], place[1] + k)
        store(target, index, value + _load_one(target, index) if add else value)


@inlined
def _visit(visits: np.ndarray, number: int) -> tuple[int, int, int, int]:
    return visits[number, 0], visits[number, 1], visits[number, 2], visits[number, 3]


@inlined
def _four_gates(gates: np.ndarray, row: int, unit: int, stride: int) -> tuple[Any, Any, Any, Any]:
    return (
        _load(gates, (row, unit)),
        _load(gates, (row, stride + unit)),
        _load(gates, (row, 2 * stride + unit)),
        _load(gates, (row, 3 * stride + unit)),
    )


@inlined
def _store_four_gates(gates: np.ndarray, row: int, unit: int, stride: int, values: Any) -> None:
    store(gates, (row, unit), values[0])
    store(gates, (row, stride + unit), values[1])
    store(gates, (row, 2 * stride + unit), values[2])
    store(gates, (row, 3 * stride + unit), values[3])


@inlined
def _add_four(first: Any, second: Any) -> tuple[Any, Any, Any, Any]:
    return first[0] + second[0], first[1] + second[1], first[2] + second[2], first[3] + second[3]


@inlined
def _add_to_four_gates(gates: np.ndarray, row: int, unit: int, stride: int, values: Any) -> None:
    sums = _add_four(_four_gates(gates, row, unit, stride), values)
    _store_four_gates(gates, row, unit, stride, sums)


@_loop
def forward(
    route: Route,
    features: np.ndarray,
    terms: Terms,
    scratch: Scratch,
    tape: np.ndarray,
    states: np.ndarray,
    offset: int,
) -> None:
    """Runs the LSTM, and writes each visited cell's hidden state to `states[cell, offset:]`.

    Args:
        features: `(cells, c)`.
        terms: with the kernel in panels.
        tape: `(n, 6h)`, which gets each visit's four gates and its previous hidden state and
            memory for `backward`. If it is empty, nothing is kept.
    """
    (visits, bounds), (panels, by_row, by_column) = route, terms
    hidden, memory, joined, _, gates, _ = scratch
    h, c = hidden.shape[1], features.shape[1]
    units = panels.shape[1] - c
    for step in range(len(bounds) - 1):
        first, count = bounds[step], bounds[step + 1] - bounds[step]
        for k in range(count):
            lane, cell, _, _ = _visit(visits, first + k)
            _copy(features, (cell, 0), joined, (k, 0), c, False)
            _copy(hidden, (lane, 0), joined, (k, c), h, False)
        _multiply(joined, panels, gates, count, False)
        for k in range(count):
            lane, _, row, column = _visit(visits, first + k)
            for u in range(0, h, UNIT_GROUP):
                shared = _add_four(
                    _four_gates(by_row, row, u, units), _four_gates(by_column, column, u, units)
                )
                i, g, f, o = _add_four(_four_gates(gates, k, u, units), shared)
                i, g, f, o = sigmoid(i), tanh(g), sigmoid(f), sigmoid(o)
                old_memory = _load(memory, (lane, u))
                store(memory, (lane, u), f * old_memory + i * g)
                store(gates, (k, 3 * units + u), o)
                if len(tape):
                    _store_four_gates(tape, first + k, u, h, (i, g, f, o))
                    store(tape, (first + k, 4 * h + u), _load(hidden, (lane, u)))
                    store(tape, (first + k, 5 * h + u), old_memory)
        # This is a separate loop, since the processor would otherwise wait for each new memory
        # value.
        for k in range(count):
            lane, cell, _, _ = _visit(visits, first + k)
            for u in range(0, h, UNIT_GROUP):
                o = _load(gates, (k, 3 * units + u))
                store(hidden, (lane, u), o * tanh(_load(memory, (lane, u))))
            _copy(hidden, (lane, 0), states, (cell, offset), units, False)


@_loop
def backward(
    route: Route,
    features: np.ndarray,
    transposed_kernel: np.ndarray,
    scratch: Scratch,
    tape: np.ndarray,
    upstream: np.ndarray,
    offset: int,
    d_features: np.ndarray,
    d_terms: Terms,
) -> None:
    """Backpropagates the gradient of the states, `upstream[cell, offset:]`, through the visits.

    Args:
        transposed_kernel: `(4·units, c + units)`, in panels.
        d_features: `(cells, c)`, which gets the gradient of each visited cell's features.
        d_terms: zeros, which become the gradients of the terms. The kernel has spare rows.
    """
    (visits, bounds), (d_kernel, d_by_row, d_by_column) = route, d_terms
    d_hidden, d_memory, joined, d_joined, d_gates, d_gate_panels = scratch
    h, c = d_hidden.shape[1], features.shape[1]
    units, piled = len(d_kernel) - c, 0
    for step in range(len(bounds) - 2, -1, -1):
        first, count = bounds[step], bounds[step + 1] - bounds[step]
        for k in range(count):
            lane, cell, _, _ = _visit(visits, first + k)
            _copy(upstream, (cell, offset), d_hidden, (lane, 0), units, True)
            _copy(features, (cell, 0), joined, (piled + k, 0), c, False)
            _copy(tape, (first + k, 4 * h), joined, (piled + k, c), h, False)
        for k in range(count):
            lane, _, row, column = _visit(visits, first + k)
            # The last group comes first, so that the first group overwrites its overhang.
            for u in range(h - UNIT_GROUP, -1, -UNIT_GROUP):
                i, g, f, o = _four_gates(tape, first + k, u, h)
                old_memory = _load(tape, (first + k, 5 * h + u))
                squashed, dh = tanh(f * old_memory + i * g), _load(d_hidden, (lane, u))
                dc = _load(d_memory, (lane, u)) + dh * o * (1 - squashed * squashed)
                store(d_memory, (lane, u), dc * f)
                d_gate = (
                    dc * g * i * (1 - i),
                    dc * i * (1 - g * g),
                    dc * old_memory * f * (1 - f),
                    dh * squashed * o * (1 - o),
                )
                _store_four_gates(d_gates, piled + k, u, units, d_gate)
                _add_to_four_gates(d_by_row, row, u, units, d_gate)
                _add_to_four_gates(d_by_column, column, u, units, d_gate)
        _multiply(d_gates[piled:], transposed_kernel, d_joined, count, False)
        for k in range(count):
            lane, cell, _, _ = _visit(visits, first + k)
            _copy(d_joined, (k, 0), d_features, (cell, 0), c, False)
            _copy(d_joined, (k, c), d_hidden, (lane, 0), units, False)
        piled += count
        if piled >= PILE or step == 0:
            _multiply(joined.T, d_gate_panels[:, :piled], d_kernel, len(d_kernel), True)
            piled = 0
