"""Logistic regression over named features, small enough to keep in a model's configuration."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

Weights = dict[str, int]

_SCALE = 20  # Weights are kept as whole twentieths of a logit.


class Example(NamedTuple):
    """`prior` is the logit that holds before any learning: what the rules say, and how firmly."""

    features: tuple[str, ...]
    prior: float
    label: bool


def score(weights: Weights, features: Iterable[str], prior: float) -> float:
    """The logit of a yes."""
    return prior + sum(map(weights.get, features, repeat(0))) / _SCALE


def fit(examples: Mapping[Example, float], penalty: float, max_bytes: int) -> Weights:
    """Learns from weighted examples, then again with the features that earn their room.

    The L2 `penalty` pulls towards the prior, so a small treebank changes the rules little.
    """
    if not examples:
        return {}
    import numpy as np
    from scipy import optimize, sparse, special

    counts = Counter(chain.from_iterable(example.features for example in examples))
    columns = {name: column for column, name in enumerate(counts)}
    cells = [columns[name] for example in examples for name in example.features]
    offsets = np.cumsum([0, *(len(example.features) for example in examples)])
    matrix = sparse.csr_array((np.ones(len(cells)), cells, offsets))
    priors = np.array([example.prior for example in examples])
    signs = np.array([1.0 if example.label else -1.0 for example in examples])
    mass = np.array(list(examples.values()), float)

    def solve(matrix: Any, start: np.ndarray, steps: int) -> np.ndarray:
        # Frequent features curve the loss far more than rare ones. Rescaling evens that out.
        unit = 1 / np.sqrt(penalty + 0.02 * (matrix.T @ mass))

        def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
            weights = scaled * unit
            margins = signs * (matrix @ weights + priors)
            value = penalty / 2 * np.sum(weights**2) - np.sum(mass * special.log_expit(margins))
            slope = penalty * weights - matrix.T @ (mass * signs * special.expit(-margins))
            return value, slope * unit

        options = {"maxiter": steps, "maxcor": 5}
        found = optimize.minimize(loss, start / unit, jac=True, method="L-BFGS-B", options=options)
        return found.x * unit

    names = list(counts)
    weights = solve(matrix, np.zeros(len(names)), 50)
    worth = np.abs(weights) * np.array(list(counts.values())) ** 0.25
    ranked = [i for i in np.argsort(-worth.round(4), kind="stable") if abs(weights[i]) > 0.03]
    kept = ranked[: fitting([names[i] for i in ranked], max_bytes, overhead=6)]
    if not kept:
        return {}
    rounded = np.rint(solve(matrix[:, kept], weights[kept], 30) * _SCALE)
    return dict(sorted((names[i], int(weight)) for i, weight in zip(kept, rounded) if weight))


def fitting(items: Sequence[object], max_bytes: int, overhead: int = 0) -> int:
    """How many of the first items fit into so many bytes of JSON."""
    for count, item in enumerate(items):
        max_bytes -= len(json.dumps(item)) + overhead
        if max_bytes < 0:
            return count
    return len(items)
