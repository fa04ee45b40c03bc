"""Turning trees or projected votes into the batches that `model.fit` takes."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from ..corpus import Sentence, check_tree
from ..corpus.example import Example
from ..corpus.marks import to_learn
from ..corpus.sentence import UNATTACHED
from ..description import Description
from ..outputs import OUTPUTS, Output
from ..parsing.batch_plan import plan_batches
from ..parsing.batched import pad_strings
from ..support.errors import InputError
from .records import Item, as_examples, without_autotuning

Encode = Callable[[Sequence[Sequence[str]]], np.ndarray]
"""A function from the words of B sentences to an encoder's `(B, T, width)` float16 vectors."""


def batches(examples: tf.data.Dataset | Iterable[Item], **options: Any) -> tf.data.Dataset:
    """Batches sentences of like length, in a new order each time that they are read.

    An element is `(inputs, targets)`. The inputs are `words` and `tags`, `(B, T)` strings, and
    `lengths`. The targets are `heads`, `(B, T, T+1)`, and `(B, T, classes)` under the name of each
    output. They are NaN at padding and where a word would be its own head, which is how our losses
    and metrics know to leave those out.

    Args:
        examples: `Sentence`s with trees, or what `tfds.load` gives for a projected treebank. A gap
            in a tree gets a target of zeros, and so does an unchecked guess that a file held.
        options: the keyword arguments of `Batcher`.
    """
    return Batcher(examples, **options).dataset()


def _without_guesses(items: tf.data.Dataset | Iterable[Item]) -> tf.data.Dataset | list[Item]:
    """Removes unchecked guesses from any `Sentence`s. `Example`s and records stay as they are."""
    if isinstance(items, tf.data.Dataset):
        return items
    listed = list(items)
    sentences = [item for item in listed if isinstance(item, Sentence)]
    return [*to_learn(sentences), *(item for item in listed if not isinstance(item, Sentence))]


class _Target(NamedTuple):
    """One output's target for w words: `(w,)` given columns or -1, and any `(w, columns)` votes."""

    given: np.ndarray
    votes: np.ndarray | None

    def best(self) -> np.ndarray:
        """Gives each word's given column, or else the one with the most votes, or else -1."""
        if self.votes is None:
            return self.given
        voted = np.where(self.votes.any(1), self.votes.argmax(1), -1)
        return np.where(self.given < 0, voted, self.given)


class _Encoded(NamedTuple):
    words: list[str]
    best_tags: list[str]
    targets: dict[str, _Target]
    real_words: Sequence[str]


