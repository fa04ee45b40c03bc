"""Lays out every possible link of some translated sentences in flat arrays."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..numbering import factorise
from ..text import run_of_each, starts_of
from .sentences import TranslatedSentence
from .spelling import stem_key, word_key


class Cells:
    """All possible links. A cell pairs a sentence's token (ours) with a translation's (theirs).

    Cells are laid out sentence after sentence, with our token as the row.

    Attributes:
        ours, theirs: the tokens of all sentences, and `our_starts`, `their_starts` their bounds.
        rows, columns: `(cells,)`, indices into `ours` and `theirs`.
        words, stems: the distinct keys of the tokens, and `word_ids`, `stem_ids` each token's.
        pair_words, pair_stems: `(pairs,)`, the words and stems that meet, sorted by word.
        pairs: `(cells,)`, the pair in each cell.
    """

    def __init__(self, sentences: Sequence[TranslatedSentence]) -> None:
        self.sentences = sentences
        self.ours = [word for sentence in sentences for word in sentence.words]
        self.theirs = [word for sentence in sentences for word in sentence.translation.words]
        self.our_starts = starts_of(len(sentence.words) for sentence in sentences)
        self.their_starts = starts_of(len(sentence.translation.words) for sentence in sentences)
        sentence_of_row = run_of_each(self.our_starts)
        row_starts = starts_of(np.diff(self.their_starts)[sentence_of_row])
        self.rows = run_of_each(row_starts)
        shifts = self.their_starts[sentence_of_row] - row_starts[:-1]
        self.columns = np.arange(len(self.rows)) + shifts[self.rows]
        self._starts = row_starts[self.our_starts].tolist()

        self.words, self.word_ids = factorise(list(map(word_key, self.ours)))
        self.stems, self.stem_ids = factorise(list(map(stem_key, self.theirs)))
        width = np.int64(max(len(self.stems), 1))
        codes = self.word_ids[self.rows] * width + self.stem_ids[self.columns]
        codes, self.pairs = np.unique(codes, return_inverse=True)
        self.pair_words, self.pair_stems = np.divmod(codes, width)

    def __len__(self) -> int:
        return len(self.rows)

    def matrices(self, values: np.ndarray) -> list[np.ndarray]:
        """Returns views of `(cells,)` values as one `(w, m)` matrix for each sentence."""
        return [
            values[start:end].reshape(len(sentence.words), len(sentence.translation.words))
            for sentence, (start, end) in zip(self.sentences, pairwise(self._starts))
        ]
