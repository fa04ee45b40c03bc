"""Turns a translation's votes into weights that are added to a model's scores.

The constants were chosen one at a time, for the mean LAS on the tuning sentences of Manx, Hausa,
Nahuatl and Xavante.
"""

import numpy as np

from ...corpus import LABELS, TAGS
from ...parsing.scores import Evidence
from .votes import SentenceVotes

# A vote of this size doubles the odds of its choice, before the weights below are applied. A choice
# with no vote keeps its score.
_TELLING_VOTE = 0.05
_HEAD_WEIGHT = 1.2
# Where two languages differ in a head, it is mostly a grandparent, a sibling or a dependent.
_RELATIVE_WEIGHT = 1.0
_TAG_WEIGHT, _USUAL_TAG_WEIGHT = 1.0, 3.5
_LABEL_WEIGHT, _USUAL_LABEL_WEIGHT = 4.0, 1.0
_UNTRANSLATED_WEIGHT = 4.0
_AUXILIARY_WEIGHT = 10.0
# The weights are scaled down for a model that has been trained on such votes: by the first factor
# on a new sentence, and by the second on one that it was trained on.
_NEW_SCALE, _LEARNT_SCALE = 0.5, 0.2

# A word that translations leave out is seldom a content word or an argument.
_CONTENT_TAGS = np.isin(TAGS, ["ADJ", "NOUN", "NUM", "PRON", "PROPN", "VERB"])
_ARGUMENT_LABELS = np.isin(LABELS, ["iobj", "nmod", "nsubj", "obj", "obl"])
_AUX_TAG, _AUX_LABEL = np.equal(TAGS, "AUX"), np.equal(LABELS, "aux")


def as_evidence(votes: SentenceVotes, *, trained: bool = False) -> Evidence:
    """Returns the votes as weights on arcs, tags and labels, for `choose_trees`.

    A network gains much more if it is then run again, with the tags that these weights choose.

    Args:
        trained: the model has been trained on the votes of the dictionary's sentences. The weights
            are then smaller, most of all on those sentences, whose votes would count twice.
    """
    heads, among_words = votes.scores, votes.scores[:, 1:]
    relatives = among_words @ heads
    relatives[:, 1:] += among_words.T + heads @ heads.T
    arcs = _HEAD_WEIGHT * _log_odds(heads) + _RELATIVE_WEIGHT * relatives

    untranslated = _UNTRANSLATED_WEIGHT * votes.untranslated[:, None]
    auxiliary = _AUXILIARY_WEIGHT * votes.auxiliary[:, None]
    tags = _TAG_WEIGHT * _log_odds(votes.tag_votes) + _USUAL_TAG_WEIGHT * _log_odds(
        votes.usual_tags
    )
    tags += auxiliary * _AUX_TAG - untranslated * _CONTENT_TAGS
    labels = _LABEL_WEIGHT * votes.label_votes + _USUAL_LABEL_WEIGHT * _log_odds(votes.usual_labels)
    labels += auxiliary * _AUX_LABEL - untranslated * _ARGUMENT_LABELS
    scale = 1.0
    if trained:
        scale = _NEW_SCALE if votes.is_new else _LEARNT_SCALE
    return Evidence(
        arc_weights=scale * arcs, tag_weights=scale * tags, label_weights=scale * labels
    )


def _log_odds(votes: np.ndarray) -> np.ndarray:
    return np.log1p(votes / _TELLING_VOTE)
