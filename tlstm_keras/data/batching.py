"""From trees or projected votes to the batches that `model.fit` takes."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from ..corpus import LABELS, TAGS, Sentence, check_tree, normalise
from ..parsing.batch_plan import plan_batches
from ..parsing.batched import pad_strings
from ..support.errors import InputError

Item = Sentence | Mapping[str, Any]
"""A tree, or an example of the projected treebank."""


class _Example(NamedTuple):
    """`heads` is `(w, w+1)`; `tags` and `labels` have a row of votes for each word."""

    words: list[str]
    best_tags: list[str]
    heads: np.ndarray
    tags: np.ndarray
    labels: np.ndarray


def batches(examples: tf.data.Dataset | Iterable[Item], **options: Any) -> tf.data.Dataset:
    """Batches sentences of like length, in a new order each time that they are read.

    An element is `(inputs, targets)`. The inputs are `words` and `tags`, `(B, T)` strings, and
    `lengths`. The targets are `heads`, `(B, T, T+1)`, `tags`, `(B, T, len(tags))`, and `labels`,
    `(B, T, len(labels))`. They are NaN at padding and where a word would be its own head, which is
    how our losses and metrics know to leave those out.

    Args:
        examples: `Sentence`s with trees, or what `tfds.load` gives for a projected treebank.
        options: those of `Batcher`.
    """
    if isinstance(examples, tf.data.Dataset):
        examples = untuned(examples).as_numpy_iterator()
    return Batcher(examples, **options).dataset()


def untuned(dataset: tf.data.Dataset) -> tf.data.Dataset:
    """tf.data's tuner takes ever longer naps, and freeing an iterator waits for it to wake."""
    options = tf.data.Options()
    options.autotune.enabled = False
    return dataset.with_options(options)


def item_length(item: Item) -> int:
    return len(item if isinstance(item, Sentence) else item["tokens"])


class Batcher:
    """Holds the examples in memory. Its length is the number of batches in an epoch.

    Args:
        tags, labels: the model's names. A label such as `nmod:poss` that is not among them
            counts as `nmod`.
        max_words, max_cells: the budgets of one batch, padding included.
        reveal_tags: the share of sentences whose tags are given as input too.
    """

    def __init__(
        self,
        items: Iterable[Item],
        *,
        tags: Sequence[str] = TAGS,
        labels: Sequence[str] = LABELS,
        max_words: int = 500,
        max_cells: int = 20_000,
        reveal_tags: float = 0.0,
        seed: int = 0,
    ) -> None:
        self._tags, self._labels = _Columns(tags, TAGS), _Columns(labels, LABELS)
        self._examples = [_example(item, self._tags, self._labels) for item in items]
        if not self._examples:
            raise InputError("there are no sentences to learn from")
        lengths = np.array([len(example.words) for example in self._examples])
        self._plan = functools.partial(plan_batches, lengths, max_words, max_cells)
        self._reveal_tags, self._seed = reveal_tags, seed

    def __len__(self) -> int:
        return len(self._plan())

    def words(self) -> list[str]:
        return [word for example in self._examples for word in example.words]

    def dataset(self, first_epoch: int = 0) -> tf.data.Dataset:
        """One epoch each time that it is read, starting with the order of `first_epoch`."""
        strings = tf.TensorSpec([None, None], tf.string)
        widths = {"heads": None, "tags": len(self._tags.names), "labels": len(self._labels.names)}
        signature = (
            {"words": strings, "lengths": tf.TensorSpec([None], tf.int32), "tags": strings},
            {name: tf.TensorSpec([None, None, width]) for name, width in widths.items()},
        )
        epochs = itertools.count(first_epoch)
        dataset = tf.data.Dataset.from_generator(
            lambda: self._epoch(next(epochs)), output_signature=signature
        )
        dataset = dataset.apply(tf.data.experimental.assert_cardinality(len(self))).prefetch(2)
        return untuned(dataset)

    def _epoch(self, number: int) -> Iterator[Any]:
        random = np.random.default_rng([self._seed, number])
        plan = self._plan(random.permutation(len(self._examples)))
        for k in random.permutation(len(plan)):
            revealed = random.random(len(plan[k])) < self._reveal_tags
            yield _pad([self._examples[index] for index in plan[k]], revealed)


class _Columns:
    """A model's tags or labels. `from_votes` maps the projected treebank's columns to them."""

    def __init__(self, names: Sequence[str], voted: Sequence[str]) -> None:
        self.names, self._index = names, {name: k for k, name in enumerate(names)}
        self.from_votes = self.one_hot(voted).astype(np.float32)

    def one_hot(self, names: Sequence[str]) -> np.ndarray:
        """`(len(names), columns)`, with an empty row for a name that has no column."""
        index = self._index
        columns = [index.get(name, index.get(name.partition(":")[0], -1)) for name in names]
        return np.array(columns)[:, None] == np.arange(len(index))


def _example(item: Item, tags: _Columns, labels: _Columns) -> _Example:
    if isinstance(item, Sentence):
        check_tree(item)
        words, blank = item.words, ["_"] * len(item)
        heads = np.array(item.heads)[:, None] == np.arange(len(item) + 1)
        tag_votes, label_votes = (
            tags.one_hot(item.tags or blank),
            labels.one_hot(item.labels or blank),
        )
    else:
        words, heads = [token.decode() for token in item["tokens"]], item["scores"]
        tag_votes = item["tag_votes"] @ tags.from_votes
        label_votes = item["label_votes"] @ labels.from_votes
    best = [tags.names[k] if row[k] else "" for k, row in zip(tag_votes.argmax(1), tag_votes)]
    return _Example(list(map(normalise, words)), best, heads, tag_votes, label_votes)


def _pad(examples: list[_Example], revealed: np.ndarray) -> tuple[Any, Any]:
    words = pad_strings([example.words for example in examples])
    lengths = np.array([len(example.words) for example in examples], np.int32)
    tags = pad_strings([example.best_tags for example in examples])
    tags[~revealed] = ""
    targets = {}
    for name in ("heads", "tags", "labels"):
        matrices = [getattr(example, name) for example in examples]
        targets[name] = np.full((*words.shape, max(m.shape[1] for m in matrices)), np.nan, "f4")
        for target, matrix in zip(targets[name], matrices):
            target[: len(matrix), : matrix.shape[1]] = matrix
    positions = np.arange(words.shape[1])
    targets["heads"][:, positions, positions + 1] = np.nan
    return {"words": words, "lengths": lengths, "tags": tags}, targets
