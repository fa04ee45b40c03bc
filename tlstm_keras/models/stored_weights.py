"""Writing a network's weights to Keras's store for a model file, and reading them back."""

import contextlib
import random
from collections.abc import Iterator
from typing import Any

from ..internals.keras_hooks import stored_group
from ..runtime.weights import compacted, narrowed, version_1_weights, whole_weight
from .parts import Weights


@contextlib.contextmanager
def without_random_draws() -> Iterator[None]:
    """Lets a network whose first weights do not matter be built without moving Keras's seed."""
    state = random.getstate()
    try:
        yield
    finally:
        random.setstate(state)


def save_weights(weights: Weights, store: Any) -> None:
    """Writes each weight under its name."""
    for name, values in compacted({name: w.numpy() for name, w in weights.items()}).items():
        store[name] = narrowed(values)


def load_weights(weights: Weights, store: Any) -> None:
    """Assigns the stored weights. In version 1 the model's own store is empty."""
    if not len(store):
        file = store
        store = version_1_weights(weights, lambda group, key: stored_group(file, group)[key])
    for name, weight in weights.items():
        weight.assign(whole_weight(store, name, weight.shape))
