"""What a treebank says of its frequent words and of its punctuation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, Self

import regex

from ..sentence import Sentence
from ..spelling import lower, normalise
from .chunks import QUOTE, WORD
from .classifier import fitting

_MAX_BYTES = 45_000
_MIN_COUNT = 3
_WORDS_PER_STRAY = 8000
_PUNCTUATION = regex.compile(f"[^{WORD}]")


class Vocabulary:
    """Without a treebank it is empty.

    Attributes:
        kinds: each word's usual tag, with `^` if it has a capital inside sentences.
        punctuation: the marks that the treebank has.
        bare_edges: has `<` if no word begins with an apostrophe, and `>` if none ends with one.
    """

    def __init__(self, kinds: dict[str, str], punctuation: str, bare_edges: str) -> None:
        self.kinds = kinds
        self.punctuation = punctuation
        self.bare_edges = bare_edges

    @classmethod
    def train(cls, treebank: Sequence[Sentence]) -> Self:
        uses: Counter[tuple[str, str]] = Counter()
        first_words = Counter(normalise(sentence.words[0]) for sentence in treebank)
        for sentence in treebank:
            uses.update(zip(sentence.words, sentence.tags or ["_"] * len(sentence)))
        tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
        capitals: Counter[str] = Counter()
        marks: Counter[str] = Counter()
        for (spelling, tag), count in uses.items():
            word = normalise(spelling)
            tags[lower(word)][tag] += count
            inside = count - first_words.pop(word, 0)
            capitals[lower(word)] += inside if word[:1].isupper() else -inside
            for mark in _PUNCTUATION.findall(word):
                marks[mark] += count
        words = [w for w in tags if tags[w].total() >= _MIN_COUNT and w.split() == [w]]
        words.sort(key=lambda word: (-tags[word].total(), word))
        kinds = {
            word: tags[word].most_common(1)[0][0] + "^" * (capitals[word] > 0)
            for word in words[: fitting(words, _MAX_BYTES)]
        }
        known = {mark for mark, count in marks.items() if count >= _MIN_COUNT}
        if "'" in known:
            known.add(QUOTE)
        bare_edges = ""
        for edge, sign in ((0, "<"), (-1, ">")):
            seen = sum(tags[w].total() for w in tags if w[edge] == "'" and w.strip("'").isalpha())
            bare_edges += sign * (uses.total() > _WORDS_PER_STRAY * (seen + 1))
        return cls(kinds, "".join(sorted(known)), bare_edges)

    def knows(self, text: str) -> bool:
        """Whether the treebank had all the punctuation in the text. If not, the rules decide."""
        return all(mark in self.punctuation for mark in _PUNCTUATION.findall(text))

    def get_config(self) -> dict[str, Any]:
        words = defaultdict(list)
        for word, kind in sorted(self.kinds.items()):
            words[kind].append(word)
        kinds = {kind: " ".join(words[kind]) for kind in sorted(words)}
        return {"kinds": kinds, "punctuation": self.punctuation, "bare_edges": self.bare_edges}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        kinds = {
            word: kind for kind, words in config.get("kinds", {}).items() for word in words.split()
        }
        return cls(kinds, config.get("punctuation", ""), config.get("bare_edges", ""))
