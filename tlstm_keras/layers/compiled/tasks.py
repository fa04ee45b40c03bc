"""An LSTM layer on NumPy arrays, cut into tasks that threads run side by side.

The terms of all directions come as one flat list, as TensorFlow passes them: each direction's
`kernel`, `by_row` and `by_column`, as in `kernels.Terms`. Results start on a cache line, since
TensorFlow then takes them over without a copy.
"""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np

from ...support.simd import aligned_empty, aligned_zeros
from . import arrays, kernels, tapes
from .kernels import BLOCK_LANES, Route, Scratch, Terms

Result = TypeVar("Result")


class _Task(NamedTuple):
    """One of several equal shares of the lanes of one direction."""

    direction: int
    share: int
    shares: int


def forward(
    mask: np.ndarray, features: np.ndarray, *terms: np.ndarray, keep_tapes: bool, threads: int
) -> tuple[np.ndarray, np.ndarray]:
    """Gives the `(cells, directions·units)` states, and a ticket for `backward`.

    Args:
        mask: `(batch, a, b)`, true for the cells that count.
        features: `(cells, c)`.
        keep_tapes: whether to keep each step's gates. Otherwise `backward` computes them again.
    """
    directions = _padded_terms(mask, features, terms)
    states, own_tapes = _states_and_tapes(mask, features, directions, keep_tapes, threads)
    return states, tapes.deposit(own_tapes if keep_tapes else [])


def _states_and_tapes(
    mask: np.ndarray, features: np.ndarray, directions: list[Terms], keep_tapes: bool, threads: int
) -> tuple[np.ndarray, list[np.ndarray]]:
    units = directions[0].kernel.shape[1] // 4
    states = _unwritten(mask, len(directions) * units)
    visits = int(np.count_nonzero(mask)) if keep_tapes else 0
    own_tapes = [aligned_empty(visits, 6 * arrays.in_whole_groups(units)) for _ in directions]

    def run(task: _Task) -> None:
        terms = directions[task.direction]
        route, scratch = _route_and_scratch(task, mask, terms)
        terms = terms._replace(kernel=arrays.in_panels(terms.kernel))
        tape, offset = own_tapes[task.direction], task.direction * units
        kernels.forward(route, features, terms, scratch, tape, states, offset)

    _run_all(run, _tasks(mask, len(directions), threads), threads)
    return states, own_tapes


def backward(
    ticket: np.ndarray,
    upstream: np.ndarray,
    mask: np.ndarray,
    features: np.ndarray,
    *terms: np.ndarray,
    threads: int,
) -> list[np.ndarray]:
    """Gives the gradients of the features and of each term in `forward`.

    Args:
        upstream: the gradient of the states.
    """
    directions, units = _padded_terms(mask, features, terms), terms[0].shape[1] // 4
    own_tapes = tapes.claim(ticket)
    if not own_tapes:
        _, own_tapes = _states_and_tapes(mask, features, directions, True, threads)
    d_features = [_unwritten(mask, features.shape[1]) for _ in directions]

    def run(task: _Task) -> Terms:
        kernel, by_row, by_column = own_terms = directions[task.direction]
        route, scratch = _route_and_scratch(task, mask, own_terms)
        d_kernel = arrays.blank_product(*kernel.shape)
        d_terms = Terms(d_kernel, aligned_zeros(*by_row.shape), aligned_zeros(*by_column.shape))
        kernels.backward(
            route,
            features,
            arrays.in_panels(kernel.T),
            scratch,
            own_tapes[task.direction],
            upstream,
            task.direction * units,
            d_features[task.direction],
            d_terms,
        )
        return d_terms

    results = _run_all(run, _tasks(mask, len(directions), threads), threads)
    gradients, shares = [_sum(d_features)], len(results) // len(directions)
    for first in range(0, len(results), shares):
        for term_in_shares in zip(*results[first : first + shares]):
            gradients.append(_sum(term_in_shares)[:, : 4 * units])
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
    by_rows, by_columns = (map(arrays.with_overhang, terms[first::3]) for first in (1, 2))
    return list(map(Terms, terms[::3], by_rows, by_columns))


def _tasks(mask: np.ndarray, directions: int, threads: int) -> list[_Task]:
    """Makes one task of each direction, or several if there are threads and lanes to spare."""
    fewest_blocks = len(mask) * min(mask.shape[1:]) // BLOCK_LANES
    shares = max(min(threads // directions, fewest_blocks), 1)
    return [_Task(way, share, shares) for way in range(directions) for share in range(shares)]


def _route_and_scratch(task: _Task, mask: np.ndarray, terms: Terms) -> tuple[Route, Scratch]:
    along_rows, reverse = task.direction < 2, task.direction % 2 == 1
    across, steps = mask.shape[1:] if along_rows else reversed(mask.shape[1:])
    term_lengths = len(terms.by_row), len(terms.by_column)
    visits, bounds = kernels.plan_visits(mask, along_rows, reverse, *term_lengths)
    lanes = len(mask) * across
    blocks = math.ceil(lanes / BLOCK_LANES)
    first, last = (blocks * share // task.shares * steps for share in (task.share, task.share + 1))
    return Route(visits, bounds[first : last + 1]), arrays.scratch(lanes, terms.kernel)


def _run_all(run: Callable[[_Task], Result], tasks: list[_Task], threads: int) -> list[Result]:
    return list(_pool(threads).map(run, tasks) if threads > 1 else map(run, tasks))


@functools.cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, "lstm")


def _unwritten(mask: np.ndarray, width: int) -> np.ndarray:
    """Makes `(cells, width)` with zeros in the masked cells, which the kernels never write."""
    array = aligned_empty(mask.size, width)
    array[~mask.ravel()] = 0
    return array


def _sum(addends: Sequence[np.ndarray]) -> np.ndarray:
    """Adds all arrays into the first."""
    return functools.reduce(operator.iadd, addends)
