"""Evidence for a link that needs no dictionary: similar spelling, and the user's glosses."""

import os

import numpy as np
from scipy import sparse

from ..lexicon import sound_likeness
from ..numbering import factorise
from ..spelling_classes import sound_pairs
from ..text import starts_of
from .cells import Cells
from .sentences import TranslatedSentence
from .sparse_lookup import cells_at
from .spelling import bare_letters, gloss_words

# Shorter words, such as Manx "as" and English "as", are often the same by chance.
_TELLING_LENGTH = 4
_LONGEST_ENDING = 3


def spelling_likeness(cells: Cells) -> np.ndarray:
    """Returns `(cells,)` values from 0 to 1, which are high for names, numbers and loans."""
    ours, our_ids = factorise(list(map(bare_letters, cells.ours)))
    theirs, their_ids = factorise(list(map(bare_letters, cells.theirs)))
    rows, columns = our_ids[cells.rows], their_ids[cells.columns]
    sounds = [np.array(list(map(sound_pairs, forms)), np.uint64) for forms in (ours, theirs)]
    sounding_alike = sound_likeness(sounds[0], rows, sounds[1], columns)

    _, form_ids = factorise([*ours, *theirs])
    lengths = np.array([len(form) if form.isalpha() else _TELLING_LENGTH for form in ours])
    telling = np.minimum(lengths / _TELLING_LENGTH, 1) ** 4
    same = (form_ids[rows] == form_ids[len(ours) + columns]) * telling[rows]

    # A loan may have native affixes, as Nahuatl "quimaginaroh" has around Spanish "imaginar".
    triples = _letter_triples([*ours, *theirs])
    shared = cells_at(triples[: len(ours)] @ triples[len(ours) :].T.tocsr(), rows, columns)
    possible = np.maximum(np.diff(triples.indptr)[len(ours) + columns], 3)
    contained = np.where(shared >= 2, (shared / possible) ** 3, 0)
    return np.maximum(np.maximum(sounding_alike, same), contained)


def gloss_matches(sentence: TranslatedSentence) -> np.ndarray:
    """Returns `(w, m)` flags: whether a word's gloss has a form of the translation's word."""
    matches = np.zeros((len(sentence.words), len(sentence.translation.words)), bool)
    if sentence.glosses is not None:
        theirs = list(map(bare_letters, sentence.translation.words))
        for row, gloss in zip(matches, sentence.glosses):
            for word in map(bare_letters, gloss_words(gloss)):
                row |= np.array([_same_stem(word, other) for other in theirs], bool)
    return matches


def _same_stem(gloss: str, word: str) -> bool:
    if gloss[:2] != word[:2]:
        return False
    shared = len(os.path.commonprefix([gloss, word]))
    if shared >= _TELLING_LENGTH or gloss == word:
        return True
    # A short gloss must match whole, or all but its last letter: "eats" for eat, "making" for make.
    rest = len(gloss) - shared
    return shared >= 3 and rest <= 1 and len(word) - shared <= _LONGEST_ENDING


def _letter_triples(forms: list[str]) -> sparse.csr_array:
    """Returns `forms × triples`, with a 1 for each run of three letters in a form."""
    triples = [dict.fromkeys(form[i : i + 3] for i in range(len(form) - 2)) for form in forms]
    names, ids = factorise([triple for form in triples for triple in form])
    parts = np.ones(len(ids), np.float32), ids, starts_of(map(len, triples))
    return sparse.csr_array(parts, (len(forms), len(names)))
