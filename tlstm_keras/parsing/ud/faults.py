"""Finding the rules that a tree breaks.

A *tree* here is an int64 array with a row for the root, a row for each word, and the columns
`HEAD` to `NEXT_SIBLING`. One array is cheaper to pass between kernels than several.
"""

import functools
from collections.abc import Sequence

import numpy as np

from ...corpus import Sentence
from ...support.jit import kernel
from . import tables as ud

# TAG and EXTERNAL_TAG index `TAG_NAMES`, and RELATION `RELATIONS`. 0 ends a list of dependents.
HEAD, TAG, RELATION, EXTERNAL_TAG, TRAITS, FIRST_DEPENDENT, NEXT_SIBLING = range(7)
COLUMNS = 7

# The bits of TRAITS. The first three come from FEATS and MISC, and make exceptions to the rules.
NEGATIVE, POSSESSIVE, OUTER_SUBJECT = 1, 2, 4
GETS_EXTERNAL_TAG = 8  # If it heads a fixed expression, it will get an ExtPos that fits.
KEEPS_HEAD, KEEPS_TAG, KEEPS_LABEL = 16, 32, 64

# The bits of a word's faults.
MISFIT, BEFORE_ITS_HEAD, UNDER_A_LEAF, SECOND_SUBJECT, SECOND_OBJECT = 1, 2, 4, 8, 16
FIXED_NAME, OBLIQUE_OF_A_NOMINAL = 32, 64
ANY_FAULT = 127


def blank_trees(sentences: Sequence[Sentence], width: int) -> np.ndarray:
    """Makes `(B, width + 1, COLUMNS)` trees, with only what FEATS and MISC say filled in."""
    trees = np.zeros((len(sentences), width + 1, COLUMNS), np.int64)
    trees[:, :, EXTERNAL_TAG] = ud.NO_TAG
    trees[:, 0, RELATION] = ud.ROOT_ARC
    for tree, sentence in zip(trees, sentences):
        if sentence.feats is not None:
            described = list(map(_external_tag_and_traits, sentence.feats))
            tree[1 : len(sentence) + 1, EXTERNAL_TAG : TRAITS + 1] = described
        if sentence.misc is not None and "Subject=Outer" in "".join(sentence.misc):
            outer = np.flatnonzero(["Subject=Outer" in notes for notes in sentence.misc])
            tree[outer + 1, TRAITS] |= OUTER_SUBJECT
    return trees


@functools.lru_cache(maxsize=10_000)
def _external_tag_and_traits(feats: str) -> tuple[int, int]:
    values = dict(feature.partition("=")[::2] for feature in feats.split("|"))
    negative, possessive = values.get("Polarity") == "Neg", values.get("Poss") == "Yes"
    return ud.tag_id(values.get("ExtPos", "_")), NEGATIVE * negative | POSSESSIVE * possessive


@kernel
def link_dependents(tree: np.ndarray) -> None:
    """Lists each word's dependents, from left to right."""
    for word in range(len(tree)):
        tree[word, FIRST_DEPENDENT] = 0
    for word in range(len(tree) - 1, 0, -1):
        head = tree[word, HEAD]
        if head >= 0:
            tree[word, NEXT_SIBLING] = tree[head, FIRST_DEPENDENT]
            tree[head, FIRST_DEPENDENT] = word


