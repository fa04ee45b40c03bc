"""Learns a dictionary from translated sentences, a Bible and a lexicon's glosses."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...corpus import LABELS, TAGS
from ..numbering import factorise
from ..text import Bitext, Side, Text
from ..word_alignment import align_words
from .aligning import Aligner
from .auxiliaries import find_auxiliaries
from .cells import Cells
from .dictionary import Counts, Dictionary, Usage
from .sentences import TranslatedSentence
from .sparse_lookup import cells_at, numbers_of
from .spelling import gloss_words, stem_key, word_key
from .votes import carry_over

# The rounds of aligning the sentences and counting their links again.
_ROUNDS = 3
# A token's link below the first weight is dropped, and so is a pair whose links sum to less than
# the second.
_FAINTEST_LINK, _FAINTEST_PAIR = 0.02, 0.25
# These keep the stored dictionary to about a megabyte.
_MOST_WORDS, _MOST_PAIRS = 16_000, 40_000
# A gloss counts as if the word had been translated by it this many times.
_GLOSS_TOKENS = 3
# A gloss with more words is a definition, and most of its words translate nothing.
_LONGEST_GLOSS = 4


class _Linked(NamedTuple):
    """The keys of some tokens of each language, and their `words × stems` links."""

    words: Sequence[str]
    stems: Sequence[str]
    links: sparse.csr_array


def learn_dictionary(
    sentences: Sequence[TranslatedSentence],
    bible: Bitext | None = None,
    glosses: Mapping[str, Sequence[str]] | None = None,
) -> Dictionary:
    """Learns which words translate each other. Any of the three kinds of material may be missing.

    Args:
        sentences: with translations into one language.
        bible: the user's Bible, paired with one in that language.
        glosses: a lexicon's glosses in that language, by the form that they gloss.
    """
    sentences = [
        sentence for sentence in sentences if sentence.words and sentence.translation.words
    ]
    cells = Cells(sentences)
    material = [_from_glosses(glosses or {})]
    if bible is not None:
        material.append(_from_bible(bible))
    background = _count(material, cells)
    if not sentences:
        return _compact(background)
    aligner, links = Aligner(cells), _first_links(cells)
    for _ in range(_ROUNDS):
        links = aligner.align(_with_sentences(background, cells, links), links)
        links[links < _FAINTEST_LINK] = 0
    votes = [carry_over(s.translation, m) for s, m in zip(sentences, cells.matrices(links))]
    auxiliaries = find_auxiliaries([sentence.words for sentence in sentences], votes)
    checksums = frozenset(sentence.checksum() for sentence in sentences)
    learnt = _with_sentences(background, cells, links)
    return _compact(replace(learnt, auxiliaries=auxiliaries, checksums=checksums))


def _from_bible(bible: Bitext) -> _Linked:
    target, source = bible.target, bible.source
    links = align_words(bible)[target.positions][:, source.positions]
    return _Linked(list(map(word_key, target.words())), list(map(stem_key, source.words())), links)


def _from_glosses(glosses: Mapping[str, Sequence[str]]) -> _Linked:
    words: list[str] = []
    stems: list[str] = []
    rows: list[int] = []
    weights: list[float] = []
    for form, senses in glosses.items():
        for meaning in [*map(gloss_words, senses)] * _GLOSS_TOKENS:
            if 0 < len(meaning) <= _LONGEST_GLOSS:
                rows += [len(words)] * len(meaning)
                weights += [1 / len(meaning)] * len(meaning)
                words.append(word_key(form.strip("-=*") or form))
                stems += map(stem_key, meaning)
    places = np.array(rows, int), np.arange(len(stems))
    return _Linked(words, stems, sparse.csr_array((weights, places), (len(words), len(stems))))


def _first_links(cells: Cells) -> np.ndarray:
    """Returns the `(cells,)` links that the sentences alone give, aligned as a Bible would be."""
    sides = []
    for tokens, starts in (cells.ours, cells.our_starts), (cells.theirs, cells.their_starts):
        sides.append(Side(Text([], tokens, starts, starts), np.arange(len(tokens)), starts))
    links = align_words(Bitext(sides[0], sides[1], np.ones(len(cells.sentences))))
    return cells_at(links, cells.rows, cells.columns)


def _count(material: Sequence[_Linked], cells: Cells) -> Dictionary:
    """Counts the material's links, and the tokens of the material and of the sentences."""
    ours = [word for part in material for word in part.words]
    theirs = [stem for part in material for stem in part.stems]
    words, word_ids = factorise([*ours, *map(word_key, cells.ours)])
    stems, stem_ids = factorise([*theirs, *map(stem_key, cells.theirs)])
    by_token = sparse.block_diag([part.links for part in material], "coo", np.float32)
    places = word_ids[by_token.row], stem_ids[by_token.col]
    links = sparse.csr_array((by_token.data, places), (len(words), len(stems)))
    usage = Usage(
        np.bincount(word_ids[len(ours) :], minlength=len(words)),
        sparse.csr_array((len(words), len(TAGS))),
        sparse.csr_array((len(words), len(LABELS))),
    )
    return Dictionary(
        Counts(words, np.bincount(word_ids), links.sum(1)),
        Counts(stems, np.bincount(stem_ids), links.sum(0)),
        _at_least(links, _FAINTEST_PAIR),
        usage,
    )


