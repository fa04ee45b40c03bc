"""Changing a tree, at little cost in the model's scores, until it breaks no rule.

For each faulty word, a *step* changes one word: that one, its head, or a sibling that has the
same role. It gives the word another tag, label or head, or several of these. The step that is
taken costs least for each fault that it removes, and every step removes more than it makes.

If nothing is given, that always ends in a valid tree. Marks have no dependents to begin with, and
any other word may become a `reparandum`, which UD allows under every function word. Such a step
can make only two kinds of fault: a misfit of a head that had it as `fixed` or `goeswith`, and an
`obl` whose head no longer has a subject. So the later passes take those two kinds last.

A *loss* is how far a log-probability lies below the word's best one. It is infinite for a tag or
relation that is ruled out.
"""

import numpy as np

from ...support.jit import kernel
from . import faults as f
from . import tables as ud
from .faults import FIRST_DEPENDENT, HEAD, NEXT_SIBLING, RELATION, TAG, TRAITS

_PASSES = (
    f.ANY_FAULT,
    f.ANY_FAULT & ~f.OBLIQUE_OF_A_NOMINAL & ~f.MISFIT,
    f.ANY_FAULT & ~f.OBLIQUE_OF_A_NOMINAL,
    f.ANY_FAULT,
)
# A step's cost is the label's loss, the weighted losses of the tag and the arc, and a little more
# for an unusual pair of tag and label. Chosen by mean LAS and UPOS on nine languages' tuning files.
_TAG_WEIGHT, _ARC_WEIGHT, _ATYPICAL = 0.25, 1.5, 0.5
# Later heads hardly ever win, but a word whose label is given may have no other way out.
_HEADS_TRIED, _MOST_HEADS_TRIED = 3, 50
_HEAD_CAN_MEND = f.UNDER_A_LEAF | f.FIXED_NAME | f.OBLIQUE_OF_A_NOMINAL


@kernel
def take_the_best(trees: np.ndarray, losses: np.ndarray) -> None:
    """Gives each word of the `(B, T+1, COLUMNS)` trees its best relation, unless one is given.

    Of equally good relations, it takes one that is typical of the tag.
    """
    for row in range(len(trees)):
        for word in range(1, trees.shape[1]):
            keeps_tag, tag = trees[row, word, TRAITS] & f.KEEPS_TAG, trees[row, word, TAG]
            if trees[row, word, HEAD] == 0:
                trees[row, word, RELATION] = ud.ROOT_ARC
            elif not trees[row, word, TRAITS] & f.KEEPS_LABEL:
                least = np.inf
                for relation in range(losses.shape[2]):
                    loss = losses[row, word - 1, relation]
                    if loss < least or (loss == least and ud.TYPICAL[relation, tag]):
                        can_fit = not keeps_tag or ud.FITS[relation, tag]
                        if can_fit or not (tag == ud.PUNCT or ud.NEEDS_ITS_OWN_TAG[relation]):
                            trees[row, word, RELATION], least = relation, loss


@kernel
def repair_trees(
    trees: np.ndarray,
    lengths: np.ndarray,
    arcs: np.ndarray,
    tag_losses: np.ndarray,
    relation_losses: np.ndarray,
    projective: bool,
) -> None:
    """Repairs a batch in place, except for where its marks hang.

    Args:
        trees: `(B, T+1, COLUMNS)`.
        arcs: `(B, T, T+1)` scores.
        tag_losses, relation_losses: `(B, T, len(TAG_NAMES))` and `(B, T, len(RELATIONS))`.
        projective: whether a new arc must cross no other.
    """
    faults, scratch = np.zeros(trees.shape[1], np.int64), np.zeros(trees.shape[1], np.int64)
    for row in range(len(trees)):
        tree = trees[row, : lengths[row] + 1]
        own = arcs[row], tag_losses[row], relation_losses[row]
        f.link_dependents(tree)
        for counted in _PASSES:
            has_changed = True
            while has_changed and f.find_faults(tree, counted, faults):
                has_changed = False
                for word in range(1, len(tree)):
                    if faults[word]:
                        has_changed |= _step(tree, word, own, counted, scratch, projective)
            if has_changed and counted == f.ANY_FAULT:  # The loop ended because no faults are left.
                break


@kernel
def _step(
    tree: np.ndarray,
    faulty: int,
    preferences: tuple[np.ndarray, np.ndarray, np.ndarray],
    counted: int,
    faults: np.ndarray,
    projective: bool,
) -> bool:
    """Takes the cheapest step for a word, and says whether there was one."""
    arcs, tag_losses, relation_losses = preferences
    head = tree[faulty, HEAD]
    _faults_around(tree, faulty, head, head, counted, faults)
    found = faults[faulty]
    if not found:
        return False
    least, best = np.inf, (faulty, head, tree[faulty, TAG], tree[faulty, RELATION])
    for word in (faulty, head if found & _HEAD_CAN_MEND else 0, _rival(tree, faulty, found)):
        old = new = tree[word, HEAD]
        stays = word == head or found == f.MISFIT or tree[word, TRAITS] & f.KEEPS_HEAD != 0
        for tried in range(_MOST_HEADS_TRIED if word else 0):
            arc_cost = _ARC_WEIGHT * (arcs[word - 1, old] - arcs[word - 1, new])
            losses = tag_losses[word - 1], relation_losses[word - 1]
            cost, tag, relation = _rename(tree, word, new, arc_cost, least, losses, counted, faults)
            if cost < least:
                least, best = cost, (word, new, tag, relation)
            stays |= tried >= _HEADS_TRIED and least < np.inf
            new = 0 if stays else _next_head(tree, word, arcs[word - 1], new, projective)
            if new == 0:
                break
    if least < np.inf:
        word, new, tag, relation = best
        tree[word, TAG], tree[word, RELATION] = tag, relation
        _attach(tree, word, new)
    return least < np.inf


