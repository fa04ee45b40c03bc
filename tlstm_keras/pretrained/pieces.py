"""From words to the pieces of an encoder's vocabulary, inside the graph."""

from pathlib import Path

import tensorflow as tf

from ..internals.keras_hub_hooks import keras_hub, unguarded_asserts

# A very long word keeps only this many of its first pieces and of its last pieces.
_PIECES_AT_EACH_END = 12
# An unknown piece stands for letters that are lost, so it is worse than several known ones.
_COST_OF_UNKNOWN = 4
_WORD_START = "▁"


class Pieces:
    """Cuts words into the pieces of an encoder's vocabulary."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = keras_hub.tokenizers.Tokenizer.from_preset(str(folder))
        self._is_word_piece = isinstance(self.tokenizer, keras_hub.tokenizers.WordPieceTokenizer)
        self.start, self.end = self.tokenizer.start_token_id, self.tokenizer.end_token_id
        self._unknown = self.tokenizer.token_to_id("[UNK]" if self._is_word_piece else "<unk>")
        self._space = -1 if self._is_word_piece else self.tokenizer.token_to_id(_WORD_START)

    def of(self, words: tf.Tensor) -> tf.RaggedTensor:
        """Cuts `(n,)` words into `(n, pieces)` ids. Each word gets at least one, and at most 24."""
        with unguarded_asserts():
            return self._cut(words)

    def _cut(self, words: tf.Tensor) -> tf.RaggedTensor:
        pieces = self.tokenizer.tokenize(words)
        # In running text, most punctuation has no space before it.
        is_mark = tf.strings.regex_full_match(words, r"\p{P}+")
        is_space = tf.equal(pieces.values, self._space) & tf.gather(is_mark, pieces.value_rowids())
        pieces = tf.ragged.boolean_mask(pieces, pieces.with_values(~is_space))
        # A word of control characters has no pieces.
        is_empty = tf.cast(tf.equal(pieces.row_lengths(), 0), tf.int64)
        stand_ins = tf.fill([tf.reduce_sum(is_empty)], self._unknown)
        pieces = tf.concat([pieces, tf.RaggedTensor.from_row_lengths(stand_ins, is_empty)], 1)
        place = tf.ragged.range(pieces.row_lengths())
        to_end = tf.gather(pieces.row_lengths(), place.value_rowids()) - place.values
        kept = (place.values < _PIECES_AT_EACH_END) | (to_end <= _PIECES_AT_EACH_END)
        return tf.ragged.boolean_mask(pieces, pieces.with_values(kept))

    def better_known(self, own: tf.Tensor, respelt: tf.Tensor) -> tf.Tensor:
        """Picks each of `(n,)` words' own spelling, unless the respelt form takes fewer pieces."""
        pieces = self.of(tf.concat([own, respelt], 0))
        costs = tf.where(tf.equal(pieces.values, self._unknown), _COST_OF_UNKNOWN, 1)
        own_cost, respelt_cost = tf.split(tf.math.segment_sum(costs, pieces.value_rowids()), 2)
        return tf.where(respelt_cost < own_cost, respelt, own)
