"""From trees or projected votes to the batches that `model.fit` takes."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from ..corpus import LABELS, TAGS, InputError, Sentence, check_tree, normalise
from ..parsing.batch_plan import plan_batches
from ..parsing.batched import pad_strings

Item = Sentence | Mapping[str, Any]
"""A tree, or an example of the projected treebank."""


class _Example(NamedTuple):
    """`heads` is `(w, w+1)`; `tags` and `labels` have a row of votes for each word."""

    words: list[str]
    best_tags: list[str]
    heads: np.ndarray
    tags: np.ndarray
    labels: np.ndarray


def batches(
    examples: tf.data.Dataset | Iterable[Item],
    *,
    tags: Sequence[str] = TAGS,
    labels: Sequence[str] = LABELS,
    max_words: int = 500,
    max_cells: int = 20_000,
    reveal_tags: float = 0.0,
    seed: int | None = 0,
    first_epoch: int = 0,
) -> tf.data.Dataset:
    """Batches sentences of like length, in a new order each time that they are read.

    An element is `(inputs, targets)`. The inputs are `words` and `tags`, `(B, T)` strings, and
    `lengths`. The targets are `heads`, `(B, T, T+1)`, `tags`, `(B, T, len(tags))`, and `labels`,
    `(B, T, len(labels))`. They are NaN at padding and where a word would be its own head, which is
    how our losses and metrics know to leave those out.

    Args:
        examples: `Sentence`s with trees, or what `tfds.load` gives for a projected treebank.
        tags, labels: the model's names. A label such as `nmod:poss` that is not among them
            counts as `nmod`.
        max_words, max_cells: the budgets of one batch, padding included.
        reveal_tags: the share of sentences whose tags are given as input too.
        seed: None keeps one order, from long to short.
        first_epoch: the epoch whose order comes first, for resuming.
    """
    items = examples.as_numpy_iterator() if isinstance(examples, tf.data.Dataset) else examples
    tag_index, label_index = ({name: k for k, name in enumerate(n)} for n in (tags, labels))
    stored = [_example(item, tags, tag_index, label_index) for item in items]
    if not stored:
        raise InputError("there are no sentences to learn from")
    lengths = np.array([len(example.words) for example in stored])
    fixed_plan = plan_batches(lengths, max_words, max_cells)
    epochs = itertools.count(first_epoch)

    def epoch() -> Iterator[Any]:
        random = np.random.default_rng([seed or 0, next(epochs)])
        plan = fixed_plan
        if seed is not None:
            plan = plan_batches(lengths, max_words, max_cells, random.permutation(len(stored)))
            plan = [plan[k] for k in random.permutation(len(plan))]
        for indices in plan:
            yield _pad([stored[k] for k in indices], random.random(len(indices)) < reveal_tags)

    strings = tf.TensorSpec([None, None], tf.string)
    widths = {"heads": None, "tags": len(tags), "labels": len(labels)}
    signature = (
        {"words": strings, "lengths": tf.TensorSpec([None], tf.int32), "tags": strings},
        {name: tf.TensorSpec([None, None, width]) for name, width in widths.items()},
    )
    dataset = tf.data.Dataset.from_generator(epoch, output_signature=signature)
    return dataset.apply(tf.data.experimental.assert_cardinality(len(fixed_plan))).prefetch(2)


def _example(
    item: Item, tags: Sequence[str], tag_index: dict[str, int], label_index: dict[str, int]
) -> _Example:
    if isinstance(item, Sentence):
        check_tree(item)
        words, blank = item.words, ["_"] * len(item)
        heads = np.array(item.heads)[:, None] == np.arange(len(item) + 1)
        tag_votes = _one_hot(item.tags or blank, tag_index)
        label_votes = _one_hot(item.labels or blank, label_index)
    else:
        words, heads = [token.decode() for token in item["tokens"]], item["scores"]
        tag_votes = item["tag_votes"] @ _one_hot(TAGS, tag_index)
        label_votes = item["label_votes"] @ _one_hot(LABELS, label_index)
    best = [tags[k] if voted else "" for k, voted in zip(tag_votes.argmax(1), tag_votes.any(1))]
    return _Example(list(map(normalise, words)), best, heads, tag_votes, label_votes)


def _one_hot(names: Sequence[str], index: dict[str, int]) -> np.ndarray:
    """`(len(names), len(index))`, with an empty row for a name that has no column."""
    columns = [index.get(name, index.get(name.partition(":")[0], -1)) for name in names]
    return np.array(columns)[:, None] == np.arange(len(index))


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
