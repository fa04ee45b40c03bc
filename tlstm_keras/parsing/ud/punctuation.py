"""Moving punctuation to where it crosses nothing."""

import numpy as np

from ...support.jit import kernel
from . import tables as ud
from .faults import FIRST_DEPENDENT, HEAD, KEEPS_HEAD, RELATION, TRAITS, mark_crosses

_DETACHED = -1


@kernel
def place_marks(trees: np.ndarray, lengths: np.ndarray, arcs: np.ndarray) -> None:
    """Gives each mark that crosses an arc its best head among those where it crosses none.

    The `(B, T+1, COLUMNS)` trees are changed in place, but for their lists of dependents.
    """
    is_misplaced = np.zeros(trees.shape[1], np.bool_)
    for row in range(len(trees)):
        tree, count = trees[row, : lengths[row] + 1], 0
        for mark in range(1, len(tree)):
            is_misplaced[mark] = _is_free_mark(tree, mark) and mark_crosses(tree, mark)
            count += is_misplaced[mark]
        if count:
            _reattach(tree, is_misplaced, arcs[row])


@kernel
def _reattach(tree: np.ndarray, is_misplaced: np.ndarray, arcs: np.ndarray) -> None:
    # All misplaced marks are detached first, so that none is placed to avoid another's wrong arc.
    size = len(tree)
    for mark in range(1, size):
        if is_misplaced[mark]:
            tree[mark, HEAD] = _DETACHED
    for mark in range(1, size):
        if is_misplaced[mark]:
            best, best_score = _nearest_word(tree, mark), -np.inf
            for head in range(1, size):
                if arcs[mark - 1, head] > best_score and ud.MAY_HOLD_A_MARK[tree[head, RELATION]]:
                    tree[mark, HEAD] = head
                    if not mark_crosses(tree, mark):
                        best, best_score = head, arcs[mark - 1, head]
            tree[mark, HEAD] = best

    # Marks may still cross each other. A run of them that hangs from its neighbour never does.
    is_settled = False
    while not is_settled:
        is_settled = True
        for mark in range(1, size):
            if _is_free_mark(tree, mark) and mark_crosses(tree, mark):
                neighbour = _nearest_word(tree, mark)
                for other in range(mark, neighbour, 1 if mark < neighbour else -1):
                    if _is_free_mark(tree, other) and tree[other, HEAD] != neighbour:
                        tree[other, HEAD], is_settled = neighbour, False


@kernel
def _is_free_mark(tree: np.ndarray, word: int) -> bool:
    is_free = tree[word, FIRST_DEPENDENT] == 0 and not tree[word, TRAITS] & KEEPS_HEAD
    return is_free and tree[word, RELATION] == ud.PUNCT_ARC


@kernel
def _nearest_word(tree: np.ndarray, mark: int) -> int:
    """Finds the nearest word before the mark that may be its head, or else the nearest after it."""
    for word in range(mark - 1, 0, -1):
        if ud.MAY_HOLD_A_MARK[tree[word, RELATION]]:
            return word
    for word in range(mark + 1, len(tree)):
        if ud.MAY_HOLD_A_MARK[tree[word, RELATION]]:
            return word
    return 0
