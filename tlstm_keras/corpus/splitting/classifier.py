"""Logistic regression over named features, small enough to keep in a model's configuration."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

Weights = dict[str, int]

_SCALE = 20  # Weights are kept as whole twentieths of a logit.
# A weight learned from an earlier treebank has this many times the penalty of a new one.
_EARLIER_FIRMNESS = 10
_SMALLEST_WEIGHT = 0.03  # A smaller weight would be rounded to zero.


class Decision(NamedTuple):
    """A yes-or-no choice to learn from. `prior` is the logit that the rules give it."""

    features: tuple[str, ...]
    prior: float
    label: bool


def score(weights: Weights, features: Iterable[str], prior: float) -> float:
    """Gives the logit of the answer yes."""
    return prior + sum(map(weights.get, features, repeat(0))) / _SCALE


def fit(
    decisions: Mapping[Decision, float], penalty: float, max_bytes: int, earlier: Weights
) -> Weights:
    """Fits weights to decisions, keeps the best features that fit in `max_bytes`, and refits.

    The L2 `penalty` pulls towards the prior, so a small treebank changes the rules little.
    `earlier` weights are part of that prior, and stay as they are if they make no mistake.
    """
    priors = [score(earlier, decision.features, decision.prior) for decision in decisions]
    is_right = all((prior > 0) == d.label for prior, d in zip(priors, decisions))
    if not decisions or (earlier and is_right):
        return earlier
    import numpy as np
    from scipy import optimize, sparse, special

    counts = Counter(chain.from_iterable(decision.features for decision in decisions))
    columns = {name: column for column, name in enumerate(counts)}
    cells = [columns[name] for decision in decisions for name in decision.features]
    offsets = np.cumsum([0, *(len(decision.features) for decision in decisions)])
    matrix = sparse.csr_array((np.ones(len(cells)), cells, offsets))
    logits = np.array(priors)
    signs = np.array([1.0 if decision.label else -1.0 for decision in decisions])
    mass = np.array(list(decisions.values()), float)

    def solve(matrix: Any, penalties: np.ndarray, start: np.ndarray, steps: int) -> np.ndarray:
        # Frequent features curve the loss far more than rare ones. Rescaling evens that out.
        unit = 1 / np.sqrt(penalties + 0.02 * (matrix.T @ mass))

        def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
            weights = scaled * unit
            margins = signs * (matrix @ weights + logits)
            value = penalties @ weights**2 / 2 - np.sum(mass * special.log_expit(margins))
            slope = penalties * weights - matrix.T @ (mass * signs * special.expit(-margins))
            return value, slope * unit

        options = {"maxiter": steps, "maxcor": 5}
        found = optimize.minimize(loss, start / unit, jac=True, method="L-BFGS-B", options=options)
        return found.x * unit

    names = list(counts)
    penalties = penalty * np.array([_EARLIER_FIRMNESS if n in earlier else 1 for n in names])
    weights = solve(matrix, penalties, np.zeros(len(names)), 50)
    influence = np.abs(weights) * np.array(list(counts.values())) ** 0.25
    order = np.argsort(-influence.round(4), kind="stable")
    ranked = [i for i in order if abs(weights[i]) > _SMALLEST_WEIGHT]
    kept = ranked[: count_within_bytes([names[i] for i in ranked], max_bytes, overhead=6)]
    if not kept:
        return earlier
    rounded = np.rint(solve(matrix[:, kept], penalties[kept], weights[kept], 30) * _SCALE)
    total = Counter(earlier)
    total.update({names[i]: int(weight) for i, weight in zip(kept, rounded)})
    return {name: weight for name, weight in sorted(total.items()) if weight}


def count_within_bytes(items: Sequence[object], max_bytes: int, overhead: int = 0) -> int:
    """Counts how many of the first items fit into `max_bytes` of JSON."""
    for count, item in enumerate(items):
        max_bytes -= len(json.dumps(item)) + overhead
        if max_bytes < 0:
            return count
    return len(items)
