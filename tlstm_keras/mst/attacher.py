"""Stage 1 of the linear parser, which finds a tree of first or second order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import trees
from ..trees.siblings import FIRST_ORDER, climb, scores_in_context
from . import arc_features, templates
from .hashing import Templates
from .mira import UNKNOWN, Learner, agreeing_in_gaps
from .templates import CLASSES
from .tokens import LinearInventory, Tokens

RIVALS = 5
# A crossing arc must gain half of what one error costs, or most of them would be errors.
LEAST_GAIN = 0.5


class ArcInput(NamedTuple):
    """The columns that stage 1 reads of a sentence's tokens."""

    atoms: np.ndarray
    classes: np.ndarray
    marks: np.ndarray


class Attachment(NamedTuple):
    """A tree and its `w × (w+1)` scores. A model with joint labels adds `w × labels` scores."""

    heads: np.ndarray
    scores: np.ndarray
    label_scores: np.ndarray | None


class Attacher:
    """Scores arcs and decodes them, with weights that the caller keeps."""

    def __init__(
        self, inventory: LinearInventory, order: int, joint_labels: bool, with_morphology: bool
    ) -> None:
        self._second_order = order == 2
        self._labels = len(inventory.labels) if joint_labels else 0
        self._margin = 2 * max(arc_features.BETWEEN_SLOTS, self._labels)
        lemmas = with_morphology and inventory.has_lemmas
        feats = with_morphology and bool(inventory.attributes)
        groups = (
            templates.ARCS + lemmas * templates.LEMMA_ARCS + feats * templates.MORPHOLOGY_ARCS,
            templates.BETWEEN,
            self._second_order * templates.SIBLINGS,
            self._second_order
            * (templates.SIBLINGS_BY_HEAD + feats * templates.MORPHOLOGY_SIBLINGS),
            self._second_order * templates.ARCS_BY_SIBLING,
            joint_labels * (templates.ARCS_BY_LABEL + feats * templates.MORPHOLOGY_LABELS),
        )
        pairs = [pair.split("|") for group in groups for pair in group]
        self._templates = Templates("arc", [half for pair in pairs for half in pair])
        self._groups = np.split(2 * np.arange(len(pairs)), np.cumsum([*map(len, groups)])[:-1])

    def table_size(self, bits: int) -> int:
        return 2**bits + self._margin

    def read(self, tokens: Tokens) -> list[ArcInput]:
        """Gives one input for each sentence of the tokens."""
        atoms = self._templates.read(tokens.columns)
        classes, marks = tokens.columns["class"], tokens.columns["mark"]
        return [ArcInput(atoms[span], classes[span], marks[span]) for span in tokens.spans()]

    def attach(self, weights: np.ndarray, sentence: ArcInput, decoder: str) -> Attachment:
        """Parses a sentence.

        In a second-order model, an arc's score is what the arc would add to the rest of the tree.
        Edmonds' decoder, which is first-order, is given those scores too.
        """
        keys = self._keys(sentence)
        scores, siblings, labels = self._score(weights, keys, sentence)
        if decoder == "eisner":
            heads = trees.eisner(scores, siblings)
        elif decoder == "edmonds" and siblings is None:
            heads = trees.edmonds(scores)
        else:
            heads = trees.approximate(scores, siblings, least_gain=LEAST_GAIN)
        if siblings is not None:
            scores = scores_in_context(scores.astype(np.float64), tuple(siblings), heads)
            if decoder == "edmonds":
                heads = trees.edmonds(scores)
        of_arcs = None if labels is None else labels[np.arange(len(heads)), heads]
        return Attachment(heads, scores.astype(np.float32, copy=False), of_arcs)

    def label_scores(
        self, weights: np.ndarray, sentence: ArcInput, heads: np.ndarray
    ) -> np.ndarray:
        """Scores the labels of any tree's arcs, `w × labels`, in a model with joint labels."""
        *_, by_label = self._keys(sentence)
        scores = arc_features.slot_scores(weights, self._mask(weights), by_label, self._labels)
        return scores[np.arange(len(heads)), heads]

    def learn(
        self,
        learner: Learner,
        sentence: ArcInput,
        gold: np.ndarray,
        decoder: str,
    ) -> None:
        """Takes one training step. `gold` is `2 × w` heads and labels, which may be `UNKNOWN`."""
        keys = self._keys(sentence)
        gold = gold * np.array([[1], [self._labels > 0]], np.int32)
        scores, siblings, labels = self._score(learner.weights, keys, sentence, gold)
        if decoder == "edmonds":
            heads = trees.k_best_edmonds(scores, RIVALS)
        else:
            heads = trees.k_best_eisner(scores, RIVALS, siblings)
            if decoder == "approximate":
                arcs, pairs = scores.astype(np.float64), tuple(siblings or FIRST_ORDER)
                heads = np.vstack([heads, climb(arcs, pairs, heads[0], 0.0, True)])
        rivals = np.zeros((len(heads), *gold.shape), np.int32)
        rivals[:, 0] = heads
        if labels is not None:
            rivals[:, 1] = labels.argmax(2)[np.arange(len(scores)), heads]
        gold, rivals = agreeing_in_gaps(gold, rivals)
        mask = self._mask(learner.weights)
        learner.learn(
            *arc_features.differences(
                mask, keys, sentence.classes, sentence.marks, self._labels, gold, rivals
            )
        )

    def _mask(self, weights: np.ndarray) -> int:
        return len(weights) - self._margin - 1

    def _keys(self, sentence: ArcInput) -> tuple[arc_features.Keys, ...]:
        hashes = self._templates.hash(sentence.atoms)
        return tuple((hashes.take(group, 1), hashes.take(group + 1, 1)) for group in self._groups)

    def _score(
        self,
        weights: np.ndarray,
        keys: Sequence[arc_features.Keys],
        sentence: ArcInput,
        gold: np.ndarray | None = None,
    ) -> tuple[np.ndarray, trees.FactoredSiblings | None, np.ndarray | None]:
        """Gives arc scores, sibling scores and, with joint labels, `w × (w+1) × labels` scores.

        With `gold`, each error's loss is added to its score, so that the best trees are those that
        most violate the margin.
        """
        arcs, passing, pairs, by_head, by_sibling, by_label = keys
        table = weights, self._mask(weights)
        scores = arc_features.pair_scores(*table, arcs)
        scores += arc_features.between_scores(*table, passing, sentence.classes, sentence.marks)
        if gold is not None:
            words = np.flatnonzero(gold[0] != UNKNOWN)
            scores[words, gold[0, words]] -= 1
        siblings = labelled = None
        if self._second_order:
            by_head_class = arc_features.slot_scores(*table, by_head, CLASSES)
            by_head_class += arc_features.pair_scores(*table, pairs)[:, :, None]
            by_sibling_class = arc_features.slot_scores(*table, by_sibling, CLASSES)
            siblings = trees.FactoredSiblings(by_head_class, by_sibling_class, sentence.classes)
        if self._labels:
            labelled = arc_features.slot_scores(*table, by_label, self._labels)
            if gold is not None:
                words = np.flatnonzero(gold[1] != UNKNOWN)
                labelled[words] += arc_features.WRONG_LABEL_LOSS
                labelled[words, :, gold[1, words]] -= arc_features.WRONG_LABEL_LOSS
            labelled[:, 0] = 0  # A root's label is fixed, so it is not scored.
            scores += labelled.max(2)
        return scores, siblings, labelled
