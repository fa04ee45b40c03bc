"""Attaching the function words that have no counterpart in most sources.

Hindi ने and Persian را mark a case that the sources leave unmarked, so they get few votes, and
those are stray. But such a word keeps company with a noun or a verb, always on the same side.
"""

from itertools import product

import numpy as np
from scipy import sparse

from ..corpus import LABELS, TAGS
from .text import Text
from .voting import Votes, across_verses, one_hot, within_verses
from .word_types import SIDES, WordTypes

_LEAST_FREQUENCY, _MOST_SUPPORT = 1 / 3000, 0.7
_TINY = 1e-6
_NOMINAL = ("NOUN", "PROPN", "PRON")
_LABELS = {"ADP": "case", "DET": "det", "AUX": "aux"}
# A host's tags, those of its function words, and the least share of their uses beside such a host.
_HOSTS = ((_NOMINAL, ("ADP", "DET"), 0.6), (("VERB",), ("AUX",), 0.3))


def with_function_words(text: Text, votes: Votes) -> Votes:
    """Gives the votes that such a word lacks to the phrase beside it."""
    types, heads = WordTypes(text, votes), across_verses(votes.heads, text)
    size, kinds = len(text.words), _kinds(types)
    lacking = np.maximum(1 - types.tags.sum(1), 0) * votes.weight
    support = np.maximum(types.support, _TINY)
    for host_tags, tags, least in _HOSTS:
        hosts = _chance(types, host_tags)
        company = {side: types.mean(types.beside(hosts, side)) for side in SIDES}
        arcs = {side: _arcs_to(heads, votes.weight, hosts > 1 / 2, side) for side in SIDES}
        # English "of" follows a noun more often than it precedes one, but its votes tell.
        pull = {side: types.mean(arcs[side].sum(1)[:-1]) / support for side in SIDES}
        for tag, side in product(tags, SIDES):
            preferred = company[side] + pull[side] > company[-side] + pull[-side]
            chosen = (kinds == tag) & preferred & (company[side] > least)
            words = np.flatnonzero(chosen[types.ids] & types.beside(hosts > 1 / 2, side))
            added = sparse.csr_array((lacking[words], (words, words + side)), (size, size + 1))
            if host_tags == _NOMINAL:
                # From the nearest word of the phrase up to its head.
                step = arcs[side] + sparse.diags_array(np.maximum(1 - arcs[side].sum(1), 0))
                added = added @ step @ step
            filled = sparse.diags_array(added.sum(1), format="csr")
            tag_ids = np.full(size, TAGS.index(tag))
            label_ids = np.full(size, LABELS.index(_LABELS[tag]))
            votes = Votes(
                votes.heads + within_verses(added, text),
                votes.tags + filled @ one_hot(tag_ids, len(TAGS)),
                votes.labels + filled @ one_hot(label_ids, len(LABELS)),
                votes.weight,
            )
    return votes


def _kinds(types: WordTypes) -> np.ndarray:
    """The tag of each frequent type that lacks support, and "" for the others."""
    best = np.array(TAGS)[(types.shares * np.not_equal(TAGS, "PUNCT")).argmax(1)]
    # A case marker has no tag to align with, so its votes are split among all three kinds.
    marker = np.isin(best, list(_LABELS)) & (types.share("AUX") < 1 / 2)
    best[marker] = np.where(types.share("DET") > types.share("ADP"), "DET", "ADP")[marker]
    frequent = types.counts > _LEAST_FREQUENCY * len(types.ids)
    wanted = types.is_word & frequent & (types.support > 0) & (types.support < _MOST_SUPPORT)
    return np.where(wanted, best, "")


def _chance(types: WordTypes, tags: tuple[str, ...]) -> np.ndarray:
    """That each word has one of these tags, by its own votes and by those of its type."""
    own = types.tags[:, np.isin(TAGS, tags)].sum(1) / np.maximum(types.tags.sum(1), _TINY)
    return (own + types.share(*tags)[types.ids]) / 2 * types.is_word[types.ids]


def _arcs_to(
    heads: sparse.csr_array, weight: np.ndarray, hosts: np.ndarray, side: int
) -> sparse.csr_array:
    """`(n+1) × (n+1)`: each word's votes for the hosts on this side of it, as probabilities."""
    arcs = heads.tocoo()
    kept = ((arcs.col - arcs.row) * side > 0) & np.append(hosts, False)[arcs.col]
    rows, size = arcs.row[kept], heads.shape[1]
    return sparse.csr_array((arcs.data[kept] / weight[rows], (rows, arcs.col[kept])), (size, size))
