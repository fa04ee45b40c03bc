"""Links the words of sentences to those of their translations, with the help of a dictionary.

As in `projection.lexicon`, a cell's lift is how much likelier than by chance its words are linked.
The constants were chosen one at a time, by how often the projected tags, heads and labels are right
in the tuning sentences of Manx, Hausa, Nahuatl and Xavante.
"""

import numpy as np
from scipy import sparse

from ...corpus import TAGS
from ..word_alignment import update_links
from .cells import Cells
from .clues import gloss_matches, spelling_likeness
from .dictionary import Counts, Dictionary
from .sparse_lookup import cells_at, numbers_of, rows_at, values_at
from .spelling import is_punctuation

# How many observations of a pair of words its prior is worth.
_BACK_OFF = 40.0
_PIECE_WEIGHT = 2.0
# Added to the count of a stem, so that a piece's one link to a rare stem proves little.
_STEM_SMOOTHING = 10.0
# Lifts are raised to this power. The counts come from an aligner, which is surer than it should be.
_TRUST = 0.5
# The lift that is added for words that are spelt alike, for a word and its gloss, and for any two
# punctuation marks. The value for glosses is not tuned: such a link should beat all but the surest.
_ALIKE_LIFT, _GLOSS_LIFT, _PUNCTUATION_LIFT = 15.0, 100.0, 3.0
_MARK_TO_WORD_LIFT = 1e-3
_NULL_WEIGHT = 0.15
_USUAL_LINK_RATE = 0.7
_JUMP_FLOOR = 0.13
# How much a word's votes elsewhere count beside the model's belief in its tag.
_USAGE_WEIGHT = 3.0
_SYNTAX_WEIGHT = 1.0
_ROUNDS = 2
_LEAST_TOKENS = 100

# fmt: off
_RELATED_TAGS = (
    "NOUN PROPN", "NOUN VERB ADJ ADV", "VERB AUX", "PRON DET", "ADP SCONJ",
    "SCONJ CCONJ ADV PART INTJ", "AUX PART PRON", "NUM DET ADJ",
)
# fmt: on
_SAME_TAG, _RELATED_TAG, _OTHER_TAG = 2.0, 0.6, 0.2


