"""Second-order scores, and the search for a non-projective tree (McDonald & Pereira 2006).

`siblings` is a `FactoredSiblings` as a plain tuple, and `FIRST_ORDER` stands for none.
"""

import numpy as np

from ..support.jit import kernel

Siblings = tuple[np.ndarray, ...]
FIRST_ORDER = (*np.empty((2, 0, 0, 0), np.float32), np.empty(0, np.int32))

# Smaller gains may be rounding errors, which could make the search go round in circles.
_LEAST_RELATIVE_GAIN = 1e-9


@kernel
def sibling_score(siblings: Siblings, word: int, head: int, sibling: int) -> float:
    by_head_class, by_sibling_class, classes = siblings
    return np.float64(by_head_class[word - 1, sibling, classes[head]]) + np.float64(
        by_sibling_class[word - 1, head, classes[sibling]]
    )


@kernel
def inner_siblings(heads: np.ndarray) -> np.ndarray:
    """Gives each word's nearest sibling between it and its head, or 0 if there is none."""
    inner = np.zeros(len(heads), np.int32)
    latest = np.zeros((2, len(heads) + 1), np.int32)
    for step in range(len(heads)):
        for side, word in ((0, step + 1), (1, len(heads) - step)):
            head = heads[word - 1]
            if (word < head) == side:
                inner[word - 1], latest[side, head] = latest[side, head], word
    return inner


@kernel
def scores_in_context(scores: np.ndarray, siblings: Siblings, heads: np.ndarray) -> np.ndarray:
    """Gives what each arc would add to the tree `heads` without that word's arc: `w × (w+1)`."""
    words = len(scores)
    result = scores.copy()
    if len(siblings[2]) == 0:
        return result
    for head in range(words + 1):
        for step, end in ((-1, 0), (1, words + 1)):
            if head == 0 and step < 0:
                continue
            inner, outer = 0, head
            for word in range(head + step, end, step):
                if word == outer or outer == head:
                    outer = word + step
                    while outer != end and heads[outer - 1] != head:
                        outer += step
                change = sibling_score(siblings, word, head, inner)
                if outer != end:
                    change += sibling_score(siblings, outer, head, word)
                    change -= sibling_score(siblings, outer, head, inner)
                result[word - 1, head] += change
                if heads[word - 1] == head:
                    inner = word
    return result


@kernel
def climb(
    scores: np.ndarray, siblings: Siblings, start: np.ndarray, least_gain: float, single_root: bool
) -> np.ndarray:
    """Repeatedly makes the best change of one head that keeps a tree, until none gains enough."""
    heads = start.copy()
    while True:
        options = scores_in_context(scores, siblings, heads)
        best_gain, best_word, best_head = least_gain, 0, 0
        for word in range(1, len(heads) + 1):
            present = options[word - 1, heads[word - 1]]
            least = _LEAST_RELATIVE_GAIN * (1 + abs(present))
            for head in range(1 if single_root else 0, len(heads) + 1):
                gain = options[word - 1, head] - present
                if gain > best_gain and gain > least:
                    above = head
                    while above != 0 and above != word:
                        above = heads[above - 1]
                    if above == 0:
                        best_gain, best_word, best_head = gain, word, head
        if best_word == 0:
            return heads
        heads[best_word - 1] = best_head