def _with_sentences(background: Dictionary, cells: Cells, links: np.ndarray) -> Dictionary:
    """Adds the sentences' `(cells,)` links, and the votes that pass through them."""
    words = numbers_of(cells.words, background.word_numbers)[cells.word_ids]
    stems = numbers_of(cells.stems, background.stem_numbers)[cells.stem_ids]
    linked = np.flatnonzero(links)
    places = words[cells.rows[linked]], stems[cells.columns[linked]]
    added = sparse.csr_array((links[linked], places), background.links.shape)
    votes = [carry_over(s.translation, m) for s, m in zip(cells.sentences, cells.matrices(links))]
    _, tags, labels = zip(*votes)
    shape = len(background.words.forms), len(words)
    by_word = sparse.csr_array((np.ones(len(words)), (words, np.arange(len(words)))), shape)
    return Dictionary(
        background.words._replace(links=background.words.links + added.sum(1)),
        background.stems._replace(links=background.stems.links + added.sum(0)),
        background.links + added,
        Usage(
            background.usage.tokens,
            by_word @ sparse.csr_array(np.concatenate(tags)),
            by_word @ sparse.csr_array(np.concatenate(labels)),
        ),
    )


def _compact(dictionary: Dictionary) -> Dictionary:
    """Keeps what is worth storing, rounded as it will be stored, so that saving changes nothing."""
    usage = dictionary.usage
    # The words of the user's own sentences go first, and then the Bible's more frequent ones.
    ranked = np.lexsort((-dictionary.words.tokens, -usage.tokens))
    words = _alphabetical(dictionary.words, ranked[:_MOST_WORDS])
    stems = _alphabetical(
        dictionary.stems, np.argsort(-dictionary.stems.tokens, kind="stable")[:_MOST_WORDS]
    )
    links = dictionary.links[words][:, stems]
    too_many = np.sort(links.data)[:-_MOST_PAIRS]
    compact = Dictionary(
        _some(dictionary.words, words),
        _some(dictionary.stems, stems),
        _at_least(links, too_many.max(initial=_FAINTEST_PAIR)),
        Usage(usage.tokens[words], usage.tags[words], usage.labels[words]),
        dictionary.auxiliaries,
        dictionary.checksums,
    )
    return Dictionary.from_config(compact.get_config())


def _alphabetical(counts: Counts, ids: np.ndarray) -> np.ndarray:
    """Sorts the ids by their forms. In order of appearance, the forms would spell out the text."""
    return np.array(sorted(ids.tolist(), key=counts.forms.__getitem__), int)


def _some(counts: Counts, ids: np.ndarray) -> Counts:
    return Counts([counts.forms[i] for i in ids.tolist()], counts.tokens[ids], counts.links[ids])


def _at_least(matrix: sparse.csr_array, least: float) -> sparse.csr_array:
    kept = matrix.copy()
    kept.data[kept.data < least] = 0
    kept.eliminate_zeros()
    return kept