class Batcher:
    """Makes batches of examples held in memory. Its length is the number of batches in an epoch.

    Args:
        description: the network's description, which gives its outputs and its spelling.
        tags, labels: the network's names, in place of the description's. A label such as
            `nmod:poss` that is not among them counts as `nmod`.
        max_words, max_cells: the most words and possible arcs in one batch, padding included.
        reveal_tags: the share of sentences whose tags are given as input too.
        reveal_heads: add the input `heads`, so that labels are learnt for the given arcs.
        encode: `network.encode`, which adds the input `encoded` if the network has an encoder.
    """

    def __init__(
        self,
        items: tf.data.Dataset | Iterable[Item],
        *,
        description: Description | None = None,
        tags: Sequence[str] | None = None,
        labels: Sequence[str] | None = None,
        max_words: int = 500,
        max_cells: int = 20_000,
        reveal_tags: float = 0.0,
        reveal_heads: bool = False,
        seed: int = 0,
        encode: Encode | None = None,
    ) -> None:
        self._encode = encode
        self._description = (description or Description()).with_classes(tags=tags, labels=labels)
        self._columns = {
            name: _Columns(OUTPUTS[name], inventory.classes)
            for name, inventory in self._description.inventories.items()
        }
        self._examples = list(map(self._encoded, as_examples(_without_guesses(items))))
        if not self._examples:
            raise InputError("there are no sentences to learn from")
        lengths = np.array([len(example.words) for example in self._examples])
        self._plan = functools.partial(plan_batches, lengths, max_words, max_cells)
        self._reveal_tags, self._reveal_heads, self._seed = reveal_tags, reveal_heads, seed

    def __len__(self) -> int:
        return len(self._plan())

    def words(self) -> list[str]:
        return [word for example in self._examples for word in example.words]

    def dataset(self, first_epoch: int = 0) -> tf.data.Dataset:
        """Gives a data set that yields the next epoch each time it is read, from `first_epoch`."""
        strings = tf.TensorSpec([None, None], tf.string)
        inputs = {"words": strings, "lengths": tf.TensorSpec([None], tf.int32), "tags": strings}
        if self._reveal_heads:
            inputs["heads"] = tf.TensorSpec([None, None], tf.int32)
        if self._encode:
            width = self._encode([self._examples[0].real_words]).shape[-1]
            inputs["encoded"] = tf.TensorSpec([None, None, width], tf.float16)
        widths = {"heads": None} | {name: len(own.index) for name, own in self._columns.items()}
        targets = {name: tf.TensorSpec([None, None, width]) for name, width in widths.items()}
        epochs = itertools.count(first_epoch)
        dataset = tf.data.Dataset.from_generator(
            lambda: self._epoch(next(epochs)), output_signature=(inputs, targets)
        )
        dataset = dataset.apply(tf.data.experimental.assert_cardinality(len(self))).prefetch(2)
        return without_autotuning(dataset)

    def _encoded(self, example: Example) -> _Encoded:
        sentence = example.sentence
        if not example.votes:
            check_tree(sentence, gaps=True)
        heads = np.array(sentence.heads or [UNATTACHED] * len(sentence))
        targets = {"heads": _Target(heads, example.votes.get("heads"))}
        targets |= {name: columns.target(example) for name, columns in self._columns.items()}
        names = (*self._description.tags, "")
        words = list(map(self._description.orthography.known_form, sentence.words))
        best_tags = [names[best] for best in targets["tags"].best().tolist()]
        return _Encoded(words, best_tags, targets, example.undisguised or sentence.words)

    def _epoch(self, number: int) -> Iterator[Any]:
        random = np.random.default_rng([self._seed, number])
        plan = self._plan(random.permutation(len(self._examples)))
        for k in random.permutation(len(plan)):
            revealed = random.random(len(plan[k])) < self._reveal_tags
            yield self._padded([self._examples[index] for index in plan[k]], revealed)

    def _padded(self, examples: list[_Encoded], revealed: np.ndarray) -> tuple[Any, Any]:
        words = pad_strings([example.words for example in examples])
        lengths = np.array([len(example.words) for example in examples], np.int32)
        tags = pad_strings([example.best_tags for example in examples])
        tags[~revealed] = ""
        inputs = {"words": words, "lengths": lengths, "tags": tags}
        if self._encode:
            inputs["encoded"] = self._encode([example.real_words for example in examples])
        positions = np.arange(words.shape[1])
        is_word = positions < lengths[:, None]
        widths = {"heads": len(positions) + 1} | {n: len(c.index) for n, c in self._columns.items()}
        targets = {}
        for name, width in widths.items():
            own = [example.targets[name] for example in examples]
            given = np.full(words.shape, -1, np.int32)
            given[is_word] = np.concatenate([target.given for target in own])
            targets[name] = _dense(own, given, width)
            targets[name][~is_word] = np.nan
            if name == "heads" and self._reveal_heads:
                inputs["heads"] = given
        targets["heads"][:, :, 1:].swapaxes(1, 2)[~is_word] = np.nan
        targets["heads"][:, positions, positions + 1] = np.nan
        return inputs, targets


class _Columns:
    """Where the classes of one output, and the votes on it, go in a network's target."""

    def __init__(self, output: Output, classes: Sequence[str]) -> None:
        self._output = output
        self.index = {name: column for column, name in enumerate(classes)}
        voted = np.array([output.column(self.index, name) for name in output.universal])
        self._from_votes = (voted[:, None] == np.arange(len(classes))).astype(np.float32)

    def target(self, example: Example) -> _Target:
        names = self._output.classes_of(example.sentence)
        given = [self._output.column(self.index, name) if name else -1 for name in names]
        votes = example.votes.get(self._output.name)
        return _Target(np.array(given), None if votes is None else votes @ self._from_votes)


def _dense(targets: Sequence[_Target], given: np.ndarray, width: int) -> np.ndarray:
    """Gives `(B, T, width)` targets: one-hot where `given` has a column, and else the votes."""
    dense = np.zeros((*given.shape, width), np.float32)
    for row, target in zip(dense, targets):
        if target.votes is not None:
            row[: len(target.votes), : target.votes.shape[1]] = target.votes
    rows, positions = np.nonzero(given >= 0)
    dense[rows, positions] = 0
    dense[rows, positions, given[rows, positions]] = 1
    return dense
