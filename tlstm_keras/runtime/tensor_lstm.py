"""The prediction of a narrow `layers.TensorLSTM`, as one compiled loop.

ONNX Runtime takes three to eight times as long over it, since each of its operations has too little
to do. Here `h` is the number of units, rounded up to a multiple of `_GROUP`. A sweep is one
direction: along the rows, back along them, down the columns, or up them.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64  # An unsigned index spares the check for a negative one.

from ..internals.numba_hooks import WITHOUT_REFERENCE_COUNTS, inlined
from ..support.jit import compiled
from ..support.simd import aligned_zeros, loader, sigmoid, store, tanh, total

_GROUP = 8  # The floats in an AVX register.
_SWEEPS = 4
_load = loader(_GROUP)


class _Parts(NamedTuple):
    """The features of the rows, columns and cells: `(B, a, c)`, `(B, b, c)` and `(B, a, b, c)`."""

    by_row: np.ndarray
    by_column: np.ndarray
    by_cell: np.ndarray


class _Weights(NamedTuple):
    """The weights of all sweeps.

    Attributes:
        kernels: `(sweeps, features + h, 4, h)`.
        biases: `(sweeps + 1, 4, h)`. The last is zeros.
        readout: `(sweeps, h)`, or empty if the states themselves are wanted.
    """

    kernels: np.ndarray
    biases: np.ndarray
    readout: np.ndarray


class _Scratch(NamedTuple):
    """Working memory: three `(lanes, 4, h)` arrays of gates, and two `(lanes, h)` of states."""

    row_gates: np.ndarray
    column_gates: np.ndarray
    gates: np.ndarray
    hidden: np.ndarray
    memory: np.ndarray


class TensorLSTMStep:
    """A step of a graph that runs one layer.

    The step's inputs are the `(B, a, b)` mask, which marks a rectangle in each matrix, and the
    `(B, a, b, c)` features of the cells. Features that a row shares, `(B, a, 1, c)`, and those that
    a column shares, `(B, 1, b, c)`, may come before those of the cells. Its output is
    `(B, a, b, 4·units)`, or `(B, a, b, 1)` if it names a `readout` among the weights.
    """

    def __init__(self, step: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> None:
        kernels = np.stack([weights[name] for name in step["kernels"]])
        biases = np.stack([weights[name] for name in step["biases"]])
        self._units = units = biases.shape[-1] // 4
        self._features = kernels.shape[1] - units
        kernels = kernels.reshape(_SWEEPS, self._features + units, 4, units)
        # The added units have no weights, so their states stay at zero.
        kernels = _padded(_padded(kernels, units, axis=1), units, axis=3)
        biases = np.pad(biases.reshape(_SWEEPS, 4, units), [(0, 1), (0, 0), (0, 0)])
        readout = np.zeros((0, units))
        if step["readout"]:
            readout = weights[step["readout"]].reshape(_SWEEPS, units)
        self._weights = _Weights(kernels, _padded(biases, units, 2), _padded(readout, units, 1))

    def __call__(self, mask: np.ndarray, *parts: np.ndarray) -> list[np.ndarray]:
        batch, a, b = mask.shape
        if len(parts) == 1:
            parts = np.zeros((batch, a, 1, 0)), np.zeros((batch, 1, b, 0)), *parts
        by_row, by_column, by_cell = (np.ascontiguousarray(part, np.float32) for part in parts)
        # The loop checks no bounds, and a graph may come from anybody.
        shapes = [by_row.shape[:-1], by_column.shape[:-1], by_cell.shape[:-1]]
        features = sum(part.shape[-1] for part in parts)
        if shapes != [(batch, a, 1), (batch, 1, b), (batch, a, b)] or features != self._features:
            raise ValueError("the inputs of a Tensor-LSTM do not fit each other or its weights")
        lanes, h, has_readout = max(a, b), self._weights.biases.shape[2], len(self._weights.readout)
        scratch = _Scratch(*aligned_zeros(3, lanes, 4, h), *aligned_zeros(2, lanes, h))
        outputs = np.zeros((batch, a, b, 1 if has_readout else _SWEEPS * h), np.float32)
        flat_parts = _Parts(by_row[:, :, 0], by_column[:, 0], by_cell)
        _run(mask, flat_parts, self._weights, scratch, outputs)
        if not has_readout:
            states = outputs.reshape(batch, a, b, _SWEEPS, h)[..., : self._units]
            outputs = np.ascontiguousarray(states).reshape(batch, a, b, -1)
        return [outputs]


def _padded(weights: np.ndarray, units: int, axis: int) -> np.ndarray:
    """Adds zeros to an axis that ends with the units, so that it ends with `h` of them."""
    shape = list(weights.shape)
    shape[axis] += -units % _GROUP
    padded = aligned_zeros(*shape)
    padded[tuple(map(slice, weights.shape))] = weights
    return padded


@compiled(**WITHOUT_REFERENCE_COUNTS)
def _run(mask: np.ndarray, parts: _Parts, weights: _Weights, scratch: _Scratch, out: Any) -> None:
    """Runs all sweeps over each matrix, and adds the results to `out`, which starts as zeros."""
    first_of_column = parts.by_row.shape[2]
    for item in range(len(mask)):
        rows, columns = _extent(mask[item])
        for sweep in range(_SWEEPS):
            kernel = weights.kernels[sweep]
            _project(parts.by_row[item, :rows], kernel, weights.biases, sweep, scratch.row_gates)
            by_column, its_kernel = parts.by_column[item, :columns], kernel[first_of_column:]
            _project(by_column, its_kernel, weights.biases, _SWEEPS, scratch.column_gates)
            cell_kernel = its_kernel[by_column.shape[1] :]
            cells, results = parts.by_cell[item], out[item]
            _sweep(sweep, rows, columns, cells, cell_kernel, weights.readout, scratch, results)


@inlined
def _sweep(
    sweep: int,
    rows: int,
    columns: int,
    cells: np.ndarray,
    kernel: np.ndarray,
    readout: np.ndarray,
    scratch: _Scratch,
    results: np.ndarray,
) -> None:
    """Runs one sweep over one matrix. A lane is a row or column, and all lanes step together.

    Each loop over the lanes does little, so that the processor can work on several at once.
    """
    row_gates, column_gates, gates, hidden, memory = scratch
    features, h, along_rows = cells.shape[2], hidden.shape[1], sweep < 2
    lanes, steps = (rows, columns) if along_rows else (columns, rows)
    for lane in range(lanes):
        for u in range(h):
            hidden[lane, u] = memory[lane, u] = 0
    for step in range(steps):
        position = steps - 1 - step if sweep % 2 else step
        for u in range(0, h, _GROUP):
            for lane in range(lanes):
                i, j = (lane, position) if along_rows else (position, lane)
                sums = _added(_gates(row_gates, i, u), _gates(column_gates, j, u))
                for k in range(features):
                    sums = _add_product(sums, cells[uint64(i), uint64(j), k], kernel, k, u)
                for first in range(0, h, _GROUP):
                    for k in range(_GROUP):
                        state = hidden[lane, uint64(first + k)]
                        sums = _add_product(sums, state, kernel, features + first + k, u)
                _store_gates(gates, lane, u, sums)
        for u in range(0, h, _GROUP):
            for lane in range(lanes):
                admit, candidate, keep, _ = _gates(gates, lane, u)
                kept = sigmoid(keep) * _load(memory, (lane, u))
                store(memory, (lane, u), kept + sigmoid(admit) * tanh(candidate))
            for lane in range(lanes):
                states = sigmoid(_load(gates, (lane, 3, u))) * tanh(_load(memory, (lane, u)))
                store(hidden, (lane, u), states)
            for lane in range(lanes):
                i, j = (lane, position) if along_rows else (position, lane)
                states = _load(hidden, (lane, u))
                if len(readout):
                    results[uint64(i), uint64(j), 0] += total(states * _load(readout, (sweep, u)))
                else:
                    store(results, (i, j, sweep * h + u), states)


@inlined
def _extent(mask: np.ndarray) -> tuple[int, int]:
    """Gives the number of rows and columns in the rectangle that an `(a, b)` mask marks."""
    rows = columns = 0
    while mask.size and rows < mask.shape[0] and mask[rows, 0]:
        rows += 1
    while rows and columns < mask.shape[1] and mask[0, columns]:
        columns += 1
    return rows, columns


@inlined
def _project(
    features: np.ndarray, kernel: np.ndarray, biases: np.ndarray, bias: int, gates: np.ndarray
) -> None:
    """Multiplies the features by the first rows of the kernel, and adds that one of the biases."""
    for row in range(len(features)):
        for u in range(0, gates.shape[2], _GROUP):
            sums = _gates(biases, bias, u)
            for k in range(features.shape[1]):
                sums = _add_product(sums, features[row, k], kernel, k, u)
            _store_gates(gates, row, u, sums)


# The rest works on four vectors, one for each gate: input, cell, forget and output.


@inlined
def _gates(array: np.ndarray, row: int, unit: int) -> Any:
    return (
        _load(array, (row, 0, unit)),
        _load(array, (row, 1, unit)),
        _load(array, (row, 2, unit)),
        _load(array, (row, 3, unit)),
    )


@inlined
def _store_gates(array: np.ndarray, row: int, unit: int, gates: Any) -> None:
    store(array, (row, 0, unit), gates[0])
    store(array, (row, 1, unit), gates[1])
    store(array, (row, 2, unit), gates[2])
    store(array, (row, 3, unit), gates[3])


@inlined
def _added(x: Any, y: Any) -> Any:
    return x[0] + y[0], x[1] + y[1], x[2] + y[2], x[3] + y[3]


@inlined
def _add_product(sums: Any, factor: float, weights: np.ndarray, row: int, unit: int) -> Any:
    w = _gates(weights, row, unit)
    return _added(sums, (factor * w[0], factor * w[1], factor * w[2], factor * w[3]))
