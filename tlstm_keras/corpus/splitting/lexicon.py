"""What a treebank says of its frequent words and of its punctuation."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, Self

import regex

from ..sentence import Sentence
from ..spelling import lower, normalise
from .chunks import QUOTE, STOP, WORD
from .classifier import count_within_bytes

_MAX_BYTES = 45_000
_MIN_COUNT = 3
# In so few words, a mark that occurs once is more likely a lesson than a slip.
_FEW_WORDS = 2000
# Typing errors leave about one apostrophe on the edge of a word in so many words.
_WORDS_PER_STRAY = 8000
_PUNCTUATION = regex.compile(f"[^{WORD}]")


class TreebankLexicon:
    """The frequent words and the marks of a treebank. Without a treebank it is empty.

    Attributes:
        kinds: each word's usual tag, with `^` if it has a capital inside sentences.
        punctuation: the marks that the treebank has.
        bare_edges: has `<` if no word begins with an apostrophe, and `>` if none ends with one.
        unspaced: the letters that it writes without spaces, as a key of `UNSPACED_LETTERS`.
    """

    def __init__(
        self, kinds: dict[str, str], punctuation: str, bare_edges: str, unspaced: str | None
    ) -> None:
        self.kinds = kinds
        self.punctuation = punctuation
        self.bare_edges = bare_edges
        self.unspaced = unspaced

    def updated(self, treebank: Sequence[Sentence], folded_text: str, unspaced: str | None) -> Self:
        """Adds what a treebank shows. `folded_text` is its text as the splitters see it."""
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
        # The splitters' weights were learned for the kinds that words already have.
        words = [word for word in words if word not in self.kinds]
        room = _MAX_BYTES if not self.kinds else 2 * _MAX_BYTES - len(json.dumps(list(self.kinds)))
        kinds = self.kinds | {
            word: tags[word].most_common(1)[0][0] + "^" * (capitals[word] > 0)
            for word in words[: count_within_bytes(words, room)]
        }
        marks[STOP] = folded_text.count(STOP)
        least = _MIN_COUNT if uses.total() > _FEW_WORDS else 1
        known = {*self.punctuation, *(mark for mark, count in marks.items() if count >= least)}
        if "'" in known:
            known.add(QUOTE)
        bare_edges = ""
        for edge, sign in ((0, "<"), (-1, ">")):
            seen = sum(tags[w].total() for w in tags if w[edge] == "'" and w.strip("'").isalpha())
            is_bare = uses.total() > _WORDS_PER_STRAY * (seen + 1)
            stays_bare = sign in self.bare_edges and seen <= uses.total() // _WORDS_PER_STRAY
            bare_edges += sign * (is_bare or stays_bare)
        return type(self)(kinds, "".join(sorted(known)), bare_edges, unspaced)

    def knows(self, text: str) -> bool:
        """Whether the treebank had all the punctuation in the text. If not, the rules decide."""
        return all(mark in self.punctuation for mark in _PUNCTUATION.findall(text))

    def get_config(self) -> dict[str, Any]:
        words = defaultdict(list)
        for word, kind in sorted(self.kinds.items()):
            words[kind].append(word)
        kinds = {kind: " ".join(words[kind]) for kind in sorted(words)}
        return {
            "kinds": kinds,
            "punctuation": self.punctuation,
            "bare_edges": self.bare_edges,
            "unspaced": self.unspaced,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        kinds = {
            word: kind for kind, words in config.get("kinds", {}).items() for word in words.split()
        }
        return cls(
            kinds,
            config.get("punctuation", ""),
            config.get("bare_edges", ""),
            config.get("unspaced"),
        )