@kernel
def _rename(
    tree: np.ndarray,
    word: int,
    new_head: int,
    arc_cost: float,
    least: float,
    losses: tuple[np.ndarray, np.ndarray],
    counted: int,
    faults: np.ndarray,
) -> tuple[float, int, int]:
    """Finds the best tag and relation for a word under a head, and leaves the tree as it was.

    Returns:
        The cost for each fault removed, or `least` if none is lower; the tag; and the relation.
    """
    tag_losses, relation_losses = losses
    head, old_tag, old_relation = tree[word, HEAD], tree[word, TAG], tree[word, RELATION]
    keeps_tag = tree[word, TRAITS] & f.KEEPS_TAG != 0
    keeps_label = tree[word, TRAITS] & f.KEEPS_LABEL != 0 or head == 0
    before = _faults_around(tree, word, head, new_head, counted, faults)
    # A step is credited with at most this many removed faults, which lets most trials be skipped.
    most = f.family_faults(tree, word, counted, faults) + (faults[word] != f.MISFIT)
    # UD's own advice for an `obl` under a nominal is `nmod`, however unlikely the model finds it.
    may_be_nmod = faults[word] & f.OBLIQUE_OF_A_NOMINAL != 0
    best_tag, best_relation = old_tag, old_relation
    _attach(tree, word, new_head)
    for tag in range(len(tag_losses)):
        cost_of_tag = arc_cost
        if tag != old_tag:
            cost_of_tag += _TAG_WEIGHT * (tag_losses[tag] - tag_losses[old_tag])
            if keeps_tag or not cost_of_tag < least * most:
                continue
        for relation in range(len(relation_losses)):
            cost = cost_of_tag
            if relation != old_relation:
                if keeps_label:
                    continue
                if not (may_be_nmod and relation == ud.NMOD):
                    cost += relation_losses[relation] - relation_losses[old_relation]
            if (tag != old_tag or relation != old_relation) and not ud.TYPICAL[relation, tag]:
                cost += _ATYPICAL
            if cost < 0:
                cost = 0.0
            if cost < least * most:
                tree[word, TAG], tree[word, RELATION] = tag, relation
                removed = before - _faults_around(tree, word, head, new_head, counted, faults)
                removed = min(removed, most)
                if removed > 0 and cost < least * removed:
                    least, best_tag, best_relation = cost / removed, tag, relation
    tree[word, TAG], tree[word, RELATION] = old_tag, old_relation
    _attach(tree, word, head)
    return least, best_tag, best_relation


@kernel
def _rival(tree: np.ndarray, word: int, found: int) -> int:
    """Gives the first subject or object if the word is a second one, and otherwise 0."""
    sibling = tree[tree[word, HEAD], FIRST_DEPENDENT]
    while sibling:
        relation = tree[sibling, RELATION]
        if found & f.SECOND_SUBJECT and ud.SUBJECTS[relation]:
            break
        if found & f.SECOND_OBJECT and relation == ud.OBJ:
            break
        sibling = tree[sibling, NEXT_SIBLING]
    return sibling


@kernel
def _attach(tree: np.ndarray, word: int, head: int) -> None:
    if tree[word, HEAD] != head:
        tree[word, HEAD] = head
        f.link_dependents(tree)


@kernel
def _faults_around(
    tree: np.ndarray, word: int, head: int, other_head: int, counted: int, faults: np.ndarray
) -> int:
    """Counts all the faults that a word can affect as it moves between two heads."""
    total = f.family_faults(tree, word, counted, faults) + f.family_faults(
        tree, head, counted, faults
    )
    if other_head != head:
        total += f.family_faults(tree, other_head, counted, faults)
    return total


@kernel
def _next_head(tree: np.ndarray, word: int, scores: np.ndarray, last: int, projective: bool) -> int:
    """Gives the best head after `last` that keeps a tree, or 0. Begin with the word's own head."""
    ceiling = np.inf if last == tree[word, HEAD] else scores[last]
    best, best_score = 0, -np.inf
    for head in range(1, len(tree)):
        if not best_score < scores[head] < ceiling or head == tree[word, HEAD]:
            continue
        if not f.descends(tree, head, word) and not (projective and _would_cross(tree, word, head)):
            best, best_score = head, scores[head]
    return best


@kernel
def _would_cross(tree: np.ndarray, word: int, head: int) -> bool:
    low, high = min(word, head), max(word, head)
    for other in range(1, len(tree)):
        start, end = min(other, tree[other, HEAD]), max(other, tree[other, HEAD])
        if other != word and (start < low < end < high or low < start < high < end):
            return True
    return False
