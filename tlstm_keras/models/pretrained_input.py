"""The part of a network that takes in the vectors of a pretrained encoder."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from ..description import Architecture
from .featuriser import Features
from .parts import Part, Weights, named, prebuilt

# The share of words that training shows without their vector.
_WORD_DROPOUT = 0.05
# The share of a vector's dimensions that training drops.
_DROPOUT = 0.15
# Keeps a dimension that hardly varies from being blown up.
_LEAST_DEVIATION = 1e-3


class PretrainedInput(Part):
    """Standardises the vectors for the model's language, and projects them twice.

    One projection is added to the subword features. The other bypasses the tagger's LSTM and is
    added to its states. Both start at zero, so adding an encoder to a trained network does not
    change its scores.
    """

    def __init__(self, architecture: Architecture, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        assert architecture.pretrained is not None
        self._width = architecture.pretrained.width
        self._parts = [architecture.embedding_width, 2 * architecture.units]
        self.mean = self.add_weight((self._width,), "zeros", trainable=False, name="mean")
        self.deviation = self.add_weight((self._width,), "ones", trainable=False, name="deviation")
        projection = keras.layers.Dense(sum(self._parts), None, False, "zeros")
        self.projection = prebuilt(projection, self._width)
        self.dropout = keras.layers.Dropout(_DROPOUT)
        self.word_dropout = keras.layers.Dropout(_WORD_DROPOUT, noise_shape=(None, None, 1))

    def adapt(self, vectors: np.ndarray) -> None:
        """Takes the language's mean and deviation from `(words, width)` vectors of its text.

        Without its mean, a word's vector says little of which language it is in (Libovický, Rosa &
        Fraser 2020), so that what was learnt from other languages applies.
        """
        self.mean.assign(vectors.mean(0, dtype=np.float32))
        self.deviation.assign(np.maximum(vectors.std(0, dtype=np.float32), _LEAST_DEVIATION))

    def call(self, features: Features, training: bool = False) -> list[tf.Tensor]:
        """Gives the two projections, `(B, T, embedding_width)` and `(B, T, 2·units)`."""
        if features.encoded is None:
            raise ValueError(
                "this network needs its pretrained encoder's vectors as the input `encoded`: "
                "pass `encode=network.encode` to `batches`"
            )
        vectors = (tf.cast(features.encoded, self.compute_dtype) - self.mean) / self.deviation
        vectors = self.word_dropout(self.dropout(vectors, training=training), training=training)
        # Adam moves each weight at the same pace, so many inputs would move their sum too fast.
        return tf.split(self.projection(vectors) * (4 / self._width**0.5), self._parts, -1)

    def named_weights(self) -> Weights:
        return {"mean": self.mean, "deviation": self.deviation} | named(projection=self.projection)
