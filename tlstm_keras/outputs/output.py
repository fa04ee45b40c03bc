"""The base class of the entries in the table of outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from ..corpus import Sentence


@dataclass(frozen=True, eq=False)
class Inventory:
    """What one model has learnt of one output, apart from its weights.

    Attributes:
        classes: the names of the classifier's columns. Further training only adds to the end.
        taught: whether training has given it any values. If not, its column is left empty.
        memory: JSON values of the output's own, with which it turns classes into values.
    """

    classes: tuple[str, ...] = ()
    taught: bool = True
    memory: Mapping[str, Any] = field(default_factory=dict)


class Choices(NamedTuple):
    """The k best classes of each of n words, best first: `(n, k)` indices and log-probabilities."""

    classes: np.ndarray
    scores: np.ndarray


class Output:
    """A classifier over the words of a sentence, and the CoNLL-U column that it fills.

    Attributes:
        name: the field of `Sentence`, and the key in targets, losses and a network's outputs.
        reads: what the classifier sees. `"tagger"` is the encoder's first layer, `"arc"` a word
            and its head, and `"word"` all that the encoder has made of a word.
        universal: the classes that every model has, which are also the columns of any votes.
        choices: how many of the best classes `values` needs.
        served_as: the name of the best class's tensor in the reply of an export.
        loss_weight: beside a weight of 1 for the heads.
    """

    name: str
    served_as: str
    reads: Literal["tagger", "arc", "word"] = "word"
    universal: tuple[str, ...] = ()
    choices = 1
    loss_weight = 1.0

    def classes_of(self, sentence: Sentence) -> Sequence[str | None]:
        """Gives the class to learn for each word of a sentence, or None where it has a gap."""
        column = getattr(sentence, self.name) or ["_"] * len(sentence)
        return [None if value == "_" else value for value in column]

    def learn(self, sentences: Sequence[Sentence], known: Inventory) -> Inventory:
        """Gives the inventory `known` with the sentences' new classes added."""
        found = {name for sentence in sentences for name in self.classes_of(sentence) if name}
        return extended(known, sorted(found))

    def column(self, index: Mapping[str, int], name: str) -> int:
        """Gives the classifier's column for a class, or -1 if it has none."""
        return index.get(name, -1)

    def parts(self, name: str) -> Sequence[str]:
        """Splits a class into parts, such as single features, whose weights classes share."""
        return ()

    def remembered(
        self, words: Sequence[str], tags: Sequence[str], inventory: Inventory
    ) -> list[str | None] | None:
        """Gives each word's value if it needs no classifier, or `None` if all words need it."""
        return None

    def values(
        self, words: Sequence[str], tags: Sequence[str], choices: Choices, inventory: Inventory
    ) -> list[str]:
        """Gives the column's value for each of some words, which may be of several sentences."""
        return [inventory.classes[best] for best in choices.classes[:, 0].tolist()]


def extended(
    known: Inventory, found: Sequence[str], memory: Mapping[str, Any] | None = None
) -> Inventory:
    """Gives an inventory with more classes at its end, and with another memory if one is given."""
    classes = tuple(dict.fromkeys([*known.classes, *found]))
    return Inventory(classes, known.taught or bool(found), memory or known.memory)
