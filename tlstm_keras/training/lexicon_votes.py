"""Correcting projected votes by the user's lexicon."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..corpus import TAGS
from ..corpus.example import Example
from ..description.lexicon import Lexicon
from ..parsing.lexicon_advice import tag_weights

# UD gives these no dependents, but for fixed expressions and coordination.
_LEAVES = np.isin(TAGS, ["ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ"])
# This is added to all votes, for a word that has none for the tags and labels that the lexicon
# allows.
_LEAST_VOTE = 0.02
_TINY = np.float32(1e-9)


def corrected(examples: Sequence[Example], lexicon: Lexicon) -> list[Example]:
    """Moves each word's votes to the tags that the lexicon allows, and to labels that fit them.

    A word whose tag the sources got wrong was aligned with the wrong word, so the votes on its
    head, and on it as a head, lose weight.
    """
    together = sum(e.votes["tags"].T @ e.votes["labels"] for e in examples) + _TINY
    labels_of_tag = (together / together.sum(1, keepdims=True)).astype(np.float32)
    return [_corrected(example, lexicon, labels_of_tag) for example in examples]


def _corrected(example: Example, lexicon: Lexicon, labels_of_tag: np.ndarray) -> Example:
    allowed = np.exp([tag_weights(lexicon.look_up(word)) for word in example.words])
    # How strongly the lexicon constrains each word, from 0 to 1.
    say = 1 - allowed.min(1, keepdims=True)
    if not say.any():
        return example
    heads, tags, labels = (example.votes[name] for name in ("heads", "tags", "labels"))
    support = tags.sum(1, keepdims=True)
    agreement = ((tags * allowed).sum(1, keepdims=True) + _TINY) / (support + _TINY)
    new_tags = _normalised((tags + _LEAST_VOTE) * allowed)
    # The square root keeps a label possible that is rare with the tag but has the votes.
    fit = np.sqrt(new_tags @ labels_of_tag)
    new_labels = _normalised((agreement * labels + _LEAST_VOTE * fit) * fit)
    # A function word's label follows from its tag, whatever it was aligned with.
    is_leaf = new_tags @ _LEAVES[:, None]
    label_trust = np.maximum(agreement * labels.sum(1, keepdims=True), is_leaf)
    as_head = np.append(1, 1 - say * is_leaf)
    votes = {
        "heads": heads * np.sqrt(agreement) * as_head,
        "tags": say * new_tags + (1 - say) * tags,
        "labels": say * label_trust * new_labels + (1 - say) * labels,
    }
    return replace(example, votes={name: v.astype(np.float32) for name, v in votes.items()})


def _normalised(votes: np.ndarray) -> np.ndarray:
    return votes / (votes.sum(1, keepdims=True) + _TINY)
