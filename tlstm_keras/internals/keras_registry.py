"""Lets `keras.saving.load_model` open our files after no more than `import tlstm_keras`.

Keras looks a stored class up in its registry and never imports a third party's module for it.
Importing our classes at once would make every command wait for TensorFlow.
"""

import importlib
from typing import Any

import wrapt

KERAS_CLASSES = {
    "layers": "MatrixLSTM PairTensor SubwordEmbedding TensorLSTM TimeDistributed WordVectorLookup",
    "models": "CrossEntropy LazyAdam NoisyRMSprop ParserNetwork SquaredError UAS",
}


class _NotYetImported:
    """A placeholder for one of our classes in Keras's registry, which imports it on first use."""

    def __init__(self, package: str, name: str) -> None:
        self._package, self.__name__ = package, name

    def from_config(self, config: dict[str, Any]) -> Any:
        module = importlib.import_module(f"tlstm_keras.{self._package}")
        return getattr(module, self.__name__).from_config(config)


def announce_classes() -> None:
    """Puts the placeholders in the registry as soon as Keras is imported."""

    def announce(keras: Any) -> None:
        registry = keras.saving.get_custom_objects()
        for package, names in KERAS_CLASSES.items():
            for name in names.split():
                registry.setdefault(f"tlstm_keras>{name}", _NotYetImported(package, name))

    wrapt.register_post_import_hook(announce, "keras")
