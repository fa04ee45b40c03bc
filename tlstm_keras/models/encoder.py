"""The part of a network that puts each word in its context."""

from typing import Any, NamedTuple

import keras
import tensorflow as tf

from ..description import Architecture
from ..layers import MatrixLSTM
from .featuriser import Features
from .parts import Part, Weights, named, prebuilt
from .pretrained_input import PretrainedInput


class Encoding(NamedTuple):
    """What the outputs read, for B sentences of up to T words.

    Attributes:
        tag_logits: `(B, T, tags)`.
        tags: `(B, T, tags)`, each word's given tag, or else what the tagger believes.
        subwords: `(B, T, embedding_width)`, each word without its context.
        tagged: `(B, T, 2·units)`, the tagger's states with the tags added.
        states: `(B, T, 2·units)`, those of the last layer.
    """

    tag_logits: tf.Tensor
    tags: tf.Tensor
    subwords: tf.Tensor
    tagged: tf.Tensor
    states: tf.Tensor


class Encoder(Part):
    """A Matrix-LSTM that tags, and more of them over its states and the tags.

    Args:
        tag_count: the number of the network's tags.
    """

    def __init__(self, architecture: Architecture, tag_count: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.architecture, units = architecture, architecture.units
        self.tagger_lstm = prebuilt(MatrixLSTM(units), None, architecture.embedding_width)
        self.tagger = prebuilt(keras.layers.Dense(tag_count), 2 * units)
        self.tag_embedding = prebuilt(keras.layers.Dense(2 * units, use_bias=False), tag_count)
        self.lstms = [
            prebuilt(MatrixLSTM(units), None, 2 * units) for _ in range(architecture.encoder_depth)
        ]
        self.pretrained = PretrainedInput(architecture) if architecture.pretrained else None
        self.dropout = keras.layers.Dropout(architecture.dropout)

    def call(self, features: Features, training: bool = False) -> Encoding:
        def dropout(tensor: tf.Tensor) -> tf.Tensor:
            return self.dropout(tensor, training=training)

        subwords, beside = features.subwords, None
        if self.pretrained is not None:
            below, beside = self.pretrained(features, training=training)
            subwords += below
        subwords = dropout(subwords)
        states = self.tagger_lstm(subwords, mask=features.mask, training=training)
        states = dropout(states if beside is None else states + beside)
        tag_logits = self.tagger(states)
        tags = self._believed_tags(tag_logits, features)
        embedded_tags = self.tag_embedding(tags)
        tagged = states + embedded_tags
        states = tagged if self.architecture.wiring.sees_words else embedded_tags
        for lstm in self.lstms:
            encoded = dropout(lstm(states, mask=features.mask, training=training))
            states = encoded if lstm is self.lstms[0] else states + encoded
        return Encoding(tag_logits, tags, subwords, tagged, states)

    def _believed_tags(self, logits: tf.Tensor, features: Features) -> tf.Tensor:
        if features.tag_weights is not None:
            logits += tf.cast(features.tag_weights, logits.dtype)
        if self.architecture.wiring.hard_tags:
            believed = tf.one_hot(tf.argmax(logits, -1), logits.shape[-1], dtype=logits.dtype)
        else:
            believed = tf.stop_gradient(tf.nn.softmax(logits))
        if features.given_tags is None:
            return believed
        given = tf.cast(features.given_tags, believed.dtype)
        return tf.where(tf.reduce_any(given > 0, -1, keepdims=True), given, believed)

    def named_weights(self) -> Weights:
        return named(
            pretrained=self.pretrained,
            tagger_lstm=self.tagger_lstm,
            tagger=self.tagger,
            tag_embedding=self.tag_embedding,
            **{f"lstm_{depth}": lstm for depth, lstm in enumerate(self.lstms)},
        )
