"""The Keras model: a featuriser, an encoder, an arc scorer and a classifier for each output."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import keras
import numpy as np
import tensorflow as tf

from ..description import Architecture, Description, ModelConfig
from ..internals.keras_hooks import StringInputModel, mark_built
from ..layers import SubwordEmbedding
from ..outputs import OUTPUTS
from ..pretrained import open_encoder, padded
from ..support.errors import InputError
from .arc_scorers import PaperScorer, RefinedBiaffineScorer
from .classifiers import CLASSIFIERS
from .encoder import Encoder, Encoding
from .featuriser import Featuriser
from .losses import CrossEntropy
from .optimizers import LazyAdam
from .parts import Weights, named
from .stored_weights import load_weights, save_weights

Tensors = Mapping[str, tf.Tensor]


class Scored(NamedTuple):
    """An encoding and its `(B, T, T+1)` arc scores."""

    encoding: Encoding
    arcs: tf.Tensor


@keras.saving.register_keras_serializable("tlstm_keras")
class ParserNetwork(StringInputModel):
    """A Keras model that predicts each word's head, tag, label and any further outputs.

    >>> network = ParserNetwork(Architecture(units=16))
    >>> network({"words": tf.constant([["Birds", "sing"]]), "lengths": tf.constant([2])}).keys()
    dict_keys(['heads', 'tags', 'labels'])

    Train it on `tlstm_keras.data.batches`.

    Args:
        architecture: its layers and their sizes.
        tags, labels: the names of those outputs' columns, in place of the description's.
        description: its outputs, tokeniser and spelling. By default it has UD's tags and labels.

    Call arguments:
        inputs: `words`, `(B, T)` strings, and `lengths`, `(B,)`. Optional are `tags`, `(B, T)`
            strings, each of which replaces the predicted tag as input to the other outputs unless
            it is empty; `tag_weights`, `(B, T, 17)`, which shift the predicted tags for them; and
            `heads`, `(B, T)`, the arcs to label, with -1 for a word's best-scored head. A
            network with a pretrained encoder also needs `encoded`, as its `encode` gives it.

    Returns:
        Logits: `heads`, `(B, T, T+1)`, and `(B, T, classes)` under the name of each output.
    """

    def __init__(
        self,
        architecture: Architecture | None = None,
        tags: Sequence[str] | None = None,
        labels: Sequence[str] | None = None,
        *,
        description: Description | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        architecture = self.architecture = architecture or Architecture()
        self.description = (description or Description()).with_classes(tags=tags, labels=labels)
        self.featuriser = Featuriser(architecture, self.tags)
        self.encoder = Encoder(architecture, len(self.tags))
        if architecture.wiring.word_vectors:
            self.arcs = PaperScorer(architecture.vectors[1] + len(self.tags), architecture)
        else:
            self.arcs = RefinedBiaffineScorer(2 * architecture.units, architecture)
        self.classifiers = {
            name: CLASSIFIERS[output.reads](architecture, output, inventory.classes)
            for name, output in OUTPUTS.items()
            if (inventory := self.description.inventories.get(name))
        }
        mark_built(self)

    @property
    def tags(self) -> tuple[str, ...]:
        return self.description.tags

    @property
    def labels(self) -> tuple[str, ...]:
        return self.description.labels

    @property
    def embedding(self) -> SubwordEmbedding:
        return self.featuriser.subwords

    @property
    def encode(self) -> Callable[[Sequence[Sequence[str]]], np.ndarray] | None:
        """The function from B sentences' words to the input `encoded`, or None if no encoder."""
        if (pretrained := self.architecture.pretrained) is None:
            return None
        orthography = self.description.orthography
        return lambda sentences: padded(open_encoder(pretrained).vectors(sentences, orthography))

    def score(self, inputs: Tensors, training: bool = False) -> Scored:
        """Encodes a batch and scores its arcs, which is all the work before a tree is chosen."""
        features = self.featuriser(inputs, training=training)
        encoding = self.encoder(features, training=training)
        arc_features = encoding.states
        if features.vectors is not None:
            arc_features = tf.concat([features.vectors, encoding.tags], -1)
        return Scored(encoding, self.arcs(arc_features, features.mask, training=training))

    def call(self, inputs: Tensors, training: bool = False) -> dict[str, tf.Tensor]:
        encoding, arcs = self.score(inputs, training)
        heads = heads_to_label(arcs, inputs.get("heads"))
        logits = {
            name: tf.cast(classifier(encoding, heads, training=training), tf.float32)
            for name, classifier in self.classifiers.items()
        }
        return {"heads": arcs, **logits}

    def default_losses(self, **settings: Any) -> dict[str, keras.losses.Loss]:
        """Gives a `CrossEntropy` with these settings for the heads and for each output."""
        return {name: CrossEntropy(**settings) for name in ("heads", *self.classifiers)}

    def compile(self, optimizer: Any = None, loss: Any = None, **kwargs: Any) -> None:
        """As in Keras, with `LazyAdam` and `CrossEntropy` on each output as the defaults."""
        # Keras turns XLA on when there is a GPU, but XLA can neither hash strings nor take dynamic
        # lengths.
        kwargs.setdefault("jit_compile", False)
        # With one step a call, Keras traces anew for the first few shapes that it meets. Its loop
        # of several steps cannot span replicas, though.
        if self.distribute_strategy.num_replicas_in_sync == 1:
            kwargs.setdefault("steps_per_execution", 8)
        super().compile(optimizer or LazyAdam(), loss or self.default_losses(), **kwargs)
        # Variables that were first made during a step would cause it to be traced twice.
        if not self.optimizer.built:
            with self.distribute_strategy.scope():
                self.optimizer.build(self.trainable_variables)

    def compute_loss(
        self, x: Any = None, y: Any = None, y_pred: Any = None, *args: Any, **kwargs: Any
    ) -> Any:
        """As in Keras, but an output for which the batches have no targets is not trained."""
        return super().compute_loss(x, _for_each_output(y, y_pred), y_pred, *args, **kwargs)

    def compute_metrics(self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        return super().compute_metrics(x, _for_each_output(y, y_pred), y_pred, sample_weight)

    def redescribed(
        self, description: Description, architecture: Architecture | None = None
    ) -> "ParserNetwork":
        """Gives a copy, without the optimiser, that has the outputs of another description.

        An output may have more or fewer classes than before, and each class keeps the weights at
        its position. Another `architecture` may have more parts, such as a pretrained encoder,
        which get fresh weights.
        """
        if self.architecture.wiring.word_vectors and len(description.tags) > len(self.tags):
            raise InputError(
                f"the paper's network cannot take on a new tag such as {description.tags[-1]}"
            )
        copy = ParserNetwork(architecture or self.architecture, description=description)
        old_weights = self.named_weights()
        for name, weight in copy.named_weights().items():
            if name in old_weights:
                old, new = old_weights[name].numpy(), weight.numpy()
                shared = tuple(slice(min(sizes)) for sizes in zip(old.shape, new.shape))
                new[shared] = old[shared]
                weight.assign(new)
        for name in copy.classifiers.keys() & self.classifiers.keys():
            copy._start_new_classes(name, self.description.inventories[name].classes)
        return copy

    def _start_new_classes(self, name: str, old_classes: Sequence[str]) -> None:
        """Sets new classes' weights: a subtype's just below its type's, and any other's to zero.

        With random weights, a new class would win on words that it has nothing to do with.
        """
        layer = self.last_layer(name)
        kernel, bias = layer.get_weights()
        old_columns = {old: column for column, old in enumerate(old_classes)}
        classes = self.description.inventories[name].classes
        for column in range(len(old_classes), len(classes)):
            parent = OUTPUTS[name].column(old_columns, classes[column])
            kernel[:, column] = kernel[:, parent] if parent >= 0 else 0
            bias[column] = bias[parent] - 1 if parent >= 0 else 0
        layer.set_weights([kernel, bias])

    def last_layer(self, name: str) -> keras.layers.Dense:
        """Gives the layer that computes an output's logits."""
        is_tagger = OUTPUTS[name].reads == "tagger"
        return self.encoder.tagger if is_tagger else self.classifiers[name].logits

    def named_weights(self) -> Weights:
        """Gives all weights, under the names that they have in a model file."""
        return named(
            featuriser=self.featuriser, encoder=self.encoder, arcs=self.arcs, **self.classifiers
        )

    def save_own_variables(self, store: Any) -> None:
        save_weights(self.named_weights(), store)

    def load_own_variables(self, store: Any) -> None:
        load_weights(self.named_weights(), store)

    def get_config(self) -> dict[str, Any]:
        return {"name": self.name, **ModelConfig(self.architecture, self.description).to_json()}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        architecture, description = ModelConfig.from_json(config)
        return cls(architecture, description=description, name=config["name"])


def heads_to_label(arcs: tf.Tensor, given: tf.Tensor | None) -> tf.Tensor:
    """Gives each word's given head, or its best-scored one where that is negative: `(B, T)`."""
    best = tf.argmax(arcs, -1, tf.int32)
    return best if given is None else tf.where(given < 0, best, given)


def _for_each_output(targets: Tensors, logits: Tensors) -> Tensors:
    """Gives targets for every output, with NaN for an output that has none."""
    return {
        name: targets[name] if name in targets else tf.fill(tf.shape(values), float("nan"))
        for name, values in logits.items()
    }
