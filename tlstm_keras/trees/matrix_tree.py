"""Arc marginals by the matrix-tree theorem (Koo et al. 2007), without inverting the Laplacian.

With peaked scores the Laplacian is as good as singular. Its determinant is therefore found by
eliminating one word at a time, with each pivot taken as the sum of the arcs left in its row and
not as a difference (Grassmann, Taksar & Heyman 1985). The marginals are the gradient of its
logarithm. A single root is the limit of ever smaller root weights: they drop out of every pivot
but the last.

Here matrices are `(w+1) × (w+1)` with an unused row 0, and words are eliminated from w down to 1.
"""

import numpy as np

from ..support.jit import kernel, summing_kernel

# Weights below e^-300 are dropped. That matters only if a gradient is about as large as their
# inverse, and then the computation is redone in logarithms.
_LOWEST_SCORE = -300.0
_HIGHEST_GRADIENT = 1e110
_NEGLIGIBLE = -40.0


@kernel
def arc_marginals(scores: np.ndarray, root_word: int, single_root: bool) -> np.ndarray:
    """Gives the `w × (w+1)` marginals. `root_word` hangs from the root in some allowed tree."""
    size = scores.shape[1]
    # Every word can reach `root_word`, so no pivot is zero if that one is eliminated last.
    order = np.arange(size)
    order[1], order[root_word] = root_word, 1
    logs = np.full((size, size), -np.inf)
    for word in range(1, size):
        for head in range(size):
            if head != word:
                logs[word, head] = scores[order[word] - 1, order[head]]
        logs[word] -= logs[word].max()

    weights = np.zeros((size, size))
    for word in range(1, size):
        for head in range(size):
            if logs[word, head] > _LOWEST_SCORE:
                weights[word, head] = np.exp(logs[word, head])
    shares = _gradient(weights.copy(), single_root)
    if np.all(np.abs(shares) < _HIGHEST_GRADIENT):
        shares *= weights
    else:
        shares = np.exp(_log_gradient(logs.copy(), single_root) + logs)

    result = np.empty((size - 1, size))
    for word in range(1, size):
        for head in range(size):
            result[order[word] - 1, order[head]] = min(max(shares[word, head], 0.0), 1.0)
    return result


@summing_kernel
def _gradient(weights: np.ndarray, single_root: bool) -> np.ndarray:
    """Gives the derivative of log Z with respect to each weight. It overwrites `weights`."""
    size = len(weights)
    pivots = np.ones(size)
    for last in range(size - 1, 0, -1):
        first = 1 if single_root and last > 1 else 0
        pivots[last] = weights[last, first:last].sum()
        onward = weights[last, :last] / pivots[last]
        weights[last, :last] = onward
        for word in range(1, last):
            row, weight = weights[word], weights[word, last]
            if weight > 0:
                for head in range(last):
                    row[head] += weight * onward[head]

    gradient = np.zeros((size, size))
    for last in range(1, size):
        onward, through, children = weights[last], np.zeros(last), 0.0
        for word in range(1, last):
            row, weight, total = gradient[word], weights[word, last], 0.0
            for head in range(last):
                total += row[head] * onward[head]
                through[head] += row[head] * weight
            row[last] = total
            children += total * weight
        through[1 if single_root and last > 1 else 0 :] += 1 - children
        gradient[last, :last] = through / pivots[last]
    return gradient


@kernel
def _log_gradient(logs: np.ndarray, single_root: bool) -> np.ndarray:
    """Computes `_gradient` in logarithms, for scores so far apart that weights would underflow."""
    size = len(logs)
    pivots = np.full(size, -np.inf)
    for last in range(size - 1, 0, -1):
        for head in range(1 if single_root and last > 1 else 0, last):
            pivots[last] = _log_add(pivots[last], logs[last, head])
        logs[last, :last] -= pivots[last]
        for word in range(1, last):
            for head in range(last):
                logs[word, head] = _log_add(logs[word, head], logs[word, last] + logs[last, head])

    gradient = np.full((size, size), -np.inf)
    for last in range(1, size):
        through, children = np.zeros(last), 0.0
        for word in range(1, last):
            total = 0.0
            for head in range(last):
                log_share = gradient[word, head] + logs[word, last] + logs[last, head]
                if log_share > _NEGLIGIBLE:
                    share = np.exp(log_share)
                    total += share
                    through[head] += share
            if total > 0:
                gradient[word, last] = np.log(total) - logs[word, last]
            children += total
        for head in range(last):
            if head > 0 or last == 1 or not single_root:
                through[head] += (1 - children) * np.exp(logs[last, head])
            if through[head] > 0:
                gradient[last, head] = np.log(through[head]) - logs[last, head] - pivots[last]
    return gradient


@kernel
def _log_add(first: float, second: float) -> float:
    high, low = max(first, second), min(first, second)
    return high + np.log1p(np.exp(low - high)) if low - high > _NEGLIGIBLE else high
