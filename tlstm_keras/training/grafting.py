"""New trees from a few old ones, by replacing a phrase with one from another tree.

The two phrases have the same label and tag, and stand on the same side of their heads. The result
seldom makes sense, but its syntax is right, so a parser cannot learn the few sentences by heart.
This follows Dehouck & Gómez-Rodríguez (2020), "Data Augmentation via Subtree Swapping".
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..corpus import MAX_WORDS, Sentence
from ..corpus.conllu_format import has_every_head
from ..outputs import OUTPUTS

_PHRASE_TAGS = {"ADJ", "ADV", "NOUN", "NUM", "PRON", "PROPN", "VERB"}


class _Phrase(NamedTuple):
    """The words `start` to `stop - 1` of a tree, which are `word` and all that depends on it."""

    tree: Sentence
    word: int
    start: int
    stop: int


def grafted(trees: Sequence[Sentence], copies: int, share: float, seed: int) -> list[Sentence]:
    """Gives so many copies of the trees, of which about this share has had two phrases replaced.

    A tree with gaps neither gives nor gets a phrase. No tree may have a cycle.
    """
    generator, stock = random.Random(seed), defaultdict(list)
    for tree in trees:
        for kind, phrase in _phrases(tree):
            stock[kind].append(phrase)

    def with_graft(tree: Sentence) -> Sentence:
        if not (phrases := _phrases(tree)):
            return tree
        kind, old = generator.choice(phrases)
        new = _replaced(old, generator.choice(stock[kind] or [old]))
        return new if len(new) <= MAX_WORDS else tree

    return [
        with_graft(with_graft(tree)) if generator.random() < share else tree
        for tree in list(trees) * copies
    ]


def _phrases(tree: Sentence) -> list[tuple[tuple[str, str, bool], _Phrase]]:
    """Gives each unbroken phrase below the root, after its label, its tag and its side."""
    if not (tree.heads and tree.tags and tree.labels and has_every_head(tree)):
        return []
    below = [[word] for word in range(len(tree))]
    for word, head in enumerate(tree.heads):
        while head:
            below[head - 1].append(word)
            head = tree.heads[head - 1]
    columns = zip(below, tree.heads, tree.tags, tree.labels)
    return [
        ((label, tag, head > word), _Phrase(tree, word, min(own), max(own) + 1))
        for word, (own, head, tag, label) in enumerate(columns)
        if head and tag in _PHRASE_TAGS and label != "_" and max(own) - min(own) < len(own)
    ]


def _replaced(old: _Phrase, new: _Phrase) -> Sentence:
    """Gives the tree of `old` with `new` in its place."""
    assert old.tree.heads and new.tree.heads
    growth = (new.stop - new.start) - (old.stop - old.start)
    outer = [head + growth * (head > old.stop) for head in old.tree.heads]
    inner = [head - new.start + old.start for head in new.tree.heads]
    inner[new.word] = outer[old.word]

    def spliced(ours: Sequence[Any] | None, theirs: Sequence[Any] | None) -> Any:
        if ours is None or theirs is None:
            return None
        return (*ours[: old.start], *theirs[new.start : new.stop], *ours[old.stop :])

    names = ("words", *OUTPUTS)
    columns = {name: spliced(getattr(old.tree, name), getattr(new.tree, name)) for name in names}
    return Sentence(heads=spliced(outer, inner), **columns)
