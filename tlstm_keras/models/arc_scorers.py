"""The two ways in which a network scores arcs."""

from typing import Any

import keras
import tensorflow as tf

from ..description import Architecture
from ..layers import PairTensor, TensorLSTM
from .parts import Part, Weights, named, prebuilt

FORBIDDEN = -1e4
"""The score of padding and of a word as its own head. It is finite, as JSON demands."""

# The width to which a word's state is narrowed for the Tensor-LSTM. Stored models depend on it.
_PAIR_WIDTH = 16
# The number of features that `_cell_features` gives.
_CELL_FEATURES = 5
# These rates are those of Schlichtkrull & Søgaard (2017).
_PAPER_INPUT_DROPOUT, _PAPER_HIDDEN_DROPOUT = 0.2, 0.5


def forbid(scores: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """Sets the `(B, T, T+1)` scores of impossible arcs to `FORBIDDEN`, given the `(B, T)` mask."""
    heads = tf.pad(mask, [[0, 0], [1, 0]], constant_values=True)
    allowed = heads[:, None] & tf.not_equal(_offsets(tf.shape(mask)[1]), 0)
    return tf.where(allowed, tf.cast(scores, tf.float32), FORBIDDEN)


def _offsets(length: tf.Tensor) -> tf.Tensor:
    """Gives the head's position minus the dependent's for each of the `(T, T+1)` arcs."""
    return tf.range(length + 1) - tf.range(1, length + 1)[:, None]


class TensorStack(Part):
    """Scores `(B, T, T+1, c)` cells as `(B, T, T+1)`, by Tensor-LSTMs and then a linear map."""

    def __init__(
        self, features: int, architecture: Architecture, dropout: float, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        widths = [features] + [4 * architecture.width] * architecture.depth
        self.lstms = [prebuilt(TensorLSTM(architecture.width), None, None, c) for c in widths[:-1]]
        self.dropouts = [keras.layers.Dropout(dropout) for _ in self.lstms]
        self.score = prebuilt(keras.layers.Dense(1), widths[-1])

    def call(self, cells: Any, words: tf.Tensor, training: bool = False) -> tf.Tensor:
        mask = words[:, :, None] & tf.pad(words, [[0, 0], [1, 0]], constant_values=True)[:, None]
        for lstm, dropout in zip(self.lstms, self.dropouts):
            if lstm is self.lstms[-1] and not (training and dropout.rate):
                kernel, bias = (tf.cast(w.value, self.compute_dtype) for w in self.score.weights)
                return lstm(cells, mask=mask, training=training, readout=kernel)[..., 0] + bias
            cells = dropout(lstm(cells, mask=mask, training=training), training=training)
        return self.score(cells)[..., 0]

    def named_weights(self) -> Weights:
        lstms = {
            f"{axis}_{depth}": lstm
            for depth, layer in enumerate(self.lstms)
            for axis, lstm in zip(("rows", "columns"), layer.matrix_lstms)
        }
        return named(**lstms, score=self.score)


class PaperScorer(Part):
    """Maps `(B, T, f)` words to `(B, T, T+1)` arc scores, as Schlichtkrull & Søgaard (2017) do."""

    def __init__(self, features: int, architecture: Architecture, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dropout = keras.layers.Dropout(_PAPER_INPUT_DROPOUT)
        self.pairs = PairTensor(factored=True)
        # A narrow layer gets less dropout, since it cannot learn with half of its units gone.
        self.stack = TensorStack(
            2 * features + 1, architecture, _PAPER_HIDDEN_DROPOUT / architecture.narrowing
        )

    def call(self, features: tf.Tensor, words: tf.Tensor, training: bool = False) -> tf.Tensor:
        pairs = self.pairs(self.dropout(features, training=training))
        return forbid(self.stack(pairs, words, training=training), words)

    def named_weights(self) -> Weights:
        return named(stack=self.stack)


class RefinedBiaffineScorer(Part):
    """Maps `(B, T, f)` states to `(B, T, T+1)` biaffine arc scores, which a Tensor-LSTM corrects.

    The Tensor-LSTM sees each arc beside its rivals: the other heads of its dependent, and the
    other dependents of its head.
    """

    def __init__(self, features: int, architecture: Architecture, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        width = architecture.arc_width
        self.roles = prebuilt(keras.layers.Dense(2 * width, "leaky_relu"), features)
        self.dropout = keras.layers.Dropout(architecture.dropout)
        self.root = self.add_weight(shape=(1, 1, width), initializer="random_normal", name="root")
        self.bilinear = prebuilt(keras.layers.Dense(width, kernel_initializer="zeros"), width)
        self.narrow = self.stack = None
        if architecture.depth:
            self.narrow = prebuilt(keras.layers.Dense(_PAIR_WIDTH), features)
            self.pairs = PairTensor(factored=True)
            self.stack = TensorStack(2 * _PAIR_WIDTH + 1 + _CELL_FEATURES, architecture, 0.0)

    def call(self, states: tf.Tensor, words: tf.Tensor, training: bool = False) -> tf.Tensor:
        dependents, heads = tf.split(self.dropout(self.roles(states), training=training), 2, -1)
        heads = tf.concat([tf.tile(self.root, [tf.shape(heads)[0], 1, 1]), heads], 1)
        scores = forbid(tf.matmul(self.bilinear(dependents), heads, transpose_b=True), words)
        if self.narrow is None or self.stack is None:
            return scores
        parts = [*self.pairs(self.narrow(states)), _cell_features(scores)]
        correction = self.stack(parts, words, training=training)
        return forbid(scores + tf.cast(correction, tf.float32), words)

    def named_weights(self) -> Weights:
        layers = named(roles=self.roles, bilinear=self.bilinear, narrow=self.narrow)
        return {"root": self.root} | layers | named(stack=self.stack)


def _cell_features(scores: tf.Tensor) -> tf.Tensor:
    """Gives `(B, T, T+1, 5)` features: each arc's probability so far, its direction and length."""
    log_probability = tf.nn.log_softmax(scores)
    offsets = tf.cast(_offsets(tf.shape(scores)[1]), tf.float32)
    distance = tf.abs(offsets)
    # The constants bring each feature to about the range from -1 to 1.
    place = tf.stack([tf.sign(offsets), 2 / (1 + distance), tf.math.log1p(distance) / 2], -1)
    belief = tf.stack([2 * tf.exp(log_probability), tf.maximum(log_probability, -10) / 5 + 1], -1)
    return tf.concat([belief, tf.tile(place[None], [tf.shape(scores)[0], 1, 1, 1])], -1)
