"""Sentences as the columns of numbers that templates read."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..corpus import Sentence, normalise
from ..corpus.marks.notation import cells
from ..corpus.spelling import lower
from .hashing import hash_text
from .templates import ATTRIBUTES, CLASSES, MARKED_WORDS

# The root's word and tag. No cell of a treebank can equal it, because it has a tab.
_ROOT = "\troot"
_SPELLINGS = (
    "word",
    "cased",
    "shape",
    "stem",
    *(f"prefix{size}" for size in range(1, 5)),
    *(f"suffix{size}" for size in range(1, 6)),
)
_INSIDE_PHRASES = {"ADJ", "ADV", "DET", "NOUN", "NUM", "PROPN"}
_BETWEEN_CLAUSES = {_ROOT, "CCONJ", "CONJ", "PUNCT", "SCONJ", "VERB"}


class LinearInventory(NamedTuple):
    """The tags, labels, frequent words and attributes of a treebank, commonest first.

    `labels` are those of words that have a head. A treebank without tags has the one tag `_`, and
    one without labels has the one label `dep`.
    """

    tags: list[str]
    labels: list[str]
    marked_words: list[str]
    attributes: list[str]
    has_lemmas: bool
    root_label: str

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Self:
        def ranked(items: Iterable[str]) -> list[str]:
            return [item for item, _ in Counter(items).most_common()]

        arcs = [arc for s in sentences for arc in zip(cells(s, "heads"), cells(s, "labels"))]
        of_roots = (label for head, label in arcs if head == 0)
        labels = (label for s in sentences for label in arc_labels(s))
        bundles = (bundle for s in sentences for bundle in s.feats or () if bundle != "_")
        features = (feature for bundle in bundles for feature in bundle.split("|"))
        words = (lower(normalise(word)) for s in sentences for word in s.words)
        return cls(
            tags=ranked(tag for s in sentences for tag in s.tags or () if tag != "_") or ["_"],
            labels=ranked(label for label in labels if label != "_") or ["dep"],
            marked_words=ranked(words)[:MARKED_WORDS],
            attributes=ranked(feature.partition("=")[0] for feature in features)[:ATTRIBUTES],
            has_lemmas=any(is_filled(s.lemmas) for s in sentences),
            root_label=(ranked(label for label in of_roots if label != "_") or ["root"])[0],
        )

    @property
    def has_tags(self) -> bool:
        return self.tags != ["_"]

    @property
    def has_labels(self) -> bool:
        return self.labels != ["dep"]


def arc_labels(sentence: Sentence) -> list[str]:
    """Gives the labels to learn, with `_` for a root. Under a head, `root` counts as `dep`."""
    return [
        "_" if head == 0 else label if label != "root" else "dep" if head > 0 else "_"
        for head, label in zip(cells(sentence, "heads"), cells(sentence, "labels"))
    ]


def is_filled(column: Sequence[str] | None) -> bool:
    return column is not None and any(cell != "_" for cell in column)


class Tokens:
    """The tokens of many sentences in one sequence, with a root token before each sentence.

    Attributes:
        columns: one value per token: a hash, a small number, or for a link another token's index.
        starts: the index of each root, and the number of tokens.
    """

    def __init__(self, sentences: Sequence[Sentence], inventory: LinearInventory) -> None:
        self.sentences, self.inventory = sentences, inventory
        sizes = [len(sentence) + 1 for sentence in sentences]
        self.starts = np.cumsum([0, *sizes])
        self.root = np.repeat(self.starts[:-1], sizes)
        self.index = np.arange(len(self.root))
        self.is_word = self.root != self.index

        words, ids = self._types(sentence.words for sentence in sentences)
        spellings = np.array([_spell(word) for word in words], np.uint32)
        spellings[0] = hash_text(_ROOT)
        self.columns: dict[str, np.ndarray] = dict(zip(_SPELLINGS, spellings.T[:, ids]))
        marked = {hash_text(word): rank for rank, word in enumerate(inventory.marked_words)}
        self.columns["mark"] = np.array([marked.get(x, -1) for x in spellings[:, 0].tolist()])[ids]
        self.columns["bias"] = np.ones(len(ids), np.uint32)
        self._link_nearest("previous", "next", self.is_word)
        self.columns["previous2"] = self.columns["previous"][self.columns["previous"]]
        self.columns["next2"] = self.columns["next"][self.columns["next"]]

    def spans(self) -> Iterator[slice]:
        """Gives the slice of each sentence's tokens, its root included."""
        return itertools.starmap(slice, itertools.pairwise(self.starts.tolist()))

    def per_token(self, values: Iterable[Iterable[int]]) -> np.ndarray:
        """Joins the sentences' values into one column, with 0 at the roots."""
        column = np.zeros(len(self.root), np.int32)
        column[self.is_word] = np.fromiter(itertools.chain.from_iterable(values), np.int32)
        return column

    def set_tags(self, tags: Iterable[Sequence[str]]) -> None:
        names, ids = self._types(tags)
        classes = {_ROOT: 0} | {tag: rank for rank, tag in enumerate(self.inventory.tags, 1)}
        ranks = [min(classes.get(name, CLASSES), CLASSES - 1) for name in names]
        self.columns["tag"] = np.array([hash_text(name) for name in names], np.uint32)[ids]
        self.columns["class"] = np.array(ranks, np.int32)[ids]

        def has_tag(wanted: set[str]) -> np.ndarray:
            return np.array([name in wanted for name in names])[ids]

        self._link_nearest("opener", "closer", ~has_tag(_INSIDE_PHRASES))
        self._link_nearest("clause_start", "clause_end", has_tag(_BETWEEN_CLAUSES))
        is_verb = has_tag({"VERB"})
        verbs = np.cumsum(is_verb)
        in_all = np.repeat(verbs[self.starts[1:] - 1], np.diff(self.starts))
        self.columns["verbs_before"] = 1 + np.minimum(verbs - is_verb - verbs[self.root], 2)
        self.columns["verbs_after"] = 1 + np.minimum(in_all - verbs, 2)

    def set_morphology(self) -> None:
        """Reads the sentences' lemmas and features."""
        lemmas, ids = self._types(s.lemmas or ["_"] * len(s) for s in self.sentences)
        self.columns["lemma"] = np.array([_spell(lemma)[0] for lemma in lemmas], np.uint32)[ids]
        bundles, ids = self._types(s.feats or ["_"] * len(s) for s in self.sentences)
        self.columns["feats"] = np.array([hash_text(x) for x in bundles], np.uint32)[ids]
        parsed = [{x.partition("=")[0]: x for x in bundle.split("|")} for bundle in bundles]
        for index, name in itertools.zip_longest(range(ATTRIBUTES), self.inventory.attributes):
            values = [hash_text(bundle.get(name, "_")) for bundle in parsed]
            self.columns[f"attribute{index}"] = np.array(values, np.uint32)[ids]

    def _types(self, cells: Iterable[Sequence[str]]) -> tuple[list[str], np.ndarray]:
        """Gives the distinct values, with the root's first, and each token's index among them."""
        seen: dict[str, int] = {}
        ids = self.per_token([seen.setdefault(x, len(seen) + 1) for x in row] for row in cells)
        return [_ROOT, *seen], ids

    def _link_nearest(self, before: str, after: str, wanted: np.ndarray) -> None:
        """Links each word to the nearest wanted one on each side, or else to its root."""
        stops = wanted | ~self.is_word
        last = np.maximum.accumulate(np.where(stops, self.index, 0))
        first = np.minimum.accumulate(np.where(stops, self.index, len(stops))[::-1])[::-1]
        first = np.append(first[1:], len(stops)) % len(stops)
        self.columns[before] = np.where(self.is_word, last[self.index - 1], self.root)
        self.columns[after] = np.where(self.is_word & self.is_word[first], first, self.root)


@functools.lru_cache(maxsize=50_000)
def _spell(word: str) -> tuple[int, ...]:
    """Gives a word's hash for each of the `_SPELLINGS`."""
    plain = lower(normalise(word))
    kinds = ("a" if x.isalpha() else "0" if x.isdigit() else x for x in plain)
    shape = "".join(kind for kind, _ in itertools.groupby(kinds))[:4]
    shape += f"{word[:1].isupper():d}{word[1:2].isupper():d}"
    affixes = (*(plain[:size] for size in range(1, 5)), *(plain[-size:] for size in range(1, 6)))
    return tuple(map(hash_text, (plain, plain + shape, shape, plain[:5], *affixes)))
