"""The tagger and the labeller (stage 2), which both run the Markov model of `chain`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..support.jit import kernel
from . import chain, templates
from .hashing import ABSENT, Templates, hash_text
from .mira import Learner, agreeing_in_gaps
from .templates import ATTRIBUTES, CLASSES
from .tokens import LinearInventory, Tokens

RIVALS = 3


class Items(NamedTuple):
    """The words of a sentence that get an output, in the order of their sequences."""

    atoms: np.ndarray
    opens: np.ndarray
    tokens: np.ndarray


class SequenceModel:
    """Chooses one of `outputs` for each item, with weights that the caller keeps."""

    def __init__(self, name: str, features: Sequence[str], outputs: int) -> None:
        self._templates = Templates(name, features)
        self._outputs = outputs

    def table_size(self, bits: int) -> int:
        return chain.table_size(bits, self._outputs)

    def scores(self, weights: np.ndarray, items: Items) -> np.ndarray:
        """Scores the outputs, `(items, outputs)`. The rows' best outputs form the best paths."""
        hashes = self._templates.hash(items.atoms)
        return chain.scores_along_best_path(weights, hashes, items.opens, self._outputs)

    def learn(self, learner: Learner, items: Items, answers: np.ndarray) -> None:
        """Takes one training step. `answers` has each token's right output, or `UNKNOWN`."""
        problem = self._templates.hash(items.atoms), items.opens, self._outputs
        gold = answers[items.tokens]
        rivals = chain.k_best_paths(learner.weights, *problem, gold, RIVALS)
        gold, rivals = agreeing_in_gaps(gold, rivals)
        learner.learn(*chain.differences(len(learner.weights), *problem, gold, rivals))

    def _items(
        self, tokens: Tokens, columns: dict[str, np.ndarray], order: np.ndarray, group: np.ndarray
    ) -> list[Items]:
        atoms = self._templates.read(columns)[order]
        opens = np.diff(group[order], prepend=-1) != 0
        cuts = np.searchsorted(tokens.root[order], tokens.starts).tolist()
        return [Items(atoms[a:b], opens[a:b], order[a:b]) for a, b in zip(cuts, cuts[1:])]


class Tagger(SequenceModel):
    """Chooses the tags. Each sentence is one sequence."""

    def __init__(self, inventory: LinearInventory) -> None:
        super().__init__("tag", ["bias", *templates.TAGGER], len(inventory.tags))

    def read(self, tokens: Tokens) -> list[Items]:
        """Gives one input for each sentence of the tokens."""
        return self._items(tokens, tokens.columns, tokens.index[tokens.is_word], tokens.root)


class Labeller(SequenceModel):
    """Chooses the labels. The dependents of each word, from left to right, are one sequence."""

    def __init__(self, inventory: LinearInventory, with_morphology: bool) -> None:
        self._feats = with_morphology and bool(inventory.attributes)
        features = [
            "side",
            *templates.LABELLER,
            *(with_morphology and inventory.has_lemmas) * templates.LEMMA_LABELLER,
            *self._feats * templates.MORPHOLOGY_LABELLER,
        ]
        super().__init__("label", features, len(inventory.labels))

    def read(self, tokens: Tokens, heads: np.ndarray) -> list[Items]:
        """Gives one input for each sentence. `heads` has each token's head, as in CoNLL-U."""
        head = tokens.root + heads
        order = np.flatnonzero(heads)
        order = order[np.argsort(head[order], kind="stable")]
        described = _describe(head, tokens.root, tokens.columns["class"])
        columns = tokens.columns | dict(zip(_TREE_COLUMNS, described)) | {"head": head}
        for index in range(1, CLASSES):
            columns[f"between{index}"] = columns["between_tags"] >> index & 1
            columns[f"child{index}"] = columns["child_tags"] >> index & 1
        for index in range(ATTRIBUTES if self._feats else 0):
            value = columns[f"attribute{index}"]
            shared = (value == value[head[head]]) & (value != hash_text("_"))
            columns[f"shared{index}"] = np.where(shared, value, ABSENT)
        return self._items(tokens, columns, order, head)


# fmt: off
_TREE_COLUMNS = (
    "left", "right", "first_child", "last_child", "side", "distance", "children",
    "child_tags", "between_tags", "outsider", "twins",
)
# fmt: on


@kernel
def _describe(head: np.ndarray, root: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Computes the `_TREE_COLUMNS` of each token, as `columns × tokens`.

    A link with no target points to the root. All other values start at 1.
    """
    columns = np.ones((11, len(head)), np.int64)
    for link in range(4):
        columns[link] = root
    left, right, first_child, last_child = columns[0], columns[1], columns[2], columns[3]
    side, distance, children, child_tags = columns[4], columns[5], columns[6], columns[7]
    between_tags, outsider, twins = columns[8], columns[9], columns[10]
    for word in range(len(head)):
        parent = head[word]
        if parent == root[word]:
            continue
        if last_child[parent] == root[word]:
            first_child[parent] = word
        else:
            left[word], right[last_child[parent]] = last_child[parent], word
        last_child[parent] = word
        side[word] = 2 + (word < parent)
        distance[word] = 2 * min(abs(word - parent), 5) + side[word]
        children[parent] = min(children[parent] + 1, 6)
        child_tags[parent] |= 1 << classes[word]
        for other in range(min(word, parent) + 1, max(word, parent)):
            between_tags[word] |= 1 << classes[other]
            if head[other] != parent:
                outsider[word] = 2
        sibling = left[word]
        # The bit 2 marks a sibling with the same tag on the left, and the bit 4 one on the right.
        while sibling != root[word]:
            if classes[sibling] == classes[word]:
                twins[word] |= 2
                twins[sibling] |= 4
            sibling = left[sibling]
    return columns
