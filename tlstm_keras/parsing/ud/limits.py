"""Ruling out arcs before decoding, where punctuation or given values forbid them.

`words` is the `(B, T, COLUMNS)` trees of `faults`, without their rows for the roots.
"""

import numpy as np

from ...corpus.sentence import UNATTACHED
from ..given import Given
from . import faults as f
from . import tables as ud

# The first is subtracted from an arc that can be in no valid tree. Scores are clipped to the second
# beforehand.
_RULED_OUT, _MOST_ARC_SCORE = np.float32(1e8), 1e4


def has_trait(words: np.ndarray, trait: int) -> np.ndarray:
    """Tells which of the `(B, T)` words have that bit of `TRAITS`."""
    return words[..., f.TRAITS] & trait != 0


def note_given(words: np.ndarray, given: Given) -> None:
    """Writes the given tags, heads and labels into the trees, as values to keep."""
    for row, known in given.rows:
        own = words[row, : given.lengths[row]]
        if known.tags is not None:
            own[:, f.TAG] = list(map(ud.tag_id, known.tags))
            own[:, f.TRAITS] |= [f.KEEPS_TAG * (tag != "_") for tag in known.tags]
        if known.heads is not None:
            own[:, f.HEAD] = np.maximum(known.heads, 0)
            own[:, f.TRAITS] |= f.KEEPS_HEAD * np.not_equal(known.heads, UNATTACHED)
        if known.labels is not None:
            own[:, f.RELATION] = list(map(ud.relation_id, known.labels))
            own[:, f.TRAITS] |= [f.KEEPS_LABEL * (label != "_") for label in known.labels]


def cannot_be_marks(words: np.ndarray, may_be_word: np.ndarray) -> np.ndarray:
    """Finds the `(B, T)` words that cannot be punctuation, by a given label or arc.

    A crossing arc counts only where `may_be_word` is true.
    """
    keeps_head, heads = has_trait(words, f.KEEPS_HEAD), words[..., f.HEAD]
    ruled_out = has_trait(words, f.KEEPS_LABEL) & ~ud.FITS[words[..., f.RELATION], ud.PUNCT]
    for row in np.flatnonzero(keeps_head.any(1)):
        attached = np.flatnonzero(keeps_head[row])
        above = heads[row, attached]
        ruled_out[row, above[above > 0] - 1] = True
        low, high = np.minimum(attached + 1, above), np.maximum(attached + 1, above)
        crosses = (low[:, None] < low) & (low < high[:, None]) & (high[:, None] < high)
        ruled_out[row, attached] |= (crosses | crosses.T).any(1) & may_be_word[row, attached]
    return ruled_out


def possible_arcs(
    arcs: np.ndarray, words: np.ndarray, is_mark: np.ndarray, is_word: np.ndarray
) -> np.ndarray:
    """Gives a copy of the scores in which punctuation has no dependents and given values fit.

    `is_mark` and `is_word` are `(B, T)`, and false for the padding.
    """
    arcs = np.clip(arcs, -_MOST_ARC_SCORE, _MOST_ARC_SCORE)
    keeps_head, keeps_label = has_trait(words, f.KEEPS_HEAD), has_trait(words, f.KEEPS_LABEL)
    relations = np.where(keeps_label, words[..., f.RELATION], ud.relation_id("dep"))
    is_root = (keeps_head & (words[..., f.HEAD] == 0)) | (relations == ud.ROOT_ARC)
    is_leaf = (is_mark | ~ud.MAY_HOLD_A_MARK[relations]) & ~is_root
    for row in np.flatnonzero((is_leaf == is_word).all(1)):  # One of the marks must be the root.
        is_free = is_word[row] & ~keeps_head[row] & ~keeps_label[row]
        is_leaf[row, np.where(is_free, arcs[row, :, 0], -np.inf).argmax()] = False
    rows, leaves = np.nonzero(is_leaf)
    arcs[rows, :, leaves + 1] -= _RULED_OUT

    for row in np.flatnonzero(keeps_label.any(1)):
        # Negation and possessives are excepted from these rules.
        is_plain = keeps_label[row] & ~has_trait(words[row], f.NEGATIVE | f.POSSESSIVE)
        clash = ~ud.MAY_GOVERN.T[np.ix_(relations[row], relations[row])]
        arcs[row, :, 1:][clash & is_plain & is_plain[:, None]] -= _RULED_OUT
    for row, word in zip(*np.nonzero(ud.FOLLOWS_ITS_HEAD[relations])):
        arcs[row, word, word + 1 :] -= _RULED_OUT
        earlier = np.flatnonzero(relations[row, :word] != ud.GOESWITH)
        if relations[row, word] == ud.GOESWITH and len(earlier):
            # A `goeswith` word must hang from the nearest earlier word that is not one.
            arcs[row, word, : earlier[-1] + 1] -= _RULED_OUT
    for row, mark in zip(*np.nonzero(keeps_head & is_leaf)):
        _rule_out_crossing(arcs[row], *sorted((mark + 1, words[row, mark, f.HEAD])))
    return arcs


def _rule_out_crossing(arcs: np.ndarray, low: int, high: int) -> None:
    """Rules out the arcs from between two positions to outside them, and the other way."""
    rows_between, columns_between = slice(low, high - 1), slice(low + 1, high)
    arcs[rows_between, :low] -= _RULED_OUT
    arcs[rows_between, high + 1 :] -= _RULED_OUT
    arcs[: low - 1, columns_between] -= _RULED_OUT
    arcs[high:, columns_between] -= _RULED_OUT
