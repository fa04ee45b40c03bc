"""The parts of a linear parser, with their weights, and the methods that run them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..corpus import Sentence
from .attacher import ArcInput, Attacher, Attachment
from .sequences import Labeller, Tagger
from .tokens import LinearInventory, Tokens, is_filled

VIEWS = ("bare", "tagged")
"""A view is the input that the two stages read, and they are trained once for each.

"bare" has the words and predicted tags. "tagged" has the treebank's tags, lemmas and features.
"""


class LinearSettings(NamedTuple):
    """A linear parser's options. Stage 1 has hashes of `bits` bits, and the others one less."""

    order: int
    decoder: str
    joint_labels: bool
    bits: int


class Model:
    """The feature templates for a treebank, and their weights once trained or loaded.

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
        """Picks the view for a sentence with given tags: "bare" if it lacks a needed column."""
        lacks_lemmas = self.inventory.has_lemmas and not is_filled(sentence.lemmas)
        lacks_feats = self.inventory.attributes and not is_filled(sentence.feats)
        return "bare" if lacks_lemmas or lacks_feats else "tagged"

    def tag_scores(self, tokens: Tokens) -> list[np.ndarray]:
        """Gives each sentence's tag scores, `w × tags`."""
        weights = self.weights["tags"]
        return [self.tagger.scores(weights, items) for items in self.tagger.read(tokens)]

    def best_tags(self, scores: np.ndarray) -> list[str]:
        """Gives the name of each word's best tag, from a sentence's `w × tags` scores."""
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
