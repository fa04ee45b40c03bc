"""What the parts of a network share."""

from typing import Any

import keras

Weights = dict[str, keras.Variable]


class Part(keras.layers.Layer):
    """A part of a network. It takes the mask of words as an argument, and gives out none."""

    def named_weights(self) -> Weights:
        """Gives its weights under the names that they have in a model file, which never change."""
        raise NotImplementedError

    def compute_mask(self, inputs: Any, mask: Any = None) -> None:
        return None


def prebuilt(layer: keras.layers.Layer, *shape: int | None) -> Any:
    """Builds a layer for inputs of shape `(batch, *shape)`, and returns it."""
    layer.build((None, *shape))
    return layer


def named(**layers: keras.layers.Layer | None) -> Weights:
    """Gives the weights of some layers, each under the name `layer.weight`."""
    weights: Weights = {}
    for prefix, layer in layers.items():
        if layer is not None:
            own = layer.named_weights() if isinstance(layer, Part) else _by_own_name(layer)
            weights |= {f"{prefix}.{name}": weight for name, weight in own.items()}
    return weights


def _by_own_name(layer: keras.layers.Layer) -> Weights:
    return {weight.name: weight for weight in layer.weights}
