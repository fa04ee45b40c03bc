"""The first-order Markov model over sequences that both the tagger and the labeller use.

Each feature of an item has a run of weights, one for each output. The hashes are
`(items, features)`, and an item's first hash is for transitions: its weights cover each previous
output and the start of a sequence. `opens` is true for the items that begin a sequence, so one call
can handle many sequences.
"""

import numpy as np

from ..support.jit import kernel
from .hashing import ABSENT
from .mira import UNKNOWN


def table_size(bits: int, outputs: int) -> int:
    """Gives the size of a table for hashes of `bits` bits, with room for the last hash's run."""
    return 2**bits + outputs * (outputs + 1)


@kernel
def _onward_scores(
    weights: np.ndarray, hashes: np.ndarray, opens: np.ndarray, outputs: int, gold: np.ndarray
) -> np.ndarray:
    """Gives the best score from each item to the end, for each output: `(items, outputs)`."""
    items, span = len(hashes), len(weights) - outputs * (outputs + 1)
    onward = np.zeros((items, outputs), np.float32)
    for item in range(items - 1, -1, -1):
        row = onward[item]
        if len(gold) and gold[item] != UNKNOWN:
            row += 1
            row[gold[item]] = 0
        for feature in hashes[item, 1:]:
            if feature != ABSENT:
                run = weights[feature & (span - 1) :]
                for output in range(outputs):
                    row[output] += run[output]
        if item + 1 < items and not opens[item + 1]:
            best = np.full(outputs, -np.inf, np.float32)
            for following in range(outputs):
                run = weights[_transitions(hashes[item + 1, 0], following, outputs, span) :]
                score = onward[item + 1, following]
                for output in range(outputs):
                    candidate = run[output] + score
                    best[output] = candidate if candidate > best[output] else best[output]
            row += best - best.max()
    return onward


@kernel
def scores_along_best_path(
    weights: np.ndarray, hashes: np.ndarray, opens: np.ndarray, outputs: int
) -> np.ndarray:
    """Scores each output of each item, if the best path is followed up to it: `(items, outputs)`.

    So the best output of each row is that of the best path.
    """
    span = len(weights) - outputs * (outputs + 1)
    scores = _onward_scores(weights, hashes, opens, outputs, np.empty(0, np.int32))
    for item in range(len(hashes)):
        previous = outputs if opens[item] else scores[item - 1].argmax()
        for output in range(outputs):
            start = _transitions(hashes[item, 0], output, outputs, span)
            scores[item, output] += weights[start + previous]
    return scores


@kernel
def k_best_paths(
    weights: np.ndarray,
    hashes: np.ndarray,
    opens: np.ndarray,
    outputs: int,
    gold: np.ndarray,
    k: int,
) -> np.ndarray:
    """Finds up to k best paths by Viterbi's algorithm, best first: `(k, items)` outputs.

    If `gold` is not empty, each error adds 1 to a path's score.
    """
    items, span = len(hashes), len(weights) - outputs * (outputs + 1)
    onward = _onward_scores(weights, hashes, opens, outputs, gold)
    # Each path but the best follows a better one up to an item, and departs from it there.
    paths, found = np.empty((k, items), np.int32), 0
    queue = [(0.0, 0, -1, 0)]
    values = np.empty(outputs)
    while queue:
        score, followed, departure, other_output = queue.pop(0)
        path, room = paths[found], k - found - 1
        if departure >= 0:
            path[:departure], path[departure] = paths[followed, :departure], other_output
        for item in range(departure + 1, items):
            previous = outputs if opens[item] else path[item - 1]
            for output in range(outputs):
                start = _transitions(hashes[item, 0], output, outputs, span)
                values[output] = onward[item, output] + weights[start + previous]
            path[item] = values.argmax()
            for output in range(outputs if room else 0):
                value, place = score - values[path[item]] + values[output], len(queue)
                while place > 0 and queue[place - 1][0] < value:
                    place -= 1
                if output != path[item] and place < room:
                    queue.insert(place, (value, found, item, output))
                    if len(queue) > room:
                        queue.pop()
        found += 1
    return paths[:found]


@kernel
def differences(
    size: int,
    hashes: np.ndarray,
    opens: np.ndarray,
    outputs: int,
    gold: np.ndarray,
    rivals: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Lists the features in which the gold path and each rival differ, for `Learner.learn`."""
    span = size - outputs * (outputs + 1)
    features, count = np.empty(2 * len(rivals) * hashes.size, np.uint32), 0
    bounds, losses = np.zeros(2 * len(rivals) + 1, np.int64), np.zeros(len(rivals))
    for part in range(2 * len(rivals)):
        rival = rivals[part // 2]
        path = rival if part % 2 else gold
        for item in range(len(gold)):
            wrong = rival[item] != gold[item]
            if wrong or not (opens[item] or rival[item - 1] == gold[item - 1]):
                previous = outputs if opens[item] else path[item - 1]
                features[count] = (
                    _transitions(hashes[item, 0], path[item], outputs, span) + previous
                )
                count += 1
            if wrong:
                losses[part // 2] += part % 2
                for feature in hashes[item, 1:]:
                    if feature != ABSENT:
                        features[count] = (feature & (span - 1)) + path[item]
                        count += 1
        bounds[part + 1] = count
    return features[:count], bounds, losses


@kernel
def _transitions(feature: int, output: int, outputs: int, span: int) -> int:
    """Gives the index of the weights for reaching `output` from each output or from the start."""
    return (feature & (span - 1)) + output * (outputs + 1)
