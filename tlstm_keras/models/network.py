"""The Keras model that tags, scores arcs and labels."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from typing import Any, Self

import keras
import tensorflow as tf

from ..corpus import LABELS, TAGS
from ..layers import MatrixLSTM, SubwordEmbedding, WordVectorLookup
from ..support.errors import InputError
from .arc_scorers import FORBIDDEN, PaperScorer, RefinedBiaffineScorer, built
from .architecture import Architecture
from .losses import CrossEntropy
from .optimizers import LazyAdam

FORMAT_VERSION = 1
INPUT_SIGNATURE = {
    "words": tf.TensorSpec([None, None], tf.string, "words"),
    "lengths": tf.TensorSpec([None], tf.int32, "lengths"),
    "tags": tf.TensorSpec([None, None], tf.string, "tags"),
}
Tensors = Mapping[str, tf.Tensor]


@keras.saving.register_keras_serializable("tlstm_keras")
class ParserNetwork(keras.Model):
    """Predicts tags, heads and labels from words. Train it on `tlstm_keras.data.batches`.

    Args:
        architecture: its shape.
        tags, labels: the names of its outputs' columns.
        tokenizer: the `Tokenizer.get_config()` that splits raw text for it, or None for the rules.

    Call arguments:
        inputs: `words`, `(B, T)` strings; `lengths`, `(B,)`; and optionally `tags`, `(B, T)`
            strings, each of which replaces the predicted tag as input to the arcs and labels
            unless it is empty.

    Returns:
        Logits: `heads`, `(B, T, T+1)`; `tags`, `(B, T, len(tags))`; and `labels`,
        `(B, T, len(labels))`, for each word's arc to its best-scored head.
    """

    def __init__(
        self,
        architecture: Architecture | None = None,
        tags: Sequence[str] = TAGS,
        labels: Sequence[str] = LABELS,
        tokenizer: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        shape = self.architecture = architecture or Architecture()
        # Keras would wrap and walk every container that is set as an attribute.
        self.vocabulary = _Vocabulary(tuple(tags), tuple(labels), tokenizer)
        states = 2 * shape.units
        embedding = SubwordEmbedding(
            shape.embedding_width, shape.buckets, shape.feature_dropout, shape.rarity
        )
        self.embedding = built(embedding, None)
        self.tagger_lstm = built(MatrixLSTM(shape.units), None, shape.embedding_width)
        self.tagger = built(keras.layers.Dense(len(tags)), states)
        self.tag_embedding = built(keras.layers.Dense(states, use_bias=False), len(tags))
        self.encoder = [
            built(MatrixLSTM(shape.units), None, states) for _ in range(shape.encoder_depth)
        ]
        self.dropout = keras.layers.Dropout(shape.dropout)
        if shape.arcs == "paper":
            self.word_vectors = WordVectorLookup(*shape.vectors)
            self.arcs = PaperScorer(shape.vectors[1] + len(tags), shape)
        else:
            self.arcs = RefinedBiaffineScorer(states, shape)
        self.label_roles = built(keras.layers.Dense(2 * shape.label_width), states)
        self.labeller = built(keras.layers.Dense(len(labels)), shape.label_width)
        for layer in self._flatten_layers():
            layer.built = True

    @property
    def tags(self) -> tuple[str, ...]:
        return self.vocabulary.tags

    @property
    def labels(self) -> tuple[str, ...]:
        return self.vocabulary.labels

    def call(self, inputs: Tensors, training: bool = False) -> dict[str, tf.Tensor]:
        def dropout(tensor: tf.Tensor) -> tf.Tensor:
            return self.dropout(tensor, training=training)

        mask = tf.sequence_mask(inputs["lengths"], tf.shape(inputs["words"])[1])
        embedded = dropout(self.embedding(inputs["words"], training=training))
        states = dropout(self.tagger_lstm(embedded, mask=mask, training=training))
        tag_logits = self.tagger(states)
        tags = self._tag_features(tag_logits, inputs.get("tags"))
        tagged = self.tag_embedding(tags)
        states = tagged if self.architecture.arcs == "tags" else states + tagged
        for lstm in self.encoder:
            encoded = dropout(lstm(states, mask=mask, training=training))
            states = encoded if lstm is self.encoder[0] else states + encoded
        features = states
        if self.architecture.arcs == "paper":
            features = tf.concat([self.word_vectors(inputs["words"]), tags], -1)
        scores = self.arcs(features, mask, training=training)

        # One label a word, not one an arc, keeps the work and a served reply small.
        dependents, heads = tf.split(self.label_roles(states), 2, -1)
        best_heads = tf.argmax(scores, -1, tf.int32)
        heads = tf.gather(tf.pad(heads, [[0, 0], [1, 0], [0, 0]]), best_heads, batch_dims=1)
        label_logits = self.labeller(tf.nn.relu(dependents + heads))
        outputs = {"heads": scores, "tags": tag_logits, "labels": label_logits}
        return {name: tf.cast(logits, tf.float32) for name, logits in outputs.items()}

    def _tag_features(self, logits: tf.Tensor, given: tf.Tensor | None) -> tf.Tensor:
        """`(B, T, tags)`: one-hot for a given tag, and otherwise what the tagger believes."""
        if self.architecture.arcs == "words":
            predicted = tf.stop_gradient(tf.nn.softmax(logits))
        else:
            predicted = tf.one_hot(tf.argmax(logits, -1), len(self.tags), dtype=logits.dtype)
        if given is None:
            return predicted
        matches = tf.equal(given[..., None], self.tags)
        known = tf.reduce_any(matches, -1, keepdims=True)
        return tf.where(known, tf.cast(matches, predicted.dtype), predicted)

    def reply(self, inputs: Tensors) -> dict[str, tf.Tensor]:
        """What `parsing.decode_reply` takes. In-process and exported parsers both run this."""
        outputs = self(inputs, training=False)
        not_root = [FORBIDDEN * (label == "root") for label in self.labels]
        return {
            "scores": outputs["heads"],
            "tags": tf.argmax(outputs["tags"], -1, tf.int32),
            "labels": tf.argmax(outputs["labels"] + not_root, -1, tf.int32),
        }

    def compile(self, optimizer: Any = None, loss: Any = None, **kwargs: Any) -> None:
        """As in Keras, with `LazyAdam` and `CrossEntropy` on each output as the defaults."""
        loss = loss or {name: CrossEntropy() for name in ("heads", "tags", "labels")}
        # XLA, which Keras turns on beside a GPU, can neither hash strings nor take any length.
        kwargs.setdefault("jit_compile", False)
        # With one step a call, Keras traces anew for the first few shapes that it meets. Its loop
        # of several steps cannot span replicas, though.
        if self.distribute_strategy.num_replicas_in_sync == 1:
            kwargs.setdefault("steps_per_execution", 8)
        super().compile(optimizer or LazyAdam(), loss, **kwargs)
        # Variables that are made in the first step would have it traced twice.
        if not self.optimizer.built:
            with self.distribute_strategy.scope():
                self.optimizer.build(self.trainable_variables)

    def _maybe_symbolic_build(self, iterator: Any = None, data_batch: Any = None) -> None:
        """Keras would get its shapes from the mean of the replicas' batches, which hold strings."""
        strategy = self.distribute_strategy
        if iterator is not None and strategy.num_replicas_in_sync > 1:
            *_, batches = next(iter(iterator))
            iterator, data_batch = None, strategy.experimental_local_results(next(batches))[0]
        super()._maybe_symbolic_build(iterator, data_batch)

    def extended(
        self, tags: Sequence[str], labels: Sequence[str], tokenizer: dict[str, Any] | None
    ) -> "ParserNetwork":
        """A copy that has these tags and labels as well as its own, and that tokenizer."""
        tags, labels = (
            list(dict.fromkeys(n)) for n in ([*self.tags, *tags], [*self.labels, *labels])
        )
        if self.architecture.arcs == "paper" and len(tags) > len(self.tags):
            raise InputError(f"the paper's network cannot take on a new tag such as {tags[-1]}")
        return self.renamed(tags, labels, tokenizer)

    def renamed(
        self, tags: Sequence[str], labels: Sequence[str], tokenizer: dict[str, Any] | None
    ) -> "ParserNetwork":
        """A copy with longer or shorter lists of names. Each takes the weights of its position."""
        copy = ParserNetwork(self.architecture, tags, labels, tokenizer)
        weights = copy.get_weights()
        for new, old in zip(weights, self.get_weights()):
            shared = tuple(slice(min(sizes)) for sizes in zip(new.shape, old.shape))
            new[shared] = old[shared]
        copy.set_weights(weights)
        return copy

    def get_config(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "format_version": FORMAT_VERSION,
            "architecture": dataclasses.asdict(self.architecture),
            "tags": list(self.tags),
            "labels": list(self.labels),
            # As one string, since Keras would look through each of its many values.
            "tokenizer": json.dumps(self.vocabulary.tokenizer),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        config = dict(config)
        if (version := config.pop("format_version")) > FORMAT_VERSION:
            raise InputError(
                f"the model has format {version}, and this release reads up to {FORMAT_VERSION}: "
                "upgrade tlstm-keras"
            )
        config["tokenizer"] = json.loads(config["tokenizer"])
        return cls(Architecture(**config.pop("architecture")), **config)


@dataclasses.dataclass(frozen=True)
class _Vocabulary:
    tags: tuple[str, ...]
    labels: tuple[str, ...]
    tokenizer: dict[str, Any] | None
