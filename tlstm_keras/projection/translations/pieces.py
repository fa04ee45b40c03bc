"""Guesses a word's translations from those of other words that share runs of letters with it.

In a language with rich inflection most words of a text are new, but their stems are not.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..numbering import factorise
from ..text import run_of_each, starts_of
from .sparse_lookup import cells_at, values_at
from .spelling import pieces_of

# Smoothing: each piece is counted in this many extra words with no link. Chosen on tuning texts.
_UNSEEN_WORDS = 5.0
# The words whose guesses are held in memory at once.
_BLOCK = 1000


class Pieces:
    """The links of the runs of letters in a dictionary's words.

    Args:
        tokens: `(words,)`, how often each word occurs.
        links: `words × stems`.
    """

    def __init__(self, words: Sequence[str], tokens: np.ndarray, links: sparse.csr_array) -> None:
        cut = list(map(pieces_of, words))
        lengths = list(map(len, cut))
        pieces, ids = factorise([piece for word in cut for piece in word])
        self._numbers = {piece: number for number, piece in enumerate(pieces)}
        # A frequent word says little more of its pieces than a rare one does.
        self._weights = np.maximum(tokens, 1) ** -0.5
        parts = np.repeat(self._weights, lengths), ids, starts_of(lengths)
        membership = sparse.csc_array(parts, (len(pieces), len(words))).tocsr()
        self._word_tokens, self._word_links = tokens, links
        self._tokens, self._links = membership @ tokens, membership @ links

    def shares(
        self, words: Sequence[str], numbers: np.ndarray, rows: np.ndarray, stems: np.ndarray
    ) -> np.ndarray:
        """Returns how often other words with a word's pieces are linked to a stem, from 0 to 1.

        Args:
            numbers: `(words,)`, each word's number in the dictionary, or -1.
            rows, stems: `(pairs,)`, indices into `words`, in order, and numbers of stems, or -1.
        """
        known = [[self._numbers[p] for p in pieces_of(w) if p in self._numbers] for w in words]
        starts = starts_of(map(len, known))
        pieces = np.array([piece for word in known for piece in word], int)
        word = run_of_each(starts)
        own_weight = values_at(self._weights, numbers)
        own_tokens = own_weight * values_at(self._word_tokens, numbers)
        others = self._tokens[pieces] - own_tokens[word] + _UNSEEN_WORDS
        parts = 1 / (others * np.diff(starts)[word]), pieces, starts
        mean = sparse.csr_array(parts, (len(words), len(self._tokens)))
        own_links = cells_at(self._word_links, numbers[rows], stems)
        shares = -(own_weight * mean.sum(1))[rows] * own_links
        for first in range(0, len(words), _BLOCK):
            block = slice(*np.searchsorted(rows, [first, first + _BLOCK]))
            guesses = mean[first : first + _BLOCK] @ self._links
            shares[block] += cells_at(guesses, rows[block] - first, stems[block])
        return np.maximum(shares, 0)
