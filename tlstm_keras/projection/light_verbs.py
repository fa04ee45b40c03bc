"""Making a light verb the head of its noun, as UD has it.

Persian and Hindi say "denial made" for "denied". The sources' verb aligns with the noun, which so
gets the verb's tag, head and dependents, and the true verb gets next to nothing.
"""

from collections import Counter

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from ..corpus import LABELS, TAGS
from .numbering import factorise
from .text import Text
from .voting import Votes, across_verses, one_hot, within_verses
from .word_types import SIDES, WordTypes

_VERB = TAGS.index("VERB")
# The thresholds in this file were set by hand, and judged on dev files.
_LEAST_VOTE = 0.15
# A word is a noun, whatever its votes, if less than this share of words with its affixes are verbs,
_VERBAL_FORM = 0.4
# or if it is often enough a noun elsewhere; but not if so many verbs are built on it.
_NOUN_SHARE, _INFLECTIONS = 0.15, 3
# A light verb has this share of its uses beside such nouns, and no better support than this.
_LEAST_COMPANY, _MOST_SUPPORT = 0.25, 0.8
_ATTACHED = 0.3


def with_light_verbs(text: Text, votes: Votes) -> Votes:
    """Each light verb takes over the votes of its noun, which becomes its `compound`."""
    types, heads = WordTypes(text, votes), across_verses(votes.heads, text)
    nouns, verbs = _find_pairs(types, heads)
    size = len(text.words)
    stand_in, taken_from = np.arange(size + 1), np.arange(size)
    stand_in[nouns], taken_from[verbs], taken_from[nouns] = verbs, nouns, -1
    moved = one_hot(taken_from, size)
    strength = votes.tags[nouns].sum(1)

    def for_nouns(column: np.ndarray | int, width: int) -> sparse.csr_array:
        return sparse.csr_array(
            (strength, (nouns, np.broadcast_to(column, nouns.shape))), (size, width)
        )

    heads = moved @ heads @ one_hot(stand_in, size + 1) + for_nouns(verbs, size + 1)
    return Votes(
        within_verses(heads, text),
        moved @ votes.tags + for_nouns(TAGS.index("NOUN"), len(TAGS)),
        moved @ votes.labels + for_nouns(LABELS.index("compound"), len(LABELS)),
        votes.weight,
    )


def _find_pairs(types: WordTypes, heads: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The positions of nouns that were voted to be verbs, and of their light verbs."""
    voted_verb = (types.tags.argmax(1) == _VERB) & (types.tags[:, _VERB] > _LEAST_VOTE)
    mistaken = voted_verb & _is_nominal(types)[types.ids]
    verb, auxiliary = types.share("VERB"), types.share("AUX")
    weak_verb = (verb + auxiliary > 1 / 4) & (verb > auxiliary / 2)
    # The "out" of "went out" aligns with verbs too, but also with other particles.
    weak_verb &= (verb > 3 * types.share("ADP", "ADV")) & (types.support < _MOST_SUPPORT)
    light = [weak_verb & (types.mean(types.beside(mistaken, -s)) > _LEAST_COMPANY) for s in SIDES]
    mistaken &= ~np.any(light, 0)[types.ids]
    free = np.ones(len(mistaken), bool)
    pairs = []
    for side, is_light in zip(SIDES, light):
        attached = np.pad(heads.diagonal(side), (side < 0, 0)) > _ATTACHED * heads.sum(1)
        nouns = np.flatnonzero(mistaken & ~attached & types.beside(is_light[types.ids], side))
        nouns = nouns[free[nouns] & free[nouns + side]]
        free[nouns] = free[nouns + side] = False
        pairs.append([nouns, nouns + side])
    nouns, verbs = np.concatenate(pairs, 1)
    return nouns, verbs


def _is_nominal(types: WordTypes) -> np.ndarray:
    verbs = (word for word, share in zip(types.spellings, types.share("VERB")) if share > 1 / 2)
    stems = Counter(word[:-cut] for word in verbs for cut in (1, 2, 3))
    inflects = np.array([stems[word] >= _INFLECTIONS for word in types.spellings])
    return ~inflects & ((_verbal_form(types) < _VERBAL_FORM) | (types.share("NOUN") > _NOUN_SHARE))


def _verbal_form(types: WordTypes) -> np.ndarray:
    """Each type's share of `VERB` votes as its affixes predict it, by ridge regression."""
    affixes = [
        ["", *(f"-{w[-n:]}" for n in (1, 2, 3) if n < len(w))]
        + [f"{w[:n]}-" for n in (1, 2) if n < len(w)]
        for w in types.spellings
    ]
    _, columns = factorise([affix for own in affixes for affix in own])
    rows = np.repeat(np.arange(len(affixes)), list(map(len, affixes)))
    features = sparse.csr_array((np.ones(len(rows)), (rows, columns)))
    trust = np.sqrt(np.minimum(types.support * types.counts, 1))
    weights = lsqr(sparse.diags_array(trust) @ features, trust * types.share("VERB"), damp=3)[0]
    return features @ weights
