"""The repair network's features of each word: the votes on it, and on the words like it."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from ..corpus import LABELS, TAGS, normalise
from ..corpus.example import Example
from ..corpus.spelling import lower
from ..orthography.punctuation import is_mark, mark_kind
from ..projection.numbering import factorise
from ..projection.text import starts_of

# A head is the root, or lies further left, next to the left, next to the right or further right.
_PLACES = 5
# A profile has the votes on the tag, the label and the head's place, then those on the head's
# tag, and last the votes that the word receives as a head and those for its likeliest head.
_TAGS = slice(len(TAGS))
_LABELS = slice(_TAGS.stop, _TAGS.stop + len(LABELS))
_OWN = slice(_LABELS.stop + _PLACES)
_PROFILE = _OWN.stop + len(TAGS) + 2
_SHAPES = 8
# The side on which these take their heads tells a verb-final language from a verb-initial one.
_ORDERED_LABELS = (("obj", "obl"), ("case",), ("nmod",), ("acl", "advcl"))
WORD_FEATURES = 2 * _PROFILE + _OWN.stop + 2 * len(TAGS) + _SHAPES + len(_ORDERED_LABELS)

_SUFFIXES, _PREFIXES = (1, 2, 3, 4), (1, 2, 3)
# An affix must be found on about this many types before it says much of one.
_RIDGE = 6.0
_SOLVER_STEPS = 15
_TINY = np.float32(1e-6)


class WordFeatures:
    """The features of all words of a projected text. A word's type is its form in lower case."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._starts = starts_of(map(len, examples))
        self._profiles = np.concatenate(list(map(_profiles, examples)))
        written, written_ids = factorise([word for example in examples for word in example.words])
        spellings, folded = factorise([lower(normalise(word)) for word in written])
        self._types = folded[written_ids]
        counts = np.bincount(self._types).astype(np.float32)
        size = len(self._types)
        averaging = sparse.csr_array((1 / counts[self._types], (self._types, np.arange(size))))
        means = averaging @ self._profiles
        tags = self._profiles[:, _TAGS]
        before, after = np.roll(tags, 1, 0), np.roll(tags, -1, 0)
        before[self._starts[:-1]] = after[self._starts[1:] - 1] = 0
        capitals = np.array([word[:1].isupper() for word in written], np.float32)[written_ids]
        by_affixes = _predicted_by_affixes(spellings, means[:, _OWN], counts)
        shares = np.hstack([means, by_affixes, averaging @ before, averaging @ after])
        order = np.tile(_word_order(self._profiles), (len(spellings), 1))
        shapes = _shapes(spellings, counts, averaging @ capitals)
        self._by_type = np.hstack([np.sqrt(shares), shapes, order], dtype=np.float32)

    def __getitem__(self, index: int) -> np.ndarray:
        """Gives the `(w, WORD_FEATURES)` features of the w words of the example at this index."""
        words = slice(*self._starts[index : index + 2])
        return np.hstack([np.sqrt(self._profiles[words]), self._by_type[self._types[words]]])


def _profiles(example: Example) -> np.ndarray:
    """Sums up the votes on each word as `(w, _PROFILE)`, the same width in any sentence."""
    tags, heads = example.votes["tags"], example.votes["heads"]
    arcs = heads[:, 1:]
    offsets = np.arange(len(arcs)) - np.arange(len(arcs))[:, None]
    places = np.stack([offsets < -1, offsets == -1, offsets == 1, offsets > 1], -1)
    columns = [
        tags,
        example.votes["labels"],
        heads[:, 0],
        (arcs[..., None] * places).sum(1),
        arcs @ (tags / (tags.sum(1, keepdims=True) + _TINY)),
        np.log1p(arcs.sum(0)),
        heads.max(1),
    ]
    return np.column_stack(columns).astype(np.float32)


def _predicted_by_affixes(
    spellings: Sequence[str], means: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """Predicts each type's shares of the votes from its affixes, by ridge: `(types, c)`."""
    affixes = []
    for spelling in spellings:
        # Decomposing separates a Korean ending from the stem with which it shares a syllable.
        letters = unicodedata.normalize("NFD", spelling)
        affixes += ["", *(f"{n}-{letters[-n:]}" for n in _SUFFIXES)]
        affixes += [f"{n}+{letters[:n]}" for n in _PREFIXES]
    rows = np.repeat(np.arange(len(spellings)), len(affixes) // len(spellings))
    design = sparse.csr_array((np.ones(len(rows), np.float32), (rows, factorise(affixes)[1])))
    support = means[:, _TAGS].sum(1)
    weighted = (design.T @ sparse.diags_array(np.minimum(support * counts, 1))).tocsr()
    targets = weighted @ (means / (support[:, None] + _TINY))
    scale = np.repeat(1 / (weighted.sum(1) + _RIDGE), means.shape[1]).astype(np.float32)

    def normal_equations(flat: np.ndarray) -> np.ndarray:
        return (weighted @ (design @ flat.reshape(targets.shape))).ravel() + _RIDGE * flat

    shape = targets.size, targets.size
    weights, _ = cg(
        LinearOperator(shape, normal_equations, dtype=np.float32),
        targets.ravel(),
        maxiter=_SOLVER_STEPS,
        M=LinearOperator(shape, lambda flat: scale * flat, dtype=np.float32),
    )
    return np.clip(design @ weights.reshape(targets.shape), 0, 1)


def _word_order(profiles: np.ndarray) -> np.ndarray:
    """Scores each group of `_ORDERED_LABELS` from -1, if all heads precede, to 1 if all follow."""
    places = profiles[:, _LABELS.stop + 1 : _OWN.stop]
    left, right = places[:, :2].sum(1), places[:, 2:].sum(1)
    labels = profiles[:, _LABELS]
    groups = np.array([labels[:, np.isin(LABELS, group)].sum(1) for group in _ORDERED_LABELS])
    return groups @ (right - left) / (groups @ (right + left) + _TINY)


def _shapes(spellings: Sequence[str], counts: np.ndarray, capitals: np.ndarray) -> np.ndarray:
    """Gives `(types, _SHAPES)` features of form and frequency, scaled to about 0 to 1."""
    kinds = [mark_kind(word) if is_mark(word) else "word" for word in spellings]
    lengths = np.array([len(unicodedata.normalize("NFD", word)) for word in spellings])
    columns: list[Any] = [
        [kind != "word" for kind in kinds],
        [kind in ("stop", "question", "exclamation") for kind in kinds],
        [kind == "comma" for kind in kinds],
        [word[:1].isdigit() for word in spellings],
        capitals > 0.9,
        1 / counts,
        1 + np.log10(counts / counts.sum()) / 5,
        np.minimum(lengths / np.average(lengths, weights=counts), 3) / 2,
    ]
    return np.column_stack(columns)
