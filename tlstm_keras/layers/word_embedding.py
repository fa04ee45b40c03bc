"""Layers that embed words given as strings, so that a served model needs no vocabulary file."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from ..description.subword_features import (
    CHARACTER_CLASSES,
    FEATURE_COUNT,
    PREFIX_SIZES,
    ROW_OFFSET,
    SHORTENED_RUNS,
    SUFFIX_SIZES,
)
from .matrix_lstm import Shape


def _fold(words: tf.Tensor) -> tf.Tensor:
    return tf.strings.lower(words, encoding="utf-8")


@keras.saving.register_keras_serializable("tlstm_keras")
class SubwordEmbedding(keras.layers.Layer):
    """Sums learned vectors for a word, its shape, prefixes and suffixes: `(...) → (..., width)`.

    Features are hashed, so there is no vocabulary to build. The table starts at zero, so a
    feature that training never saw adds nothing. The empty string is padding, and is masked.

    >>> SubwordEmbedding(8)(tf.constant([["Ta", "mee", ""]])).shape
    TensorShape([1, 3, 8])

    Args:
        width: the size of the vectors.
        buckets: the number of rows that the features are hashed to.
        dropout: the chance, in training, of leaving out each feature of a word.
        rarity: a feature that `adapt` has counted n times is also left out with the chance
            `rarity / (rarity + n)`, so that training meets unknown words as often as use does.
    """

    def __init__(
        self,
        width: int,
        buckets: int = 2**16,
        dropout: float = 0.0,
        rarity: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.width, self.buckets, self.dropout, self.rarity = width, buckets, dropout, rarity
        self.seeds = keras.random.SeedGenerator()

    def build(self, input_shape: Shape) -> None:
        shape = (self.buckets, self.width)
        self.table = self.add_weight(shape=shape, initializer="zeros", name="table", autocast=False)
        if self.rarity:
            self.counts = self.add_weight(
                shape[:1], "zeros", trainable=False, name="counts", autocast=False
            )

    def adapt(self, words: Sequence[str]) -> None:
        """Adds the features of these words, repeats included, to the counts for `rarity`."""
        rows = self.feature_rows(tf.constant(words)).numpy().ravel()
        self.counts.assign_add(np.bincount(rows, minlength=self.buckets).astype(np.float32))

    def call(self, words: tf.Tensor, training: bool = False) -> tf.Tensor:
        # String operations are slow, and most words of a batch are repeats.
        types, type_of_word = tf.unique(tf.reshape(words, [-1]))
        rows = self.feature_rows(types)
        vectors = tf.gather(self.table.value, rows)
        if training and (self.dropout or self.rarity):
            vectors *= tf.cast(self._kept(rows), vectors.dtype)[..., None] / (1 - self.dropout)
        vectors = tf.cast(tf.reduce_sum(vectors, 0), self.compute_dtype)
        return tf.gather(vectors, tf.reshape(type_of_word, tf.shape(words)))

    def _kept(self, rows: tf.Tensor) -> tf.Tensor:
        """Draws which of the `(features, n)` rows survive dropout."""
        kept = (
            keras.random.uniform(tf.shape(rows), seed=self.seeds, dtype="float32") >= self.dropout
        )
        if self.rarity:
            # One draw a word, so that it loses all its rare features together.
            draw = keras.random.uniform(tf.shape(rows)[1:], seed=self.seeds, dtype="float32")
            counts = tf.gather(self.counts.value, rows)
            kept &= (counts == 0) | (draw >= self.rarity / (self.rarity + counts))
        return kept

    def feature_rows(self, words: tf.Tensor) -> tf.Tensor:
        """Gives the `(features, n)` rows of the table for `(n,)` words."""
        folded, shape = _fold(words), words
        for symbol, pattern in CHARACTER_CLASSES.items():
            kept = SHORTENED_RUNS[symbol]
            if kept == symbol:
                shape = tf.strings.regex_replace(shape, f"{pattern}+", symbol)
            else:
                shape = tf.strings.regex_replace(shape, pattern, symbol)
                shape = tf.strings.regex_replace(shape, f"{kept}+", kept)
        length = tf.strings.length(folded, "UTF8_CHAR")
        sizes = np.array(PREFIX_SIZES + SUFFIX_SIZES, np.int32)[:, None]
        from_end = np.array([0] * len(PREFIX_SIZES) + [1] * len(SUFFIX_SIZES), np.int32)[:, None]
        starts = tf.maximum(length - sizes, 0) * from_end
        affixes = tf.strings.substr(
            tf.tile(folded[None], [len(sizes), 1]), starts, sizes + 0 * starts, "UTF8_CHAR"
        )
        features = tf.concat([[folded, shape], affixes], 0)
        offsets = ROW_OFFSET * np.arange(FEATURE_COUNT)[:, None]
        return (tf.strings.to_hash_bucket_fast(features, self.buckets) + offsets) % self.buckets

    def compute_mask(self, words: Any, mask: Any = None) -> Any:
        return _present(words)

    def compute_output_spec(self, words: Any, training: bool = False) -> keras.KerasTensor:
        return keras.KerasTensor((*words.shape, self.width), self.compute_dtype)

    def get_config(self) -> dict[str, Any]:
        own = ("width", "buckets", "dropout", "rarity")
        return super().get_config() | {name: getattr(self, name) for name in own}


@keras.saving.register_keras_serializable("tlstm_keras")
class WordVectorLookup(keras.layers.Layer):
    """Fixed vectors for known words and zeros for others: `(...) → (..., width)`.

    Case is ignored. The empty string is padding, and is masked. Fill it with `set_vectors`.

    Args:
        size: the number of words.
        width: the size of their vectors.
    """

    def __init__(self, size: int, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.size, self.width = size, width
        fixed = {"initializer": "zeros", "trainable": False}
        self.keys = self.add_weight(shape=(size,), dtype="int64", name="keys", **fixed)
        self.table = self.add_weight(shape=(size, width), name="table", autocast=False, **fixed)

    def set_vectors(self, words: Sequence[str], matrix: np.ndarray) -> None:
        """Stores the words' `(size, width)` vectors.

        Of words that differ only in case, the first one counts.
        """
        keys = self._keys(tf.constant(list(words))).numpy()
        order = np.argsort(keys, kind="stable")
        self.keys.assign(keys[order])
        self.table.assign(matrix[order])

    @staticmethod
    def _keys(words: tf.Tensor) -> tf.Tensor:
        return tf.strings.to_hash_bucket_fast(_fold(words), 2**63 - 1)

    def call(self, words: tf.Tensor) -> tf.Tensor:
        keys = self._keys(words)
        rows = tf.searchsorted(self.keys.value, tf.reshape(keys, [-1]))
        rows = tf.reshape(tf.minimum(rows, self.size - 1), tf.shape(words))
        known = tf.cast(tf.gather(self.keys.value, rows) == keys, self.compute_dtype)
        return tf.cast(tf.gather(self.table.value, rows), self.compute_dtype) * known[..., None]

    def compute_mask(self, words: Any, mask: Any = None) -> Any:
        return _present(words)

    def compute_output_spec(self, words: Any) -> keras.KerasTensor:
        return keras.KerasTensor((*words.shape, self.width), self.compute_dtype)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"size": self.size, "width": self.width}


def _present(words: Any) -> Any:
    if isinstance(words, keras.KerasTensor):
        return keras.KerasTensor(words.shape, "bool")
    return tf.not_equal(words, "")
