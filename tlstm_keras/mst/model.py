"""The parts of a linear parser, and running them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..corpus import Sentence
from ..parsing import Analysis
from .attacher import Attacher
from .sequences import Labeller, Tagger
from .tokens import Inventory, Tokens, is_filled

VIEWS = ("bare", "tagged")
"""Both stages are trained twice: on predicted tags alone, and on all of the treebank's columns."""


class Settings(NamedTuple):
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

    def __init__(self, inventory: Inventory, settings: Settings) -> None:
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

    def tag(self, tokens: Tokens) -> list[Sequence[str]]:
        names, weights = self.inventory.tags, self.weights["tags"]
        return [
            tuple([names[tag] for tag in self.tagger.predict(weights, items).tolist()])
            for items in self.tagger.read(tokens)
        ]

    def analyse(
        self, sentences: Sequence[Sentence], view: str, keep_tags: bool, decoder: str
    ) -> Iterator[Analysis]:
        tokens = Tokens(sentences, self.inventory)
        tags = [sentence.tags or () for sentence in sentences] if keep_tags else self.tag(tokens)
        tokens.set_tags(tags)
        if view == "tagged":
            tokens.set_morphology()
        attacher, weights = self.attachers[view], self.weights[f"{view}/arcs"]
        parses = [attacher.attach(weights, arcs, decoder) for arcs in attacher.read(tokens)]

        heads = tokens.per_token(parse.heads.tolist() for parse in parses)
        if self.settings.joint_labels:
            labels = tokens.per_token(parse.labels.tolist() for parse in parses)
        else:
            labeller, weights = self.labellers[view], self.weights[f"{view}/labels"]
            labels = np.zeros_like(heads)
            for items in labeller.read(tokens, heads):
                labels[items.tokens] = labeller.predict(weights, items)
        names = np.array([*self.inventory.labels, "root"], object)[np.where(heads, labels, -1)]

        for sentence, its_tags, parse, span in zip(sentences, tags, parses, tokens.spans()):
            tree = tuple(parse.heads.tolist())
            parsed = replace(sentence, tags=its_tags, heads=tree, labels=tuple(names[span][1:]))
            yield Analysis(parsed, parse.scores / np.float32(self.temperatures[view]))
