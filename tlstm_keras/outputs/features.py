"""Morphological features. A class is a word's whole FEATS value, such as `Case=Nom|Number=Sing`."""

import functools
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ..corpus import Sentence
from .output import Choices, Inventory, Output, extended

# A classifier's time grows with its classes. The commonest 1,500 leave out only rare bundles of
# languages such as Czech and Finnish.
_MOST_CLASSES = 1500


class MorphologicalFeatures(Output):
    """The FEATS column. The memory lists the classes that each tag has been seen with."""

    name = served_as = "feats"
    choices = 4

    def classes_of(self, sentence: Sentence) -> Sequence[str | None]:
        """Gives each word's FEATS as its class. `_` is a class too, unless all words have it.

        Interlinear sentences give no classes, since glosses show only some of a word's features.
        """
        if sentence.feats is None or sentence.interlinear:
            return [None] * len(sentence)
        return list(map(_in_order, sentence.feats))

    def learn(self, sentences: Sequence[Sentence], known: Inventory) -> Inventory:
        uses = Counter(
            (tag, name)
            for sentence in sentences
            for tag, name in zip(sentence.tags or "_" * len(sentence), self.classes_of(sentence))
            if name
        )
        counts: Counter[str] = Counter()
        for (_, name), count in uses.items():
            counts[name] += count
        if not counts.keys() - {"_"}:
            return known
        grown = extended(known, [name for name, _ in counts.most_common(_MOST_CLASSES)])
        index = {name: column for column, name in enumerate(grown.classes)}
        by_tag = defaultdict(set, {tag: set(columns) for tag, columns in known.memory.items()})
        for tag, name in uses:
            if name in index:
                by_tag[tag].add(index[name])
        return extended(grown, (), {tag: sorted(columns) for tag, columns in by_tag.items()})

    def parts(self, name: str) -> Sequence[str]:
        return name.split("|")

    def values(
        self, words: Sequence[str], tags: Sequence[str], choices: Choices, inventory: Inventory
    ) -> list[str]:
        """Picks each word's best class among those that have been seen with its final tag."""
        rows, fits = _classes_by_tag(inventory)
        tag_rows = np.array([rows.get(tag, -1) for tag in tags])
        first_fit = fits[tag_rows[:, None], choices.classes].argmax(1)
        best = choices.classes[np.arange(len(words)), first_fit]
        return [inventory.classes[column] for column in best.tolist()]


@functools.lru_cache(maxsize=1 << 14)
def _in_order(feats: str) -> str:
    return "|".join(sorted(feats.split("|"), key=str.lower))


@functools.lru_cache(maxsize=8)
def _classes_by_tag(inventory: Inventory) -> tuple[dict[str, int], np.ndarray]:
    """Gives each tag's row, and a `(tags + 1, classes)` mask with a last row for unknown tags."""
    fits = np.zeros((len(inventory.memory) + 1, len(inventory.classes)), bool)
    for row, columns in zip(fits, inventory.memory.values()):
        row[columns] = True
    return {tag: row for row, tag in enumerate(inventory.memory)}, fits
