"""Turning the summed votes of all sources into the examples that a parser trains on."""

import zlib
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from .. import trees
from ..corpus import LABELS, Sentence
from ..corpus.example import Example
from .settings import Settings
from .text import Text
from .voting import Votes

_ROOT_LABEL = LABELS.index("root")
_SHARPNESS = 2
_TINY = np.float32(1e-12)


def make_examples(text: Text, votes: Votes, settings: Settings) -> Iterator[Example]:
    """Yields the examples of some verses. Verses that no source has are left out."""
    whole_verses = settings.projects_scores
    total = np.where(votes.weight > 0, votes.weight, 1)[:, None]
    heads = votes.heads[:, : np.diff(text.verse_starts).max() + 1].toarray() / total
    tags, labels = votes.tags.toarray() / total, votes.labels.toarray() / total
    cuts = text.verse_starts if whole_verses else text.sentence_starts
    for key, (first, last) in zip(text.keys, pairwise(text.verse_starts.tolist())):
        if not votes.weight[first:last].any():
            continue
        bounds = np.unique(cuts[(first <= cuts) & (cuts <= last)]).tolist()
        for part, (start, end) in enumerate(pairwise(bounds)):
            rows = slice(start, end)
            scores, label_votes = cut_sentence(heads[rows], labels[rows], start - first)
            evidence = scores != 0 if whole_verses else scores.any(1, keepdims=True)
            known = evidence & ~np.eye(end - start, end - start + 1, k=1, dtype=bool)
            if settings.blank:
                known &= _spared(scores.shape, f"{key} {part}", settings)
                scores = scores * known
            coverage = (tags[rows].sum(1) if whole_verses else scores.max(1)).mean()
            if settings.decoding == "early":
                scores = best_tree(scores)
            elif not whole_verses:
                scores = sharpen(scores)
            yield Example(
                Sentence(tuple(text.words[rows])),
                {"heads": scores, "tags": tags[rows], "labels": label_votes},
                key,
                coverage=min(float(coverage), 1.0),
                part=part,
                missing=len(scores) ** 2 - int(known.sum()),
            )


def cut_sentence(
    heads: np.ndarray, labels: np.ndarray, offset: int
) -> tuple[np.ndarray, np.ndarray]:
    """Cuts out the votes of one sentence, whose w words follow `offset` others in their verse.

    Votes for a head outside the sentence go to the root, and the same share of the label votes to
    `root`. Returns the `w × (w+1)` scores and the label votes.
    """
    end = offset + 1 + len(heads)
    outside = heads[:, 1 : offset + 1].sum(1) + heads[:, end:].sum(1)
    scores = np.column_stack([heads[:, 0] + outside, heads[:, offset + 1 : end]])
    if outside.any():
        moved = labels * (outside / np.maximum(scores.sum(1), _TINY))[:, None]
        labels = np.maximum(labels - moved, 0)
        labels[:, _ROOT_LABEL] += moved.sum(1)
    return scores, labels


def sharpen(scores: np.ndarray) -> np.ndarray:
    """Favours the heads that the sources agree on. Each row keeps its sum, up to 1."""
    powers = scores**_SHARPNESS
    mass = np.minimum(scores.sum(1, keepdims=True), 1)
    return powers * (mass / np.maximum(powers.sum(1, keepdims=True), _TINY))


def best_tree(scores: np.ndarray) -> np.ndarray:
    """Gives the tree with the most votes, as one-hot rows."""
    return np.eye(len(scores) + 1, dtype=np.float32)[trees.edmonds(scores)]


def _spared(shape: tuple[int, ...], name: str, settings: Settings) -> np.ndarray:
    # Seeded by the sentence, so that the order of work, as on Beam, changes nothing.
    generator = np.random.default_rng([settings.seed % 2**64, zlib.crc32(name.encode())])
    return generator.random(shape) >= settings.blank
