"""Turning a model's scores into labelled trees: adjust the scores, decode, then label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..corpus import Sentence
from .given import Given
from .scores import Evidence, Scores
from .ud import choose_valid


class ChosenTree(NamedTuple):
    """The tags, heads and labels chosen for a sentence of w words.

    Attributes:
        tags: `None` if the model was never taught any and none was given.
        scores: `(w, w+1)` finite arc scores, with the evidence's weights added.
    """

    tags: tuple[str, ...] | None
    heads: tuple[int, ...]
    labels: tuple[str, ...]
    scores: np.ndarray


def choose_trees(
    scores: Scores,
    sentences: Sequence[Sentence],
    evidence: Sequence[Evidence] | None,
    *,
    ud_rules: bool,
    decoder: str | None,
    fills_feats: bool = False,
) -> list[ChosenTree]:
    """Chooses each sentence's tags, heads and labels from a model's scores of the batch.

    Args:
        evidence: one for each sentence, or `None` if nothing is known of any.
        ud_rules: keep to the rules of Universal Dependencies.
        decoder: a name in `trees.DECODERS`; `None` is `edmonds`.
        fills_feats: the caller will predict FEATS where that column is empty and not closed, and
            pass them through `ud.fit_columns`. The `of` in `of course` can then stay an ADP.
    """
    lengths = np.array([len(sentence) for sentence in sentences])
    given = Given(evidence or (), lengths)
    arcs = given.weighted_arcs(scores.arcs)
    decoder = decoder or "edmonds"
    if ud_rules:
        tags, heads, labels = choose_valid(scores, arcs, sentences, given, decoder, fills_feats)
    else:
        heads = given.decode(arcs, decoder)
        tags, labels = _best_tags(scores, given), _best_labels(scores, given, heads)
    given.write_over(tags, labels)
    rows = zip(lengths.tolist(), tags.tolist(), heads.tolist(), labels.tolist(), arcs)
    # Tuples, as read from a file, so that a right parse equals the gold one.
    return [
        ChosenTree(_column(tag[:n]), tuple(head[:n]), tuple(label[:n]), arc[:n, : n + 1])
        for n, tag, head, label, arc in rows
    ]


def _column(values: list[str]) -> tuple[str, ...] | None:
    return None if values.count("_") == len(values) else tuple(values)


def _best_tags(scores: Scores, given: Given) -> np.ndarray:
    """Gives the `(B, T)` best tags, which are `_` if the model has none."""
    if not scores.tag_names:
        return np.full(scores.arcs.shape[:2], "_", object)
    best = given.weighted_tags(scores.tags, scores.tag_names).argmax(-1)
    return np.array(scores.tag_names, object)[best]


def _best_labels(scores: Scores, given: Given, heads: np.ndarray) -> np.ndarray:
    """Gives the `(B, T)` best labels. If the model has a label for roots, only roots get it."""
    names, is_root = scores.label_names, heads == 0
    for_roots = np.array([name.lower() == "root" for name in names], bool)
    if for_roots.all():
        return np.where(is_root, names[0] if names else "root", "dep").astype(object)
    log_probabilities = given.weighted_labels(scores.labels(heads), names)
    if for_roots.any():
        fits = is_root[..., None] == for_roots
        log_probabilities = np.where(fits, np.maximum(log_probabilities, -1e30), -np.inf)
    return np.array(names, object)[log_probabilities.argmax(-1)]
