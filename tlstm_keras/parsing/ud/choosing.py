"""Choosing the tags, heads and labels of a batch under UD's rules."""

import functools
from collections.abc import Sequence

import numpy as np

from ...corpus import TAGS, Sentence
from ...support.jit import kernel
from ..given import Given
from ..scores import Scores
from . import faults as f
from . import tables as ud
from .limits import cannot_be_marks, has_trait, note_given, possible_arcs
from .marks import MARK, OTHER, WORD, kinds_of
from .punctuation import place_marks
from .repair import repair_trees, take_the_best

# A name that a model finds e^15 times less likely than its best counts as one that it never saw.
_MOST_LOSS = 15.0
# A word with a letter is PUNCT only if the model finds that e^6 times likelier than any other tag.
_WORD_AS_MARK = 6.0
_A_LITTLE = 1e-3  # It settles a tie.
_OUTER_SUBJECTS = [ud.relation_id(name) for name in ("nsubj:outer", "csubj:outer")]


def choose_valid(
    scores: Scores,
    arcs: np.ndarray,
    sentences: Sequence[Sentence],
    given: Given,
    decoder: str,
    fills_feats: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Chooses `(B, T)` tags, heads and labels that keep UD's rules.

    The caller still has to write the given tags and labels over them.
    """
    lengths = given.lengths
    is_word = np.arange(arcs.shape[1]) < lengths[:, None]
    trees = f.blank_trees(sentences, arcs.shape[1])
    words = trees[:, 1:]
    if fills_feats:
        pairs = zip(sentences, given.closed_columns)
        gets_feats = [s.feats is None and "feats" not in closed for s, closed in pairs]
        words[gets_feats, :, f.TRAITS] |= f.GETS_EXTERNAL_TAG
    note_given(words, given)
    tag_losses = _tag_losses(scores, given, words, kinds_of(sentences, is_word))
    tags = words[..., f.TAG]  # A view, which the repair changes.
    np.copyto(tags, tag_losses.argmin(-1), where=~has_trait(words, f.KEEPS_TAG))
    arcs = possible_arcs(_floats(arcs), words, (tags == ud.PUNCT) & is_word, is_word)
    heads = given.decode(arcs, decoder)

    labels = np.where(heads == 0, "root", "dep").astype(object)
    if scores.label_names:
        words[..., f.HEAD] = heads
        relation_losses, subtypes = _relation_losses(scores, given, heads)
        can_be_punct = ud.FITS[ud.PUNCT_ARC, tags] | np.isfinite(tag_losses[..., ud.PUNCT])
        relation_losses[~can_be_punct, ud.PUNCT_ARC] = np.inf
        _limit_word_parts(relation_losses, words, sentences, given)
        take_the_best(trees, relation_losses)
        repair_trees(trees, lengths, arcs, tag_losses, relation_losses, decoder == "eisner")
        place_marks(trees, lengths, arcs)
        heads = words[..., f.HEAD]
        labels = _label_names(words[..., f.RELATION], subtypes, scores.label_names)
    if not scores.tag_names:
        tags = np.full_like(heads, ud.NO_TAG)
    return np.array(ud.TAG_NAMES, object)[tags], heads, labels


def _tag_losses(scores: Scores, given: Given, words: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Gives the tags' losses, `(B, T, len(TAG_NAMES))`, and fixes punctuation's tag as PUNCT."""
    if scores.tag_names:
        log_probabilities = given.weighted_tags(scores.tags, scores.tag_names)
        classes = np.array([TAGS.index(n) if n in TAGS else -1 for n in scores.tag_names])
        losses, _ = _losses(_floats(log_probabilities), classes, len(ud.TAG_NAMES), _MOST_LOSS)
        losses[..., ud.NO_TAG] = np.inf
        losses[..., ud.tag_id("X")] -= _A_LITTLE  # It is the tag for a word that fits no other.
    else:
        losses = np.full((*kinds.shape, len(ud.TAG_NAMES)), np.inf, np.float32)
        losses[..., ud.NO_TAG] = 0

    as_mark = losses[..., ud.PUNCT].copy()
    losses[..., ud.PUNCT] = np.inf
    as_other = losses.min(-1)
    looks_like_a_mark = (kinds == MARK) | (as_mark + _WORD_AS_MARK * (kinds == WORD) < as_other)
    is_no_mark = cannot_be_marks(words, kinds != MARK)
    is_mark = looks_like_a_mark & ~is_no_mark
    is_mark |= has_trait(words, f.KEEPS_LABEL) & (words[..., f.RELATION] == ud.PUNCT_ARC)
    is_mark &= ~has_trait(words, f.KEEPS_TAG)
    words[is_mark, f.TAG] = ud.PUNCT
    words[is_mark, f.TRAITS] |= f.KEEPS_TAG
    # A symbol may still be retagged as PUNCT to fit its label, if its head is free to change.
    is_open = (kinds == OTHER) & ~is_no_mark & ~has_trait(words, f.KEEPS_HEAD)
    losses[is_open, ud.PUNCT] = np.maximum(as_mark, as_other + _A_LITTLE)[is_open]
    return losses


def _relation_losses(
    scores: Scores, given: Given, heads: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Gives `(B, T, len(RELATIONS))` losses, and the index of each relation's best label, or -1."""
    log_probabilities = given.weighted_labels(scores.labels(heads), scores.label_names)
    classes = _relations_of(tuple(scores.label_names))
    losses, best = _losses(_floats(log_probabilities), classes, len(ud.RELATIONS), _MOST_LOSS)
    losses[..., ud.ROOT_ARC] = np.inf
    # Unless the model predicts them, they must not be used to excuse a second subject.
    for outer in _OUTER_SUBJECTS:
        losses[..., outer][best[..., outer] < 0] = np.inf
    return losses, best


def _limit_word_parts(
    losses: np.ndarray, words: np.ndarray, sentences: Sequence[Sentence], given: Given
) -> None:
    """Allows `goeswith` only where the model wants it and the other columns do not forbid it."""
    is_next = words[..., f.HEAD] == np.arange(words.shape[1])
    wanted = np.nonzero((losses[..., ud.GOESWITH] == 0) & is_next & (words[..., f.HEAD] > 0))
    losses[..., ud.GOESWITH] = np.inf
    for row, word in zip(*wanted):
        sentence = sentences[row]
        is_annotated = (
            sentence.lemmas or sentence.feats or sentence.deps or given.closed_columns[row]
        )
        is_spaced = any(token.stop == word and token.space_after for token in sentence.tokens())
        if is_spaced and not is_annotated:
            losses[row, word, ud.GOESWITH] = 0
            words[row, word, f.TRAITS] |= f.KEEPS_HEAD


@functools.lru_cache(maxsize=32)
def _relations_of(labels: tuple[str, ...]) -> np.ndarray:
    return np.array([ud.relation_id(name) if ud.is_ud_label(name) else -1 for name in labels])


def _label_names(relations: np.ndarray, subtypes: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """Gives `(B, T)` labels: the model's best subtype of each relation, or else the plain one."""
    best = np.take_along_axis(subtypes, relations[..., None], -1)[..., 0]
    is_plain = (best < 0) | (relations == ud.ROOT_ARC)
    every_name = np.array([*names, *ud.RELATIONS], object)
    return every_name[np.where(is_plain, len(names) + relations, best)]


def _floats(values: np.ndarray) -> np.ndarray:
    """Converts to contiguous float32, so that each kernel is compiled only once."""
    return np.ascontiguousarray(values, np.float32)


@kernel
def _losses(
    scores: np.ndarray, classes: np.ndarray, size: int, most: float
) -> tuple[np.ndarray, np.ndarray]:
    """Turns `(B, T, names)` scores into `(B, T, size)` losses, given each name's class or -1.

    Returns:
        How far the best name of each class lies below the best of all, but no more than `most`;
        and that name, or -1 if it lies so far.
    """
    losses = np.full((scores.shape[0], scores.shape[1], size), most, np.float32)
    names = np.full(losses.shape, -1, np.int16)
    for row in range(scores.shape[0]):
        for word in range(scores.shape[1]):
            best = -np.inf
            for name in range(len(classes)):
                best = max(best, scores[row, word, name])
            for name in range(len(classes)):
                loss, group = best - scores[row, word, name], classes[name]
                if group >= 0 and loss < losses[row, word, group]:
                    losses[row, word, group], names[row, word, group] = loss, name
    return losses, names