class Aligner:
    """Aligns each of some sentences with its translation. It can be reused with any dictionary."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        sentences = cells.sentences
        glossed = np.concatenate([gloss_matches(sentence).ravel() for sentence in sentences])
        our_marks = np.array(list(map(is_punctuation, cells.ours)), bool)[cells.rows]
        their_marks = np.array(list(map(is_punctuation, cells.theirs)), bool)[cells.columns]
        self._mismatched = our_marks != their_marks
        self._clues = _ALIKE_LIFT * spelling_likeness(cells) + _GLOSS_LIFT * glossed
        self._clues += _PUNCTUATION_LIFT * our_marks
        self._their_tags = np.concatenate([sentence.translation.tags for sentence in sentences])
        self._believed_tags = np.concatenate(
            [
                s.beliefs.tags if s.beliefs else np.zeros((len(s.words), len(TAGS)))
                for s in sentences
            ]
        )

    def align(self, dictionary: Dictionary, counted: np.ndarray | None = None) -> np.ndarray:
        """Returns the weight of each cell's link, from 0 to 1.

        Args:
            counted: the `(cells,)` links of these very sentences, if the dictionary includes them.
                They are taken out again, so that a link is no evidence for itself.
        """
        cells = self._cells
        words = numbers_of(cells.words, dictionary.word_numbers)
        stems = numbers_of(cells.stems, dictionary.stem_numbers)
        own = sparse.csr_array((len(cells.ours), len(cells.theirs)))
        if counted is not None:
            own = sparse.csr_array((counted, (cells.rows, cells.columns)), own.shape)
        lift = self._learnt_lift(dictionary, words, stems, counted) ** _TRUST + self._clues
        lift *= self._tag_fit(dictionary, words[cells.word_ids], own)
        lift[self._mismatched] = _MARK_TO_WORD_LIFT
        included = counted is not None
        our_nulls = _nulls(dictionary.words, words[cells.word_ids], own.sum(1), included)
        their_nulls = _nulls(dictionary.stems, stems[cells.stem_ids], own.sum(0), included)

        starts = cells.our_starts, cells.their_starts
        jumps = _jumps(max(np.diff(side).max() for side in starts))
        links = np.zeros(len(cells), np.float32)
        # Each cell gets its own row of the table. The second column is zero, because the cell's own
        # link has already been taken out of its lift.
        table, table_rows = np.zeros((len(cells), 2), np.float32), np.arange(len(cells), dtype="i4")
        for number in range(_ROUNDS):
            table[:, 0] = lift * np.exp(_SYNTAX_WEIGHT * self._support(links)) if number else lift
            nulls = our_nulls.copy(), their_nulls.copy()
            update_links(links, table_rows, table, starts, nulls, jumps, True)
        return np.minimum(links, 1)

    def _learnt_lift(
        self,
        dictionary: Dictionary,
        words: np.ndarray,
        stems: np.ndarray,
        counted: np.ndarray | None,
    ) -> np.ndarray:
        """Returns `(cells,)` lifts by the words' own links, backed off to those of their pieces."""
        cells = self._cells
        pair_words, pair_stems = words[cells.pair_words], stems[cells.pair_stems]
        our_tokens = np.maximum(values_at(dictionary.words.tokens, pair_words), 1)
        their_tokens = np.maximum(values_at(dictionary.stems.tokens, pair_stems), 1)
        totals = dictionary.words.tokens.sum(), dictionary.stems.tokens.sum()
        total = max(np.sqrt(totals[0] * totals[1]), _LEAST_TOKENS)
        shares = dictionary.pieces.shares(cells.words, words, cells.pair_words, pair_stems)
        prior = 1 + _PIECE_WEIGHT * shares * total / (their_tokens + _STEM_SMOOTHING)
        trials = np.minimum(our_tokens, their_tokens) + _BACK_OFF - 1
        lift_per_link = total / np.maximum(our_tokens, their_tokens) / trials
        links = cells_at(dictionary.links, pair_words, pair_stems)[cells.pairs]
        if counted is not None:
            links = np.maximum(links - counted, 0)
        return links * lift_per_link[cells.pairs] + (_BACK_OFF * prior / trials)[cells.pairs]

    def _tag_fit(
        self, dictionary: Dictionary, words: np.ndarray, own: sparse.csr_array
    ) -> np.ndarray:
        """Returns `(cells,)` factors for how well the two tokens' likely tags go together."""
        votes = np.maximum(rows_at(dictionary.usage.tags, words) - own @ self._their_tags, 0)
        usual = votes / (votes.sum(1, keepdims=True) + 2)
        tags = self._believed_tags + _USAGE_WEIGHT * usual + 0.01
        fit = np.einsum("it,tu->iu", tags / tags.sum(1, keepdims=True), _tag_affinities())
        return fit[self._cells.rows, self._their_tags.argmax(1)[self._cells.columns]]

    def _support(self, links: np.ndarray) -> np.ndarray:
        """Returns `(cells,)` bonuses: up to 1 if the heads are linked, and 1 if dependents are."""
        cells, support = self._cells, np.zeros_like(links)
        for sentence, linked, out in zip(cells.sentences, *map(cells.matrices, (links, support))):
            if sentence.beliefs:
                ours, theirs = sentence.beliefs.arcs, sentence.translation.arcs
                heads = ours[:, 1:] @ linked @ theirs[:, 1:].T + np.outer(ours[:, 0], theirs[:, 0])
                out[:] = heads + np.minimum(ours[:, 1:].T @ linked @ theirs[:, 1:], 1)
        return support


def _tag_affinities() -> np.ndarray:
    table = np.full((len(TAGS), len(TAGS)), _OTHER_TAG)
    for group in _RELATED_TAGS:
        related = np.isin(TAGS, group.split())
        table[np.outer(related, related)] = _RELATED_TAG
    np.fill_diagonal(table, _SAME_TAG)
    return table


def _nulls(counts: Counts, ids: np.ndarray, own_links: np.ndarray, included: bool) -> np.ndarray:
    """Returns each token's weight of having no link, by how often other tokens of its form do."""
    links = np.maximum(values_at(counts.links, ids) - own_links, 0)
    tokens = np.maximum(values_at(counts.tokens, ids) - included, 0)
    link_rate = (links + 2 * _USUAL_LINK_RATE) / (tokens + 2)
    return (_NULL_WEIGHT * np.maximum(1 - link_rate, 0.02)).astype(np.float32)


def _jumps(longest: int) -> np.ndarray:
    """Returns fixed weights for both directions, which mildly favour a jump to the next word."""
    distances = np.abs(np.arange(-longest, longest + 1) - 1)
    return np.tile(1 / (1 + distances) + _JUMP_FLOOR, (2, 1)).astype(np.float32)
