"""The classifiers of the outputs: one kind each for tags, for arcs and for single words."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from ..description import Architecture
from ..outputs import Output
from .encoder import Encoding
from .parts import Part, Weights, named, prebuilt


class Classifier(Part):
    """Gives `(B, T, classes)` logits from an `Encoding` and the `(B, T)` heads."""

    def __init__(
        self, architecture: Architecture, output: Output, classes: Sequence[str], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)

    def named_weights(self) -> Weights:
        return {}


class TaggerClassifier(Classifier):
    """Returns the tagger's logits. The tagger is part of the encoder, whose top layers read it."""

    def call(self, encoding: Encoding, heads: tf.Tensor, training: bool = False) -> tf.Tensor:
        return encoding.tag_logits


class ArcClassifier(Classifier):
    """Classifies each word's arc to one head. Doing so for all arcs would take far longer."""

    def __init__(
        self, architecture: Architecture, output: Output, classes: Sequence[str], **kwargs: Any
    ) -> None:
        super().__init__(architecture, output, classes, **kwargs)
        width = architecture.label_width
        self.roles = prebuilt(keras.layers.Dense(2 * width), 2 * architecture.units)
        self.logits = prebuilt(keras.layers.Dense(len(classes)), width)

    def call(self, encoding: Encoding, heads: tf.Tensor, training: bool = False) -> tf.Tensor:
        return self.classify(self.roles(encoding.states), heads)

    def classify(self, roles: tf.Tensor, heads: tf.Tensor) -> tf.Tensor:
        """Gives the logits from the heads and the words' `(B, T, 2·label_width)` role vectors."""
        as_dependent, as_head = tf.split(roles, 2, -1)
        as_head = tf.gather(tf.pad(as_head, [[0, 0], [1, 0], [0, 0]]), heads, batch_dims=1)
        return self.logits(tf.nn.relu(as_dependent + as_head))

    def named_weights(self) -> Weights:
        return named(roles=self.roles, logits=self.logits)


class WordClassifier(Classifier):
    """Classifies each word by its letters, its tag and its context."""

    def __init__(
        self, architecture: Architecture, output: Output, classes: Sequence[str], **kwargs: Any
    ) -> None:
        super().__init__(architecture, output, classes, **kwargs)
        features = architecture.embedding_width + 2 * architecture.units
        width = architecture.output_width
        self.hidden = prebuilt(keras.layers.Dense(width, "leaky_relu"), features)
        self.logits = prebuilt(keras.layers.Dense(len(classes), kernel_initializer="zeros"), width)
        parts = list(dict.fromkeys(part for name in classes for part in output.parts(name)))
        self.parts = None
        if parts:
            self.parts = prebuilt(keras.layers.Dense(len(parts), use_bias=False), width)
            members = [np.isin(parts, output.parts(name)) for name in classes]
            self._membership = np.array(members, np.float32).T

    def call(self, encoding: Encoding, heads: tf.Tensor, training: bool = False) -> tf.Tensor:
        context = encoding.tagged + encoding.states
        hidden = self.hidden(tf.concat([encoding.subwords, context], -1))
        kernel = self.logits.kernel.value
        if self.parts is not None:
            kernel = kernel + tf.matmul(self.parts.kernel.value, self._membership)
        kernel, bias = (tf.cast(w, hidden.dtype) for w in (kernel, self.logits.bias.value))
        return tf.matmul(hidden, kernel) + bias

    def named_weights(self) -> Weights:
        return named(hidden=self.hidden, logits=self.logits, parts=self.parts)


CLASSIFIERS = {"tagger": TaggerClassifier, "arc": ArcClassifier, "word": WordClassifier}
