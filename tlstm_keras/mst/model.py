"""The parts of a linear parser, and running them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..corpus import Sentence
from .attacher import ArcInput, Attacher, Attachment
from .sequences import Labeller, Tagger
from .tokens import LinearInventory, Tokens, is_filled

VIEWS = ("bare", "tagged")
"""Both stages are trained twice: on predicted tags alone, and on all of the treebank's columns."""


class LinearSettings(NamedTuple):
    """`bits` is the length of the hashes of stage 1. The other tables are half as long."""

    order: int
    decoder: str
    joint_labels: bool
    bits: int


class Model:
    """The features for a treebank, and once they are trained or loaded, their weights.

    Attributes:
        sizes: the length of each table of `weights`: `tags`, `VIEW/arcs` and `VIEW/labels`.
        temperatures: for each view, what scores are divided by to become log-potentials.
    """

    def __init__(self, inventory: LinearInventory, settings: LinearSettings) -> None:
        self.inventory, self.settings = inventory, settings
        self.tagger = Tagger(inventory)
        self.attachers: dict[str, Attacher] = {}
        self.labellers: dict[str, Labeller] = {}
        self.sizes = {"tags": self.tagger.table_size(settings.bits - 1)}
        for view in VIEWS:
            tagged = view == "tagged"
            self.attachers[view] = Attacher(
                inventory, settings.order, settings.joint_labels, tagged
            )
            self.sizes[f"{view}/arcs"] = self.attachers[view].table_size(settings.bits)
            if not settings.joint_labels:
                self.labellers[view] = Labeller(inventory, tagged)
                self.sizes[f"{view}/labels"] = self.labellers[view].table_size(settings.bits - 1)
        self.weights: dict[str, np.ndarray] = {}
        self.temperatures = dict.fromkeys(VIEWS, 1.0)

    def view_of(self, sentence: Sentence) -> str:
        """The view for a sentence whose tags are kept: it must have every column that one reads."""
        lacks_lemmas = self.inventory.has_lemmas and not is_filled(sentence.lemmas)
        lacks_feats = self.inventory.attributes and not is_filled(sentence.feats)
        return "bare" if lacks_lemmas or lacks_feats else "tagged"

    def tag_scores(self, tokens: Tokens) -> list[np.ndarray]:
        """For each sentence, `w × tags`."""
        weights = self.weights["tags"]
        return [self.tagger.scores(weights, items) for items in self.tagger.read(tokens)]

    def best_tags(self, scores: np.ndarray) -> list[str]:
        """The names for a sentence's `w × tags` scores."""
        return [self.inventory.tags[tag] for tag in scores.argmax(1).tolist()]

    def read(self, tokens: Tokens, tags: Iterable[Sequence[str]], view: str) -> list[ArcInput]:
        """Adds the columns that a view sees to the tokens, and returns stage 1's inputs."""
        tokens.set_tags(tags)
        if view == "tagged":
            tokens.set_morphology()
        return self.attachers[view].read(tokens)

    def attach(self, inputs: Iterable[ArcInput], view: str, decoder: str) -> list[Attachment]:
        attacher, weights = self.attachers[view], self.weights[f"{view}/arcs"]
        return [attacher.attach(weights, sentence, decoder) for sentence in inputs]
