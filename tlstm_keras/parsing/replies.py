"""Turning a network's reply to a batch into sentences with all their columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ..corpus import Sentence
from ..description import Description
from ..outputs import WORD_OUTPUTS, Choices, Inventory, Output
from .parser import Analysis
from .scores import Evidence, Scores
from .stages import ChosenTree, choose_trees
from .ud import fit_columns

Arrays = Mapping[str, np.ndarray]

LEAST_LOG_PROBABILITY = -16.0
"""The floor of tag and label scores. Most scores equal it, which keeps a JSON reply short."""


class Reply(NamedTuple):
    """What a network says of B sentences of up to T words.

    Attributes:
        arrays: as `models.replies.scoring_reply` gives them, but for `roles`.
        labels: from `(B, T)` heads to the log-probabilities of those arcs' labels.
        classify: does the work of `choices`, if the arrays lack the word outputs.
    """

    arrays: Arrays
    labels: Callable[[np.ndarray], np.ndarray]
    classify: Callable[[str, np.ndarray], Choices] | None = None

    def choices(self, name: str, places: np.ndarray) -> Choices:
        """Gives a word output's best classes for the words at some flat indices of `(B, T)`."""
        if self.classify and f"{name}_classes" not in self.arrays:
            return self.classify(name, places)
        return Choices(*(of_words(self.arrays[f"{name}_{k}"], places) for k in Choices._fields))


def of_words(array: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Takes the `(n, k)` values at some flat indices of `(B, T)` from a `(B, T, k)` array."""
    return array.reshape(-1, array.shape[-1]).take(places, 0)


def decode_reply(
    reply: Reply,
    sentences: Sequence[Sentence],
    evidence: Sequence[Evidence],
    description: Description,
    decoder: str | None = None,
) -> list[Analysis]:
    """Chooses each sentence's tree, and then fills the other columns that the model was taught."""
    scores = Scores(
        reply.arrays["scores"],
        reply.arrays["tag_scores"],
        reply.labels,
        description.taught_classes("tags"),
        description.taught_classes("labels"),
    )
    trees = choose_trees(
        scores,
        sentences,
        evidence,
        ud_rules=description.ud_rules,
        decoder=decoder,
        fills_feats=bool(description.taught_classes("feats")),
    )
    columns: list[dict[str, Any]] = [
        {"tags": tree.tags, "heads": tree.heads, "labels": tree.labels} for tree in trees
    ]
    for own, sentence, known in zip(columns, sentences, evidence):
        if known.tags is not None and known.tags is sentence.tags and "_" not in known.tags:
            del own["tags"]  # The user's own column stays the object that it was.
    names = [
        name
        for name in WORD_OUTPUTS
        if description.taught_classes(name) and any(name not in e.closed_columns for e in evidence)
    ]
    for name, values in zip(names, _word_columns(names, reply, sentences, trees, description)):
        for own, sentence, known, predicted in zip(columns, sentences, evidence, values):
            if name not in known.closed_columns:
                own[name] = _in_gaps(getattr(sentence, name), predicted)
    analyses = []
    for sentence, own, tree in zip(sentences, columns, trees):
        parsed = replace(sentence, **own)
        if description.ud_rules:
            # Only a column that is wholly predicted may be changed to fit the tree.
            ours = {
                name: name in own and not getattr(sentence, name) for name in ("lemmas", "feats")
            }
            parsed = fit_columns(parsed, **ours) if any(ours.values()) else parsed
        analyses.append(Analysis(parsed, tree.scores))
    return analyses


class _Words(NamedTuple):
    """The words of a batch in one list, with their tags and their flat indices in `(B, T)`."""

    forms: list[str]
    tags: list[str]
    places: np.ndarray

    def only(self, rows: list[int]) -> "_Words":
        forms, tags = [self.forms[row] for row in rows], [self.tags[row] for row in rows]
        return _Words(forms, tags, self.places[rows])


def _word_columns(
    names: Sequence[str],
    reply: Reply,
    sentences: Sequence[Sentence],
    trees: Sequence[ChosenTree],
    description: Description,
) -> Iterator[list[list[str]]]:
    """Gives, for each of some word outputs, its values for each sentence."""
    lengths = np.array([len(tree.heads) for tree in trees])
    words = _Words(
        list(chain.from_iterable(sentence.words for sentence in sentences)),
        list(chain.from_iterable(tree.tags or "_" * len(tree.heads) for tree in trees)),
        np.flatnonzero(np.arange(reply.arrays["scores"].shape[1]) < lengths[:, None]),
    )
    ends = lengths.cumsum().tolist()
    for name in names:
        values = _predicted(WORD_OUTPUTS[name], reply, words, description.inventories[name])
        yield [values[start:end] for start, end in zip([0, *ends], ends)]


def _predicted(output: Output, reply: Reply, words: _Words, inventory: Inventory) -> list[str]:
    """Gives an output's value for each word. The network is asked only where that is needed."""

    def classified(some: _Words) -> list[str]:
        choices = reply.choices(output.name, some.places)
        return output.values(some.forms, some.tags, choices, inventory)

    values: list[Any] | None = output.remembered(words.forms, words.tags, inventory)
    if values is None:
        return classified(words)
    if rows := [row for row, value in enumerate(values) if value is None]:
        for row, value in zip(rows, classified(words.only(rows))):
            values[row] = value
    return values


def _in_gaps(given: Sequence[str] | None, predicted: list[str]) -> tuple[str, ...] | None:
    """Fills the gaps in a given column with predictions. Gives `None` if all values are `_`."""
    if given is not None:
        predicted = [ours if theirs == "_" else theirs for theirs, ours in zip(given, predicted)]
    return None if predicted.count("_") == len(predicted) else tuple(predicted)
