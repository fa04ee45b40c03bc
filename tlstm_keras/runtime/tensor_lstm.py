"""The prediction of a narrow `layers.TensorLSTM`, as one compiled loop.

ONNX Runtime takes three to eight times as long over it, since each of its operations has too little
to do. A sweep is one direction: along the rows, back along them, down the columns, or up them. A
lane is one row or column.

The units are taken in groups of `_GROUP`, and `h` is their number rounded up to whole groups. The
gates of a group lie side by side as one block: input, cell, forget and output. Runs of blocks are
flat arrays, so that the compiler knows how far apart they are.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64  # An unsigned index spares the check for a negative one.

from ..internals.numba_hooks import WITHOUT_REFERENCE_COUNTS, inlined, runs_as_python
from ..support.jit import compiled
from ..support.simd import aligned_zeros, filler, loader, store, tanh, total

_GROUP = 8  # The floats in an AVX register.
_BLOCK = 4 * _GROUP
_SWEEPS = 4
# A sigmoid is `(1 + tanh(x / 2)) / 2`, so with these factors on the weights all gates take a tanh.
_GATE_FACTORS = np.array([[0.5], [1], [0.5], [0.5]], np.float32)
_load, _load_block, _fill_block = loader(_GROUP), loader(_BLOCK), filler(_BLOCK)


class _Parts(NamedTuple):
    """The features of the rows, columns and cells: `(B, a, c)`, `(B, b, c)` and `(B, a, b, c)`."""

    by_row: np.ndarray
    by_column: np.ndarray
    by_cell: np.ndarray


class _Scratch(NamedTuple):
    """Working memory: three arrays of `(groups, lanes · _BLOCK)`, and two of `(lanes, h)`."""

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
        self._kernels, self._biases = kernels, biases
        self._units = units = biases.shape[-1] // 4
        self._features, self._h = kernels.shape[1] - units, units + -units % _GROUP
        # The added units have no weights, so their states stay at zero.
        rows = np.zeros((_SWEEPS, 1 + self._features + self._h, 4, self._h), np.float32)
        own = np.concatenate([biases[:, None], kernels], 1).reshape(_SWEEPS, -1, 4, units)
        rows[:, : own.shape[1], :, :units] = own * _GATE_FACTORS
        blocks = rows.reshape(*rows.shape[:3], -1, _GROUP).transpose(0, 3, 1, 2, 4)
        self._weights = aligned_zeros(_SWEEPS, self._h // _GROUP, rows.shape[1] * _BLOCK)
        self._weights[:] = blocks.reshape(self._weights.shape)
        self._readout = aligned_zeros(_SWEEPS if step["readout"] else 0, self._h)
        if step["readout"]:
            self._readout[:, :units] = weights[step["readout"]].reshape(_SWEEPS, units)

    def __call__(self, mask: np.ndarray, *parts: np.ndarray) -> list[np.ndarray]:
        batch, a, b = mask.shape
        if len(parts) == 1:
            parts = np.zeros((batch, a, 1, 0)), np.zeros((batch, 1, b, 0)), *parts
        by_row, by_column, by_cell = (np.ascontiguousarray(part, np.float32) for part in parts)
        # The loop checks no bounds, and a model file is untrusted.
        shapes = [by_row.shape[:-1], by_column.shape[:-1], by_cell.shape[:-1]]
        features = sum(part.shape[-1] for part in parts)
        if shapes != [(batch, a, 1), (batch, 1, b), (batch, a, b)] or features != self._features:
            raise ValueError("the inputs of a Tensor-LSTM do not fit each other or its weights")
        lanes, h, has_readout = max(a, b), self._h, len(self._readout)
        if runs_as_python(_run):
            states = _states_in_numpy(mask, parts, self._kernels, self._biases)
            return [
                states @ self._readout[:, : self._units].reshape(-1, 1) if has_readout else states
            ]
        gates, states = aligned_zeros(3, h // _GROUP, lanes * _BLOCK), aligned_zeros(2, lanes, h)
        outputs = np.zeros((batch, a, b, 1 if has_readout else _SWEEPS * h), np.float32)
        flat_parts = _Parts(by_row[:, :, 0], by_column[:, 0], by_cell)
        _run(mask, flat_parts, self._weights, self._readout, _Scratch(*gates, *states), outputs)
        if not has_readout:
            own_units = outputs.reshape(batch, a, b, _SWEEPS, h)[..., : self._units]
            outputs = np.ascontiguousarray(own_units).reshape(batch, a, b, -1)
        return [outputs]


def _states_in_numpy(
    mask: np.ndarray, parts: Sequence[np.ndarray], kernels: np.ndarray, biases: np.ndarray
) -> np.ndarray:
    """Computes the `(B, a, b, 4·units)` states in NumPy, for use before `_run` is compiled."""
    cells = np.concatenate([np.broadcast_to(x, (*mask.shape, x.shape[-1])) for x in parts], -1)
    units = biases.shape[-1] // 4
    states = np.zeros((_SWEEPS, *mask.shape, units), np.float32)
    for sweep, (kernel, bias) in enumerate(zip(kernels, biases)):
        arrays = cells @ kernel[:-units] + bias, mask[..., None], states[sweep]
        axis, direction = 2 if sweep < 2 else 1, -1 if sweep % 2 else 1
        hidden = memory = np.zeros(units, np.float32)
        for gates, counts, result in zip(*(np.moveaxis(x, axis, 0)[::direction] for x in arrays)):
            gates = (gates + hidden @ kernel[-units:]).reshape(*result.shape[:2], 4, units)
            i, g, f, o = np.moveaxis(np.tanh(gates * _GATE_FACTORS), 2, 0)
            memory = counts * ((1 + f) * memory + (1 + i) * g) / 2
            hidden = result[:] = (1 + o) * np.tanh(memory) / 2
    return np.concatenate(states, -1)


@compiled(uses_simd=True, **WITHOUT_REFERENCE_COUNTS)
def _run(
    mask: np.ndarray,
    parts: _Parts,
    weights: np.ndarray,
    readout: np.ndarray,
    scratch: _Scratch,
    outputs: np.ndarray,
) -> None:
    """Runs all sweeps over each matrix, and adds the results to `outputs`, which start as zeros.

    Args:
        weights: for each sweep and group, a block of biases, and then a block for each feature of
            a row, each feature of a column, each feature of a cell, and each unit's state.
        readout: `(sweeps, h)`, or empty if the states themselves are wanted.
    """
    for_columns = (1 + parts.by_row.shape[2]) * _BLOCK
    for_cells = for_columns + parts.by_column.shape[2] * _BLOCK
    for item in range(len(mask)):
        rows, columns = _extent(mask[item])
        by_row, by_column, cells = parts.by_row[item], parts.by_column[item], parts.by_cell[item]
        for sweep in range(_SWEEPS):
            for group, own in enumerate(weights[sweep]):
                for i in range(rows):
                    sums = _weighted(_load_block(own, (0,)), by_row[i], own[_BLOCK:])
                    store(scratch.row_gates, (group, i * _BLOCK), sums)
                for j in range(columns):
                    sums = _weighted(_fill_block(0), by_column[j], own[for_columns:])
                    store(scratch.column_gates, (group, j * _BLOCK), sums)
            along_rows = sweep < 2
            lanes, steps = (rows, columns) if along_rows else (columns, rows)
            scratch.hidden[:lanes] = scratch.memory[:lanes] = 0
            for step in range(steps):
                front = along_rows, steps - 1 - step if sweep % 2 else step, lanes
                for group, own in enumerate(weights[sweep]):
                    _sum_gates(front, group, cells, own[for_cells:], scratch)
                for group in range(weights.shape[1]):
                    _update_states(lanes, group, scratch)
                _write_states(front, sweep, scratch.hidden, readout, outputs[item])


_Front = tuple[bool, int, int]
"""The cells of one step: whether the lanes are rows, the place along them, and their number."""


@inlined
def _cell(front: _Front, lane: int) -> tuple[Any, Any]:
    along_rows, place, _ = front
    return (uint64(lane), uint64(place)) if along_rows else (uint64(place), uint64(lane))


@inlined
def _sum_gates(
    front: _Front, group: int, cells: np.ndarray, weights: np.ndarray, scratch: _Scratch
) -> None:
    """Sums a step's gates, two lanes at a time, so that weights are loaded half as often."""
    row_gates, column_gates = scratch.row_gates[group], scratch.column_gates[group]
    gates, hidden, lanes = scratch.gates[group], scratch.hidden, front[2]
    for_states = weights[cells.shape[2] * _BLOCK :]
    for lane in range(0, lanes, 2):
        twin = min(lane + 1, lanes - 1)
        (i, j), (twin_i, twin_j) = _cell(front, lane), _cell(front, twin)
        sums = _block(row_gates, i) + _block(column_gates, j)
        twin_sums = _block(row_gates, twin_i) + _block(column_gates, twin_j)
        for k in range(cells.shape[2]):
            block = _block(weights, k)
            sums = sums + cells[i, j, uint64(k)] * block
            twin_sums = twin_sums + cells[twin_i, twin_j, uint64(k)] * block
        for other in range(hidden.shape[1] // _GROUP):
            for k in range(_GROUP):
                unit = uint64(other * _GROUP + k)
                block = _block(for_states, unit)
                sums = sums + hidden[uint64(lane), unit] * block
                twin_sums = twin_sums + hidden[uint64(twin), unit] * block
        store(gates, (lane * _BLOCK,), sums)
        store(gates, (twin * _BLOCK,), twin_sums)


@inlined
def _block(blocks: np.ndarray, number: Any) -> Any:
    return _load_block(blocks, (uint64(number) * uint64(_BLOCK),))


@inlined
def _update_states(lanes: int, group: int, scratch: _Scratch) -> None:
    """Takes the gates to new states. Short loops let the processor work on many lanes at once."""
    gates, unit = scratch.gates[group], group * _GROUP
    for at in range(0, lanes * _BLOCK, _BLOCK):
        store(gates, (at,), tanh(_load_block(gates, (at,))))
    for lane in range(lanes):
        at = lane * _BLOCK
        added = _sigmoid_gate(gates, at) * _load(gates, (at + _GROUP,))
        kept = _sigmoid_gate(gates, at + 2 * _GROUP) * _load(scratch.memory, (lane, unit))
        store(scratch.memory, (lane, unit), kept + added)
    for lane in range(lanes):
        shown = _sigmoid_gate(gates, lane * _BLOCK + 3 * _GROUP)
        store(scratch.hidden, (lane, unit), shown * tanh(_load(scratch.memory, (lane, unit))))


@inlined
def _write_states(
    front: _Front, sweep: int, hidden: np.ndarray, readout: np.ndarray, outputs: np.ndarray
) -> None:
    h = hidden.shape[1]
    for unit in range(0, h, _GROUP):
        for lane in range(front[2]):
            (i, j), states = _cell(front, lane), _load(hidden, (lane, unit))
            if len(readout):
                outputs[i, j, 0] += total(states * _load(readout, (sweep, unit)))
            else:
                store(outputs, (i, j, sweep * h + unit), states)


@inlined
def _sigmoid_gate(gates: np.ndarray, at: int) -> Any:
    return 0.5 + 0.5 * _load(gates, (at,))


@inlined
def _weighted(sums: Any, features: np.ndarray, weights: np.ndarray) -> Any:
    """Adds each feature times its block of weights."""
    for k in range(len(features)):
        sums = sums + features[k] * _block(weights, k)
    return sums


@inlined
def _extent(mask: np.ndarray) -> tuple[int, int]:
    """Gives the number of rows and columns in the rectangle that an `(a, b)` mask marks."""
    rows = columns = 0
    while mask.size and rows < mask.shape[0] and mask[rows, 0]:
        rows += 1
    while rows and columns < mask.shape[1] and mask[0, columns]:
        columns += 1
    return rows, columns
