"""What a treebank says of its frequent words and of its punctuation."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import regex

from ..sentence import Sentence
from ..spelling import lower, normalise
from .chunks import QUOTE, STOP, WORD, Chunk
from .classifier import count_within_bytes

_MAX_BYTES = 45_000
_MIN_COUNT = 3
# In a treebank of up to this many words, a single occurrence is trusted: it is more likely a
# deliberate correction than a typo.
_FEW_WORDS = 2000
# Typing errors leave about one apostrophe on the edge of a word in this many words.
_WORDS_PER_STRAY = 8000
_PUNCTUATION = regex.compile(f"[^{WORD}]")


@dataclass(frozen=True)
class TreebankLexicon:
    """The frequent words and the marks of a treebank. Without a treebank it is empty.

    Attributes:
        kinds: each word's usual tag, with `^` if it has a capital inside sentences.
        punctuation: the marks that the treebank has.
        bare_edges: has `<` if no word begins with an apostrophe, and `>` if none ends with one.
        abbreviations: words that keep their dot, from too few trees for weights to learn them.
        unspaced: the letters that it writes without spaces, as a key of `UNSPACED_LETTERS`.
    """

    kinds: dict[str, str]
    punctuation: str
    bare_edges: str
    abbreviations: frozenset[str]
    unspaced: str | None

    def updated(self, treebank: Sequence[Sentence], folded_text: str, unspaced: str | None) -> Self:
        """Adds what a treebank shows. `folded_text` is its text as the splitters see it."""
        uses: Counter[tuple[str, str]] = Counter()
        first_words = Counter(normalise(sentence.words[0]) for sentence in treebank)
        for sentence in treebank:
            uses.update(zip(sentence.words, sentence.tags or ["_"] * len(sentence)))
        tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
        capitals: Counter[str] = Counter()
        marks = Counter({STOP: folded_text.count(STOP)})
        for (spelling, tag), count in uses.items():
            word = normalise(spelling)
            tags[lower(word)][tag] += count
            inside = count - first_words.pop(word, 0)
            capitals[lower(word)] += inside if word[:1].isupper() else -inside
            for mark in _PUNCTUATION.findall(word):
                marks[mark] += count
        counts = Counter({word: word_tags.total() for word, word_tags in tags.items()})
        new_kinds = {
            word: tags[word].most_common(1)[0][0] + "^" * (capitals[word] > 0)
            for word in self._new_words(counts)
        }
        is_small = counts.total() <= _FEW_WORDS
        known = {mark for mark, count in marks.items() if count >= (1 if is_small else _MIN_COUNT)}
        if "'" in known:
            known.add(QUOTE)
        abbreviations = self.abbreviations | (self._dotted(treebank) if is_small else set())
        return type(self)(
            kinds=self.kinds | new_kinds,
            punctuation="".join(sorted({*self.punctuation, *known})),
            bare_edges=self._bare_edges(counts),
            abbreviations=abbreviations - counts.keys(),
            unspaced=unspaced,
        )

    def _new_words(self, counts: Counter[str]) -> list[str]:
        """Picks the frequent words that are not listed yet.

        Listed words keep their kinds, because the splitters' weights were learned with those.
        """
        words = [
            word
            for word, count in counts.items()
            if count >= _MIN_COUNT and word not in self.kinds and word.split() == [word]
        ]
        words.sort(key=lambda word: (-counts[word], word))
        room = min(_MAX_BYTES, 2 * _MAX_BYTES - len(json.dumps(list(self.kinds))))
        return words[: count_within_bytes(words, room)]

    def _dotted(self, treebank: Sequence[Sentence]) -> set[str]:
        """Finds the new abbreviations that keep their dot inside a sentence, without the dot."""
        words = {lower(normalise(word)) for sentence in treebank for word in sentence.words[:-1]}
        stems = {word[:-1] for word in words - self.kinds.keys() if word.endswith(".")}
        return {stem for stem in stems - self.kinds.keys() if len(stem) > 1 and _is_word(stem)}

    def _bare_edges(self, counts: Counter[str]) -> str:
        edges, strays = "", counts.total() / _WORDS_PER_STRAY
        for edge, sign in ((0, "<"), (-1, ">")):
            seen = sum(n for w, n in counts.items() if w[edge] == "'" and w.strip("'").isalpha())
            if seen + 1 < strays or (sign in self.bare_edges and seen <= strays):
                edges += sign
        return edges

    def knows(self, text: str) -> bool:
        """Tells whether the treebank had every mark in the text. If not, the rules decide."""
        return all(mark in self.punctuation for mark in _PUNCTUATION.findall(text))

    def is_abbreviation(self, chunk: Chunk) -> bool:
        return chunk.tail == "." and chunk.core in self.abbreviations

    def get_config(self) -> dict[str, Any]:
        words = defaultdict(list)
        for word, kind in sorted(self.kinds.items()):
            words[kind].append(word)
        return {
            "kinds": {kind: " ".join(words[kind]) for kind in sorted(words)},
            "punctuation": self.punctuation,
            "bare_edges": self.bare_edges,
            "abbreviations": sorted(self.abbreviations),
            "unspaced": self.unspaced,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        words_by_kind = config.get("kinds", {})
        return cls(
            kinds={word: kind for kind, words in words_by_kind.items() for word in words.split()},
            punctuation=config.get("punctuation", ""),
            bare_edges=config.get("bare_edges", ""),
            abbreviations=frozenset(config.get("abbreviations", ())),
            unspaced=config.get("unspaced"),
        )


def _is_word(text: str) -> bool:
    return not _PUNCTUATION.search(text) and not text.isdigit()
