"""Computing a network's replies from its graph and its stored weights."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..corpus import TAGS
from ..description import ModelConfig
from ..outputs import Choices
from ..parsing.replies import Arrays, Reply, of_words
from ..support.errors import InputError
from .graph import GraphFunction, Json
from .subwords import SubwordTable
from .weights import TABLE, TABLE_ROWS

# Above this share of a batch's places, picking the words out costs more than classifying the rest.
_NEARLY_ALL = 0.85


class RuntimeScorer:
    """Gives the same replies as the Keras network that had these weights.

    Attributes:
        weights: as `weights.compacted` gives them.
    """

    def __init__(self, config: ModelConfig, graph: Json, weights: Mapping[str, np.ndarray]) -> None:
        self.config, self.weights = config, weights
        if config.architecture.buckets < 1:
            raise ValueError("its subword table has no rows")
        self._table = SubwordTable(config.architecture.buckets, weights[TABLE_ROWS], weights[TABLE])
        functions = {name: GraphFunction(own, weights) for name, own in graph["functions"].items()}
        self._score, self._label = functions.pop("score"), functions.pop("label")
        self._classifiers = functions
        self._tags = np.array(config.description.tags, object)
        self._to_own_tags = to_own_tags(config.description.tags)

    def __call__(self, inputs: Arrays) -> Reply:
        description, (batch, words) = self.config.description, inputs["words"].shape
        arrays = self._score(self._features(inputs))
        _check_shape(arrays["scores"], batch, words, words + 1)
        _check_shape(arrays["tag_scores"], batch, words, len(description.tags))

        def labels(heads: np.ndarray) -> np.ndarray:
            arcs = {"roles": arrays["roles"], "heads": np.maximum(heads, 0).astype(np.int64)}
            scores = self._label(arcs)["label_scores"]
            _check_shape(scores, batch, words, len(description.labels))
            return scores

        def classify(name: str, places: np.ndarray) -> Choices:
            function = self._classifiers[name]
            if len(places) > _NEARLY_ALL * batch * words:
                best = function(arrays)
                return Choices(*(of_words(best[key], places) for key in Choices._fields))
            best = function({key: of_words(arrays[key], places)[None] for key in function.inputs})
            return Choices(best["classes"][0], best["scores"][0])

        return Reply(arrays, labels, classify)

    def _features(self, inputs: Arrays) -> Arrays:
        """Does the work of `models.featuriser`, the only part of a network that sees strings."""
        words, tags, weights = inputs["words"], inputs["tags"], inputs["tag_weights"]
        by_tag = (*words.shape, len(self._tags))
        given_tags, has_tag = np.zeros(by_tag, np.float32), tags.astype(bool)
        given_tags[has_tag] = tags[has_tag][:, None] == self._tags
        has_weights = weights.any()
        return {
            "mask": np.arange(words.shape[1]) < inputs["lengths"][:, None],
            "subwords": self._table.embed(words),
            "given_tags": given_tags,
            "tag_weights": weights @ self._to_own_tags
            if has_weights
            else np.zeros_like(given_tags),
        }


def _check_shape(scores: np.ndarray, *shape: int) -> None:
    """Refuses scores of the wrong shape.

    The decoders check no bounds, and a model file is untrusted.
    """
    if scores.shape != shape:
        raise InputError(f"the model file is damaged: it gives {scores.shape} scores, not {shape}")


def to_own_tags(tags: Sequence[str]) -> np.ndarray:
    """Gives the `(len(TAGS), len(tags))` matrix that takes UD's tags to a network's own."""
    return np.equal.outer(np.array(TAGS, object), np.array(tags, object)).astype(np.float32)