@kernel
def family_faults(tree: np.ndarray, head: int, counted: int, faults: np.ndarray) -> int:
    """Records and counts the faults of a word's dependents, and any misfit of its own tag.

    Only the bits of `counted` are looked for. Where punctuation hangs is not checked here.
    """
    total = 1 if counted & MISFIT and not _fits(tree, head) else 0
    faults[head] = faults[head] & ~MISFIT | total * MISFIT
    above = tree[head, RELATION]
    is_nominal = ud.NOMINAL_TAGS[tree[head, TAG]] and ud.NOMINAL_RELATIONS[above]
    word = tree[head, FIRST_DEPENDENT]
    while word and is_nominal:
        is_nominal = not ud.SIGNS_OF_A_PREDICATE[tree[word, RELATION]]
        word = tree[word, NEXT_SIBLING]

    has_subject = has_object = False
    word = tree[head, FIRST_DEPENDENT]
    while word:
        relation, traits = tree[word, RELATION], tree[word, TRAITS]
        found = BEFORE_ITS_HEAD if ud.FOLLOWS_ITS_HEAD[relation] and word < head else 0
        # UD lets punctuation depend on punctuation, but it is easier to place if we never choose
        # that.
        if above == ud.PUNCT_ARC and not traits & KEEPS_HEAD:
            found |= UNDER_A_LEAF
        if not ud.MAY_GOVERN[above, relation]:
            negates = relation == ud.ADVMOD and ud.NEGATION_TAGS[tree[word, TAG]]
            possesses = above == ud.DET and tree[head, TRAITS] & POSSESSIVE != 0
            if not (
                (negates and traits & NEGATIVE != 0 and above != ud.PUNCT_ARC)
                or (possesses and ud.UNDER_POSSESSIVE[relation])
            ):
                found |= UNDER_A_LEAF
        if ud.SUBJECTS[relation] and not traits & OUTER_SUBJECT:
            found |= SECOND_SUBJECT * has_subject
            has_subject = True
        elif relation == ud.OBJ:
            found |= SECOND_OBJECT * has_object
            has_object = True
        elif relation == ud.FIXED and _outward_tag(tree, head) == ud.PROPN:
            found |= FIXED_NAME
        elif relation == ud.OBL and is_nominal:
            found |= OBLIQUE_OF_A_NOMINAL
        found &= counted
        faults[word] = faults[word] & MISFIT | found
        while found:
            total, found = total + 1, found & (found - 1)
        word = tree[word, NEXT_SIBLING]
    return total


@kernel
def find_faults(tree: np.ndarray, counted: int, faults: np.ndarray) -> int:
    """Records and counts the faults of the whole tree."""
    total = 0
    for head in range(len(tree)):
        total += family_faults(tree, head, counted, faults)
    return total


@kernel
def _outward_tag(tree: np.ndarray, word: int) -> int:
    external = tree[word, EXTERNAL_TAG]
    return tree[word, TAG] if external == ud.NO_TAG else external


@kernel
def _fits(tree: np.ndarray, word: int) -> bool:
    relation, tag = tree[word, RELATION], _outward_tag(tree, word)
    if ud.FITS[relation, tag]:
        return True
    if tag == ud.PUNCT or ud.NEEDS_ITS_OWN_TAG[relation]:
        return False
    dependent = tree[word, FIRST_DEPENDENT]
    while dependent:
        below = tree[dependent, RELATION]
        if below == ud.FIXED and tree[word, TRAITS] & GETS_EXTERNAL_TAG:
            return True
        if below == ud.GOESWITH and relation == ud.ADVMOD:
            return True
        dependent = tree[dependent, NEXT_SIBLING]
    return False


@kernel
def descends(tree: np.ndarray, word: int, ancestor: int) -> bool:
    """Whether `word` is `ancestor` or lies below it."""
    for _ in range(len(tree)):  # Given heads may form a cycle.
        if word == ancestor or word <= 0:
            break
        word = tree[word, HEAD]
    return word == ancestor


@kernel
def mark_crosses(tree: np.ndarray, mark: int) -> bool:
    """Whether a mark hangs across another subtree, or lies under an arc that its head is outside.

    Words with a negative head are passed over, as not yet attached.
    """
    head = tree[mark, HEAD]
    low, high = min(mark, head), max(mark, head)
    for word in range(low + 1, high):
        above = tree[word, HEAD]
        if above >= 0 and not low <= above <= high and not descends(tree, above, head):
            return True
    # The words on the head's side count only as far as the head, and so do their own heads.
    first, last = (head + 1, len(tree) - 1) if head < mark else (1, head - 1)
    for word in range(first, last + 1):
        above = tree[word, HEAD]
        spans_it = word < mark < above or above < mark < word
        is_within = head < above if head < mark else above < head
        if above > 0 and spans_it and is_within and not descends(tree, head, above):
            return True
    return False
