"""An LSTM layer on NumPy arrays, cut into tasks that threads run side by side.

The terms of all directions come as one flat list, as TensorFlow passes them: each direction's
`kernel`, `by_row` and `by_column`, as in `kernels.Terms` but with `units` in place of `h`.
"""

import functools
import itertools
import math
import operator
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np

from . import arrays, kernels
from .kernels import BLOCK_LANES, TILE_ROWS, Route, Terms

Result = TypeVar("Result")


class _Task(NamedTuple):
    """Some of the lanes of one direction."""

    direction: int
    route: Route
    lanes: int


def forward(
    mask: np.ndarray, features: np.ndarray, *terms: np.ndarray, keep_tapes: bool, threads: int
) -> list[np.ndarray]:
    """Gives the `(cells, directions·units)` states, and then each direction's tape for `backward`.

    Args:
        mask: `(batch, a, b)`, true for the cells that count.
        features: `(cells, c)`.
        keep_tapes: without it, the tapes are empty.
    """
    directions, units = _padded_terms(mask, features, terms), terms[0].shape[1] // 4
    h = directions[0].kernel.shape[1] // 4
    states = _unwritten(mask, len(directions) * units)
    tapes = [arrays.empty(np.count_nonzero(mask) * keep_tapes, 6 * h) for _ in directions]

    def run(task: _Task) -> None:
        kernel, by_row, by_column = directions[task.direction]
        kernels.forward(
            task.route,
            features,
            Terms(arrays.in_panels(kernel), by_row, by_column),
            arrays.scratch(task.lanes, kernel),
            tapes[task.direction],
            states,
            task.direction * units,
        )

    _run_all(run, _tasks(mask, directions, threads), threads)
    return [states, *tapes]


def backward(
    mask: np.ndarray, upstream: np.ndarray, features: np.ndarray, *rest: np.ndarray, threads: int
) -> list[np.ndarray]:
    """Gives the gradients of the features and of each term in `forward`.

    Args:
        upstream: the gradient of the states.
        rest: the terms, and then the tapes.
    """
    count, units = len(rest) // 4, rest[0].shape[1] // 4
    directions, tapes = _padded_terms(mask, features, rest[:-count]), rest[-count:]
    d_features = [_unwritten(mask, features.shape[1]) for _ in directions]

    def run(task: _Task) -> Terms:
        kernel, by_row, by_column = directions[task.direction]
        d_kernel = arrays.zeros(len(kernel) + TILE_ROWS, kernel.shape[1])[: len(kernel)]
        d_terms = Terms(d_kernel, arrays.zeros(*by_row.shape), arrays.zeros(*by_column.shape))
        kernels.backward(
            task.route,
            features,
            arrays.in_panels(kernel.T),
            arrays.scratch(task.lanes, kernel),
            tapes[task.direction],
            upstream,
            task.direction * units,
            d_features[task.direction],
            d_terms,
        )
        return d_terms

    results = _run_all(run, _tasks(mask, directions, threads), threads)
    gradients, shares = [_sum(d_features)], len(results) // count
    for first in range(0, len(results), shares):
        for term_in_shares in zip(*results[first : first + shares]):
            gradients.append(arrays.unpadded_gates(_sum(term_in_shares), units))
    return gradients


def _padded_terms(
    mask: np.ndarray, features: np.ndarray, terms: Sequence[np.ndarray]
) -> list[Terms]:
    """Gives each direction's terms, and refuses arrays that the kernels would read beyond."""
    (batch, a, b), (kernel, by_row, by_column) = mask.shape, terms[:3]
    if (
        features.shape != (mask.size, len(kernel) - kernel.shape[1] // 4)
        or len(by_row) not in (1, batch * a)
        or len(by_column) not in (1, batch * b)
    ):
        raise ValueError(f"The LSTM's inputs do not fit its kernel or its {mask.shape} mask.")
    padded = list(map(arrays.padded_gates, terms))
    return list(map(Terms, padded[::3], padded[1::3], padded[2::3]))


def _tasks(mask: np.ndarray, directions: Sequence[Terms], threads: int) -> list[_Task]:
    """Makes a task of each direction, or equally many of each if there are threads to spare."""
    tasks = []
    for direction, (_, by_row, by_column) in enumerate(directions):
        along_rows, reverse = direction < 2, direction % 2 == 1
        across, steps = mask.shape[1:] if along_rows else mask.shape[:0:-1]
        visits, bounds = kernels.plan_visits(mask, along_rows, reverse, len(by_row), len(by_column))
        lanes = len(mask) * across
        blocks = math.ceil(lanes / BLOCK_LANES)
        shares = max(
            min(threads // len(directions), len(mask) * min(mask.shape[1:]) // BLOCK_LANES), 1
        )
        cuts = [blocks * share // shares * steps for share in range(shares + 1)]
        for first, last in itertools.pairwise(cuts):
            tasks.append(_Task(direction, Route(visits, bounds[first : last + 1]), lanes))
    return tasks


def _run_all(run: Callable[[_Task], Result], tasks: list[_Task], threads: int) -> list[Result]:
    return list(_pool(threads).map(run, tasks) if threads > 1 else map(run, tasks))


@functools.cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, "lstm")


def _unwritten(mask: np.ndarray, width: int) -> np.ndarray:
    """Makes `(cells, width)` with zeros in the masked cells, which the kernels never write."""
    array = arrays.empty(mask.size, width)
    array[~mask.ravel()] = 0
    return array


def _sum(addends: Sequence[np.ndarray]) -> np.ndarray:
    """Adds all arrays into the first."""
    return functools.reduce(operator.iadd, addends)
