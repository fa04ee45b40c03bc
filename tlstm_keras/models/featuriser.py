"""The first part of a network, and the only one that sees strings."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from ..corpus import TAGS
from ..description import Architecture
from ..layers import SubwordEmbedding, WordVectorLookup
from .parts import Part, Weights, named, prebuilt


class Features(NamedTuple):
    """A batch of B sentences of up to T words, as numbers.

    Attributes:
        mask: `(B, T)`, true for words and false for padding.
        subwords: `(B, T, embedding_width)`.
        vectors: `(B, T, width)` fixed word vectors, if the architecture has any.
        given_tags: `(B, T, tags)`, one-hot for a given tag and otherwise zeros.
        tag_weights: `(B, T, tags)`, to add to the tagger's logits.
        encoded: `(B, T, width)`, the vectors of a pretrained encoder, if the architecture has one.
    """

    mask: tf.Tensor
    subwords: tf.Tensor
    vectors: tf.Tensor | None
    given_tags: tf.Tensor | None
    tag_weights: tf.Tensor | None
    encoded: tf.Tensor | None = None


class Featuriser(Part):
    """Turns a network's inputs into `Features`.

    Args:
        tags: the network's tags.
    """

    def __init__(self, architecture: Architecture, tags: Sequence[str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        embedding = SubwordEmbedding(
            architecture.embedding_width,
            architecture.buckets,
            architecture.feature_dropout,
            architecture.rarity,
        )
        self.subwords = prebuilt(embedding, None)
        has_vectors = architecture.wiring.word_vectors
        self.word_vectors = WordVectorLookup(*architecture.vectors) if has_vectors else None
        self._tags = np.array(tags, object)

    def call(self, inputs: Mapping[str, tf.Tensor], training: bool = False) -> Features:
        words = inputs["words"]
        given_tags = tag_weights = None
        if "tags" in inputs:
            given_tags = tf.cast(tf.equal(inputs["tags"][..., None], self._tags), tf.float32)
        if "tag_weights" in inputs:
            to_own_tags = np.equal.outer(np.array(TAGS, object), self._tags).astype(np.float32)
            tag_weights = tf.tensordot(tf.cast(inputs["tag_weights"], tf.float32), to_own_tags, 1)
        return Features(
            tf.sequence_mask(inputs["lengths"], tf.shape(words)[1]),
            self.subwords(words, training=training),
            None if self.word_vectors is None else self.word_vectors(words),
            given_tags,
            tag_weights,
            inputs.get("encoded"),
        )

    def named_weights(self) -> Weights:
        return named(subwords=self.subwords, word_vectors=self.word_vectors)
