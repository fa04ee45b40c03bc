"""The best non-projective tree: Chu-Liu-Edmonds in O(n²), with or without a single root.

Every word starts as a group of its own that hangs from the root. A group's *margin* is what it
would lose by taking its best other head. A group that leaves the root may close a cycle, which is
contracted into a new group, whose margin is no lower than its members'. At any moment the result is
the best tree under a penalty on root arcs that lies between the margins of the groups that left and
of those that stayed (Gabow & Tarjan 1984). So for a single root it is enough to let the groups meet
in pairs and keep the one with the greater margin. If the greedy heads already form a tree, nothing
is contracted and the scores are read once.
"""

import numpy as np

from ..support.jit import kernel

DECODED, NO_TREE, NOT_A_SCORE = range(3)


@kernel
def best_trees(
    scores: np.ndarray, lengths: np.ndarray, single_root: bool
) -> tuple[np.ndarray, int]:
    """Decodes `(B, T, T+1)` scores and `(B,)` lengths to `(B, T)` heads, and gives a status."""
    size = scores.shape[2]
    trees = np.zeros((len(scores), size - 1), np.int32)
    # Groups 1..w are the words, and contracted groups follow them.
    head = np.empty(2 * size, np.int32)  # the best arc into the group that is not from the root
    dependent = np.empty(2 * size, np.int32)
    gain = np.empty(2 * size)
    margin = np.empty(2 * size)
    left_root = np.empty(2 * size, np.bool_)
    parent = np.empty(2 * size, np.int32)
    row_of = np.empty(2 * size, np.int32)
    group_of = np.empty(size, np.int32)
    # For a contracted group and each head: the best arc's reduced score, and the word it enters.
    reduced = np.empty((size // 2 + 1, size))
    entered = np.empty((size // 2 + 1, size), np.int32)

    for index in range(len(scores)):
        arcs, heads, words = scores[index], trees[index], lengths[index]
        for word in range(1, words + 1):
            best, best_head = -np.inf, 0
            for other in range(1, words + 1):
                score = arcs[word - 1, other]
                if not score <= best and other != word:
                    if not score < np.inf:
                        return trees, NOT_A_SCORE
                    best, best_head = score, other
            if not arcs[word - 1, 0] < np.inf:
                return trees, NOT_A_SCORE
            head[word], dependent[word], gain[word] = best_head, word, best
            margin[word] = arcs[word - 1, 0] - best
            left_root[word], parent[word], group_of[word] = False, 0, word

        groups, rows, champion = words, 0, 0
        for word in range(1, words + 1):
            group = word
            while True:
                if np.isnan(margin[group]):  # no arc at all enters the group
                    return trees, NO_TREE
                if not single_root:
                    if margin[group] >= 0:
                        break
                elif champion == 0:
                    champion = group
                    break
                elif margin[group] > margin[champion]:
                    group, champion = champion, group
                if head[group] == 0:
                    return trees, NO_TREE
                top = group_of[head[group]]
                while left_root[top]:
                    top = group_of[head[top]]
                left_root[group] = True
                if top != group:
                    break

                groups += 1
                member, host = group, 0
                while parent[member] == 0:
                    parent[member] = groups
                    host = max(host, member)
                    member = group_of[head[member]]
                if host > words:  # the new group takes over the row of one of its members
                    row = row_of[host]
                    for other in range(words + 1):
                        reduced[row, other] -= gain[host]
                else:
                    row, rows, host = rows, rows + 1, 0
                    reduced[row, : words + 1] = -np.inf
                while True:
                    if member <= words:
                        for other in range(words + 1):
                            score = arcs[member - 1, other] - gain[member]
                            if score > reduced[row, other]:
                                reduced[row, other], entered[row, other] = score, member
                    elif member != host:
                        for other in range(words + 1):
                            score = reduced[row_of[member], other] - gain[member]
                            if score > reduced[row, other]:
                                reduced[row, other] = score
                                entered[row, other] = entered[row_of[member], other]
                    member = group_of[head[member]]
                    if member == group:
                        break

                group, best, best_head = groups, -np.inf, 0
                for other in range(1, words + 1):
                    if parent[group_of[other]] == group:
                        group_of[other] = group
                    elif reduced[row, other] > best:
                        best, best_head = reduced[row, other], other
                head[group], dependent[group] = best_head, entered[row, best_head]
                gain[group], margin[group] = best, reduced[row, 0] - best
                left_root[group], parent[group], row_of[group] = False, 0, row

        if champion and margin[champion] == -np.inf:
            return trees, NO_TREE
        # From the outside in, an arc into a group displaces those of the inner groups it enters.
        for group in range(groups, 0, -1):
            if head[group] < 0:
                continue
            if left_root[group]:
                inner = dependent[group]
                heads[inner - 1] = head[group]
            else:
                inner = group if group <= words else entered[row_of[group], 0]
            while inner != group:
                head[inner] = -1
                inner = parent[inner]
    return trees, DECODED


@kernel
def k_best_trees(scores: np.ndarray, k: int, single_root: bool) -> np.ndarray:
    """Decodes `w × (w+1)` float64 to up to k trees, best first, by Lawler's (1972) partition.

    Once the best tree of a set is taken, the rest are split into parts by the first word at which
    they differ from it. A part is decoded only if its rows' maxima could put it among the k best.
    """
    words = len(scores)
    lengths = np.array([words])
    arcs = scores.copy()
    ceilings = np.zeros(words + 1)  # the most that the words from each one on can score
    for word in range(words - 1, -1, -1):
        arcs[word, word + 1] = -np.inf
        ceilings[word] = ceilings[word + 1] + arcs[word].max()

    trees, status = best_trees(arcs.reshape(1, words, words + 1), lengths, single_root)
    if status != DECODED:
        return trees[:0]
    # A part: its best tree's score, that tree, its first free word, and that word's allowed arcs.
    parts = [(np.inf, trees[0], 0, arcs[0].copy())]
    rank = 0
    while rank < min(len(parts), k - 1):
        _, tree, first_free, allowed = parts[rank]
        rank += 1
        limited = arcs.reshape(1, words, words + 1).copy()
        limited[0, first_free] = allowed
        fixed = 0.0
        for word in range(words):
            row = limited[0, word]
            row[tree[word]] = -np.inf
            needed = parts[-1][0] if len(parts) == k else -np.inf
            if word >= first_free and fixed + row.max() + ceilings[word + 1] > needed:
                trees, status = best_trees(limited, lengths, single_root)
                if status == DECODED:
                    score = 0.0
                    for other in range(words):
                        score += arcs[other, trees[0, other]]
                    place = len(parts)
                    while place > rank and parts[place - 1][0] < score:
                        place -= 1
                    parts.insert(place, (score, trees[0], word, row.copy()))
                    if len(parts) > k:
                        parts.pop()
            row[:] = -np.inf
            row[tree[word]] = arcs[word, tree[word]]
            fixed += row[tree[word]]

    trees = np.empty((len(parts), words), np.int32)
    for rank in range(len(parts)):
        trees[rank] = parts[rank][1]
    return trees
