"""Converting an `Example` to the record that TFDS stores, and back."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import tensorflow as tf

from ..corpus import Sentence
from ..corpus.example import Example

Item = Example | Sentence | Mapping[str, Any]
"""An example, a tree, or a record of the projected treebank."""

_VOTE_FEATURES = {"heads": "scores", "tags": "tag_votes", "labels": "label_votes"}


def as_record(example: Example) -> tuple[str, dict[str, Any]]:
    """Gives an example's unique key, which TFDS shuffles by, and its features."""
    features = {"tokens": list(example.words), "key": example.key, "coverage": example.coverage}
    votes = {feature: example.votes[name] for name, feature in _VOTE_FEATURES.items()}
    return f"{example.key}/{example.part}", features | votes


def as_examples(items: tf.data.Dataset | Iterable[Item]) -> Iterator[Example]:
    """Yields an `Example` for each item. A data set must be one that `tfds.load` gives."""
    if isinstance(items, tf.data.Dataset):
        items = without_autotuning(items).as_numpy_iterator()
    for item in items:
        if isinstance(item, Mapping):
            words = tuple(token.decode() for token in item["tokens"])
            votes = {name: item[feature] for name, feature in _VOTE_FEATURES.items()}
            key, coverage = item.get("key", b"").decode(), float(item.get("coverage", 1))
            yield Example(Sentence(words), votes, key, coverage)
        else:
            yield item if isinstance(item, Example) else Example(item)


def without_autotuning(dataset: tf.data.Dataset) -> tf.data.Dataset:
    """Turns off tf.data's tuning thread. Freeing an iterator would wait seconds for it."""
    options = tf.data.Options()
    options.autotune.enabled = False
    return dataset.with_options(options)
