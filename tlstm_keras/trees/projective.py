"""The k best projective trees, of first order (Eisner 1996) or second (McDonald & Pereira 2006).

The chart has three kinds of item, over positions 0 (the root) to w:

    COMPLETE [head, end]     a head and all that hangs from it on one side, as far as `end`
    ARC      [head, word]    the arc, and all that lies between its ends
    GAP      [left, right]   two neighbouring subtrees' halves that face each other

A tree is one sequence of choices of split. Each tree but the best follows a better one up to some
choice, takes another split there, and takes the best from then on. So one chart gives all k, in
O(w³ + k w²).
"""

import numpy as np

from ..support.jit import kernel
from .siblings import Siblings, sibling_score

COMPLETE, ARC, GAP = range(3)
Item = tuple[int, int, int]


@kernel
def k_best_projective(
    scores: np.ndarray, siblings: Siblings, k: int, single_root: bool
) -> np.ndarray:
    """Decodes `w × (w+1)` float64 to up to k trees, best first. `siblings` may be `FIRST_ORDER`."""
    words = len(scores)
    chart = _fill_chart(scores, siblings, single_root)
    second_order = len(siblings[2]) > 0
    trees, splits = [np.empty(0, np.int32)][:0], [np.empty(0, np.int32)][:0]
    # A score, the rank of the tree that is followed, the choice that differs, and the split there.
    queue = [(chart[COMPLETE, 0, words], 0, -1, 0)]
    values = np.empty(words + 1)
    while queue and queue[0][0] > -np.inf:
        score, followed, departure, other_split = queue.pop(0)
        heads, chosen = np.zeros(words, np.int32), np.zeros(4 * words, np.int32)
        room = k - len(trees) - 1
        stack, choice = [(COMPLETE, 0, words)], 0
        while stack:
            item = stack.pop()
            kind, near, far = item
            if near == far:
                continue
            if kind == ARC:
                heads[far - 1] = near
                if not second_order and (near > 0 or not single_root):
                    stack.append((GAP, min(near, far), max(near, far)))
                    continue
            if choice <= departure:
                best = splits[followed][choice] if choice < departure else other_split
            else:
                low, high = _split_range(item, single_root)
                best = low
                for split in range(low, high):
                    first, second = _parts(item, split)
                    values[split] = chart[first] + chart[second]
                    if kind == ARC and second_order:
                        sibling = 0 if split == near else split
                        values[split] += sibling_score(siblings, far, near, sibling)
                    if values[split] > values[best]:
                        best = split
                for split in range(low, high if room else low):
                    value, place = score - (values[best] - values[split]), len(queue)
                    while place > 0 and queue[place - 1][0] < value:
                        place -= 1
                    if split != best and place < room:
                        queue.insert(place, (value, len(trees), choice, split))
                        if len(queue) > room:
                            queue.pop()
            chosen[choice] = best
            choice += 1
            first, second = _parts(item, best)
            stack.append(first)
            stack.append(second)
        trees.append(heads)
        splits.append(chosen)

    result = np.empty((len(trees), words), np.int32)
    for rank, heads in enumerate(trees):
        result[rank] = heads
    return result


@kernel
def _split_range(item: Item, single_root: bool) -> tuple[int, int]:
    kind, near, far = item
    if kind == ARC and near == 0 and single_root:
        return 0, 1
    if kind == COMPLETE:
        return (near + 1, far + 1) if near < far else (far, near)
    return (near, far) if near < far else (far + 1, near + 1)


@kernel
def _parts(item: Item, split: int) -> tuple[Item, Item]:
    kind, near, far = item
    if kind == COMPLETE:
        return (ARC, near, split), (COMPLETE, split, far)
    if kind == GAP:
        return (COMPLETE, near, split), (COMPLETE, far, split + 1)
    if split == near:  # the head's first dependent on this side
        return (COMPLETE, near, near), (COMPLETE, far, near + (1 if near < far else -1))
    return (ARC, near, split), (GAP, min(split, far), max(split, far))


@kernel
def _fill_chart(scores: np.ndarray, siblings: Siblings, single_root: bool) -> np.ndarray:
    """Computes the best score of each item: `3 × (w+1) × (w+1)`."""
    size = len(scores) + 1
    second_order = len(siblings[2]) > 0
    chart = np.full((3, size, size), -np.inf)
    complete, arc, gap = chart[COMPLETE], chart[ARC], chart[GAP]
    ending_at = complete.copy()  # its transpose, so that every inner loop reads along rows
    for word in range(size):
        complete[word, word] = ending_at[word, word] = 0.0
    for right in range(1, size):
        for left in range(right - 1, -1, -1):
            best = -np.inf
            for split in range(np.uint32(left), np.uint32(right)):
                best = max(best, complete[left, split] + complete[right, split + np.uint32(1)])
            gap[left, right] = gap[right, left] = best
            for head, word, step in ((left, right, 1), (right, left, -1)):
                if word == 0:
                    continue
                only_child = head == 0 and single_root
                best = complete[word, head + step]
                if second_order:
                    best += sibling_score(siblings, word, head, 0)
                    for split in range(np.uint32(left + 1), np.uint32(0 if only_child else right)):
                        inside = arc[head, split] + gap[word, split]
                        best = max(best, inside + sibling_score(siblings, word, head, split))
                elif not only_child:
                    best = gap[left, right]
                arc[head, word] = best + scores[word - 1, head]

                best = arc[head, word]
                for split in range(np.uint32(left + 1), np.uint32(right)):
                    best = max(best, arc[head, split] + ending_at[word, split])
                complete[head, word] = ending_at[word, head] = best
    return chart
