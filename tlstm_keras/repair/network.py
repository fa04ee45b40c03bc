"""The Keras model that turns a sentence's votes into better ones."""

from collections.abc import Mapping
from typing import Any

import keras
import tensorflow as tf

from ..corpus import LABELS, TAGS
from ..description import Architecture
from ..internals.keras_hooks import mark_built
from ..layers import MatrixLSTM, PairTensor
from ..models.arc_scorers import RefinedBiaffineScorer, TensorStack, forbid
from ..models.parts import Weights, named, prebuilt
from .features import WORD_FEATURES

_UNITS, _DROPOUT = 64, 0.15
_PAIR_WIDTH, _CELL_FEATURES = 16, 10
_BIAFFINE = Architecture(arc_width=_UNITS, depth=0, dropout=_DROPOUT)
_TENSOR_LSTM = Architecture(depth=1, width=8)
# An arc without a vote starts out as likely as one with this much.
_VOTE_FLOOR = 0.02


class RepairNetwork(keras.Model):
    """Two Matrix-LSTMs over the words' features, and a Tensor-LSTM over the votes on the arcs.

    Call arguments:
        inputs: `features`, `(B, T, WORD_FEATURES)`; `votes`, `(B, T, T+1)`; and `lengths`, `(B,)`.

    Returns:
        Logits: `heads`, `(B, T, T+1)`; `tags`, `(B, T, 17)`; and `labels`, `(B, T, 37)`.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        width, dense = 2 * _UNITS, keras.layers.Dense
        self.reader = prebuilt(dense(width, "leaky_relu"), WORD_FEATURES)
        self.lstms = [prebuilt(MatrixLSTM(_UNITS), None, width) for _ in range(2)]
        self.dropout = keras.layers.Dropout(_DROPOUT)
        self.tagger = prebuilt(dense(len(TAGS)), width)
        self.biaffine = RefinedBiaffineScorer(width, _BIAFFINE)
        self.narrow = prebuilt(dense(_PAIR_WIDTH), width)
        self.pairs = PairTensor(factored=True)
        self.stack = TensorStack(2 * _PAIR_WIDTH + 1 + _CELL_FEATURES, _TENSOR_LSTM, 0.0)
        self.label_reader = prebuilt(dense(width, "leaky_relu"), 2 * width)
        self.labeller = prebuilt(dense(len(LABELS)), width)
        mark_built(self)

    def call(self, inputs: Mapping[str, tf.Tensor], training: bool = False) -> dict[str, tf.Tensor]:
        votes = inputs["votes"]
        mask = tf.sequence_mask(inputs["lengths"], tf.shape(votes)[1])
        states = self.dropout(self.reader(inputs["features"]), training=training)
        for lstm in self.lstms:
            states += self.dropout(lstm(states, mask=mask, training=training), training=training)
        scores = self.biaffine(states, mask, training=training)
        scores += tf.math.log(votes + _VOTE_FLOOR) / 2
        parts = [*self.pairs(self.narrow(states)), _cell_features(votes, scores)]
        heads = forbid(scores + self.stack(parts, mask, training=training), mask)
        expected_heads = tf.stop_gradient(tf.nn.softmax(heads))[..., 1:] @ states
        labels = self.labeller(self.label_reader(tf.concat([states, expected_heads], -1)))
        return {"heads": heads, "tags": self.tagger(states), "labels": labels}

    def named_weights(self) -> Weights:
        """Gives all weights, under the names that they have in a file."""
        layers = ("reader", "tagger", "biaffine", "narrow", "stack", "label_reader", "labeller")
        lstms = {f"lstm_{depth}": lstm for depth, lstm in enumerate(self.lstms)}
        return named(**{name: getattr(self, name) for name in layers}, **lstms)


def _cell_features(votes: tf.Tensor, scores: tf.Tensor) -> tf.Tensor:
    """Gives `(B, T, T+1, 10)` features of word pairs, from the votes, scores and positions."""
    beliefs = tf.stop_gradient(tf.nn.softmax(scores))
    length = tf.shape(votes)[1]
    offsets = tf.cast(tf.range(length + 1) - tf.range(1, length + 1)[:, None], tf.float32)

    def not_for_root(between_words: tf.Tensor) -> tf.Tensor:
        return tf.pad(between_words, [[0, 0], [0, 0], [1, 0]])

    grandparents = votes[..., 1:] @ votes
    relations = [
        votes,
        not_for_root(tf.linalg.matrix_transpose(votes[..., 1:])),
        grandparents,
        not_for_root(tf.linalg.matrix_transpose(grandparents[..., 1:])),
        not_for_root(tf.matmul(votes, votes, transpose_b=True)),
        beliefs,
        not_for_root(tf.linalg.matrix_transpose(beliefs[..., 1:])),
    ]
    places = [tf.sign(offsets), 2 / (1 + tf.abs(offsets)), tf.math.log1p(tf.abs(offsets)) / 2]
    everywhere = [tf.broadcast_to(place, tf.shape(votes)) for place in places]
    return tf.stack([2 * tf.sqrt(relation) for relation in relations] + everywhere, -1)
