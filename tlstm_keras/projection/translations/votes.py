"""A translation's votes on the heads, tags and labels of the sentence that it translates.

The weights were chosen by how often the votes are right in the tuning sentences of Manx, Hausa,
Nahuatl and Xavante.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...corpus import LABELS, TAGS
from .aligning import Aligner
from .cells import Cells
from .dictionary import Dictionary
from .sentences import ParsedTranslation, TranslatedSentence
from .sparse_lookup import numbers_of, rows_at, values_at

# Link weights are raised to this power, so that of several words linked to a head, the one with the
# strongest link gets most of the votes.
_HEAD_SHARPNESS = 3
# A vote for a head that has no link passes to that head's own head, with this share of its weight.
_CLIMB = 0.5
_CLIMB_STEPS = 2
# When a head has no link, its content-word dependents take this share of its label.
_PROMOTION = 0.7
# The votes of n translations are divided by n to this power. Several that agree are surer than one,
# but their mistakes are not independent.
_SHARING_POWER = 0.75
# The sentences that are aligned at once, which bounds the memory.
_BLOCK = 2000
_CONTENT_TAGS = np.isin(TAGS, ["ADJ", "NOUN", "NUM", "PROPN", "VERB"])
_AUX_TAG, _AUX_LABEL = np.equal(TAGS, "AUX"), np.equal(LABELS, "aux")


class SentenceVotes(NamedTuple):
    """What translations say of a sentence of w words. A row sums to the confidence in it.

    Attributes:
        scores: `(w, w+1)`, the votes for heads.
        tag_votes, label_votes: `(w, len(TAGS))` and `(w, len(LABELS))`.
        usual_tags, usual_labels: likewise, the mean votes of the same word in all translations.
        untranslated: `(w,)`, from 0 to 1, how surely the word is one that translations leave out.
        auxiliary: `(w,)`, whether `find_auxiliaries` found the word.
        is_new: whether the dictionary was learnt without this sentence and its translation.
    """

    scores: np.ndarray
    tag_votes: np.ndarray
    label_votes: np.ndarray
    usual_tags: np.ndarray
    usual_labels: np.ndarray
    untranslated: np.ndarray
    auxiliary: np.ndarray
    is_new: bool


def project_translations(
    sentences: Sequence[TranslatedSentence], dictionary: Dictionary
) -> list[SentenceVotes]:
    """Aligns each sentence with its translation, and carries the translation's parse over.

    A sentence's votes do not depend on the other sentences. One with an empty translation gets
    only what the dictionary says of its words.
    """
    blocks = (sentences[first : first + _BLOCK] for first in range(0, len(sentences), _BLOCK))
    return [votes for block in blocks for votes in _project(Cells(block), dictionary)]


def combine_votes(votes: Sequence[SentenceVotes]) -> SentenceVotes:
    """Joins the votes that translations into several languages give to one sentence."""
    voters = [one for one in votes if one.tag_votes.any()] or votes
    scale = len(voters) ** -_SHARING_POWER
    return SentenceVotes(
        scores=_at_most_one(scale * np.sum([one.scores for one in voters], 0)),
        tag_votes=_at_most_one(scale * np.sum([one.tag_votes for one in voters], 0)),
        label_votes=_at_most_one(scale * np.sum([one.label_votes for one in voters], 0)),
        usual_tags=np.mean([one.usual_tags for one in voters], 0),
        usual_labels=np.mean([one.usual_labels for one in voters], 0),
        untranslated=np.min([one.untranslated for one in voters], 0),
        auxiliary=np.max([one.auxiliary for one in voters], 0),
        is_new=any(one.is_new for one in voters),
    )


def carry_over(
    translation: ParsedTranslation, links: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns the votes for heads, tags and labels that pass through `(w, m)` links."""
    # A word that is linked to several takes the votes of the highest in the tree, as in `voting`.
    highest = _at_most_one(links * (1 - np.minimum(links @ translation.arcs[:, 1:].T, 1)))
    heads = highest @ translation.arcs @ _stand_ins(translation, links)
    np.fill_diagonal(heads[:, 1:], 0)
    return heads, highest @ translation.tags, highest @ _promoted_labels(translation, links)


def _promoted_labels(translation: ParsedTranslation, links: np.ndarray) -> np.ndarray:
    """Returns the translation's labels, with an unlinked head's passed to its dependents."""
    unlinked = np.maximum(1 - links.sum(0), 0)
    is_content = translation.tags @ _CONTENT_TAGS
    promoted = _PROMOTION * is_content[:, None] * translation.arcs[:, 1:] * unlinked
    kept = 1 - promoted.sum(1, keepdims=True)
    return kept * translation.labels + promoted @ translation.labels


def _stand_ins(translation: ParsedTranslation, links: np.ndarray) -> np.ndarray:
    """Returns `(m+1, w+1)` weights from the translation's heads to our words. 0 is the root."""
    linked = np.minimum(links.sum(0), 1)
    sharpened = links**_HEAD_SHARPNESS
    direct = np.zeros((links.shape[1] + 1, links.shape[0] + 1), np.float32)
    direct[0, 0] = 1
    direct[1:, 1:] = (sharpened * (linked / (sharpened.sum(0) + 1e-12))).T
    passed_on = (_CLIMB * (1 - linked))[:, None] * translation.arcs
    stand_ins = direct.copy()
    for _ in range(_CLIMB_STEPS):
        stand_ins[1:] = direct[1:] + passed_on @ stand_ins
    return stand_ins


def _project(cells: Cells, dictionary: Dictionary) -> list[SentenceVotes]:
    links = Aligner(cells).align(dictionary)
    words = numbers_of(cells.words, dictionary.word_numbers)[cells.word_ids]
    tokens = values_at(dictionary.usage.tokens, words).astype(np.float32)
    tag_sums = rows_at(dictionary.usage.tags, words)
    label_sums = rows_at(dictionary.usage.labels, words)
    # Smoothing by three linked tokens keeps a rare word from seeming to be left out.
    untranslated = np.maximum(tokens - tag_sums.sum(1), 0) / (tokens + 3)
    auxiliaries = set(dictionary.auxiliaries)
    is_auxiliary = np.array([word in auxiliaries for word in cells.words], bool)[cells.word_ids]
    votes = []
    for sentence, linked, start in zip(cells.sentences, cells.matrices(links), cells.our_starts):
        rows = slice(start, start + len(sentence.words))
        heads, tags, labels = carry_over(sentence.translation, linked)
        # This token's own votes are added, since a new word has no others.
        usual_tags = _at_most_one((tag_sums[rows] + tags) / (tokens[rows, None] + 2))
        usual_labels = _at_most_one((label_sums[rows] + labels) / (tokens[rows, None] + 2))
        auxiliary = is_auxiliary[rows]
        tags[auxiliary] = usual_tags[auxiliary] = _AUX_TAG
        labels[auxiliary] = usual_labels[auxiliary] = _AUX_LABEL
        is_new = sentence.checksum() not in dictionary.checksums
        votes.append(
            SentenceVotes(
                heads, tags, labels, usual_tags, usual_labels, untranslated[rows], auxiliary, is_new
            )
        )
    return votes


def _at_most_one(votes: np.ndarray) -> np.ndarray:
    return votes / np.maximum(votes.sum(1, keepdims=True), 1)
