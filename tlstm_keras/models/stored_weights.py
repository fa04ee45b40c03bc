"""A network's weights in its file, each under its name."""

import re
from collections import Counter
from typing import Any

from ..internals.keras_hooks import stored_group
from .parts import Weights

# Version 1 stored a layer's weights by position, in a group that was named after attributes.
_VERSION_1_GROUPS = {
    "featuriser.subwords": "embedding",
    "featuriser.word_vectors": "layers/word_vector_lookup",
    "encoder.tagger_lstm": "layers/matrix_lstm",
    "encoder.tagger": "layers/dense",
    "encoder.tag_embedding": "layers/dense_1",
    r"encoder.lstm(_\d+)": r"encoder/matrix_lstm\1",
    "arcs": "arcs",
    "arcs.(roles|bilinear|narrow)": r"arcs/\1",
    "arcs.stack.score": "arcs/stack/score",
    r"arcs.stack.rows(_\d+)": r"arcs/stack/lstms/tensor_lstm\1/matrix_lstms/matrix_lstm",
    r"arcs.stack.columns(_\d+)": r"arcs/stack/lstms/tensor_lstm\1/matrix_lstms/matrix_lstm_1",
    "labels.roles": "label_roles",
    "labels.logits": "labeller",
}


def save_weights(weights: Weights, store: Any) -> None:
    for name, weight in weights.items():
        store[name] = weight


def load_weights(weights: Weights, store: Any) -> None:
    """Reads them from the store that Keras gives a model, which is empty in version 1."""
    if len(store):
        for name, weight in weights.items():
            weight.assign(store[name])
        return
    positions: Counter[str] = Counter()
    for name, weight in weights.items():
        group = _version_1_group(name.rpartition(".")[0])
        weight.assign(stored_group(store, group)[str(positions[group])])
        positions[group] += 1


def _version_1_group(layer: str) -> str:
    for pattern, group in _VERSION_1_GROUPS.items():
        if match := re.fullmatch(pattern, layer):
            # Keras gave the first layer of a list no number.
            return re.sub(r"_0\b", "", match.expand(group))
    raise ValueError(f"the file has no weights for {layer}")
