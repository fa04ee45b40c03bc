"""Scores of a system's analysis against a gold one."""

import os
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from ..corpus import Sentence, check_tree, read_conllu
from ..corpus.marks import is_marked
from ..support.errors import InputError
from ..support.storage import StrPath
from .alignment import NO_HEAD, ROOT, Span, Words, align
from .content_words import content_words, function_words_by_head, universal_features
from .unchecked import unchecked_gold, warn_of_marks

FileOrSentences = StrPath | Iterable[Sentence]

METRICS = {
    "tokens": "Tokens",
    "sentences": "Sentences",
    "words": "Words",
    "upos": "UPOS",
    "ufeats": "UFeats",
    "lemmas": "Lemmas",
    "uas": "UAS",
    "las": "LAS",
    "clas": "CLAS",
    "mlas": "MLAS",
    "blex": "BLEX",
    "uas_no_punctuation": "UAS, no punctuation",
    "las_no_punctuation": "LAS, no punctuation",
    "root": "Root",
    "unlabelled_exact": "Whole trees, unlabelled",
    "labelled_exact": "Whole trees, labelled",
}
TABLES = {"label": "Label", "arc-length": "Arc length", "sentence-length": "Sentence length"}

_OF_CONTENT_WORDS = ("clas", "mlas", "blex")
_ARC_LENGTHS = {"root": 0, "1": 1, "2": 2, "3-6": 6, "7+": float("inf")}
_SENTENCE_LENGTHS = {"1-10": 10, "11-20": 20, "21-30": 30, "31-40": 40, "41+": float("inf")}


@dataclass(frozen=True)
class Score:
    """How many of the gold items and of the system's items are right. Shares are in percent."""

    correct: int
    gold: int
    system: int

    @property
    def precision(self) -> float:
        return 100 * self.correct / self.system if self.system else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 200 * self.correct / (self.gold + self.system) if self.correct else 0.0


def evaluate(gold: FileOrSentences, system: FileOrSentences) -> "Evaluation":
    """Scores a system's sentences, or its CoNLL-U file, as the CoNLL 2018 shared task does.

    The two may split the text differently. Labels count without their subtypes. Gold trees
    that are marked as a parser's guesses and are not checked are left out, with a warning.
    """
    gold_words, system_words = load_words(gold, "gold"), load_words(system, "system")
    result = Evaluation(gold_words, system_words, unchecked_gold(gold_words.sentences))
    warn_of_marks(gold_words.sentences, system_words.sentences, len(result.unchecked))
    return result


def load_words(analysis: FileOrSentences, role: str) -> Words:
    """Reads and checks one side. `role` names it in a message if it is not a file."""
    is_path = isinstance(analysis, str | os.PathLike)
    words = Words(read_conllu(analysis) if isinstance(analysis, str | os.PathLike) else analysis)
    if not len(words):
        raise InputError(f"{analysis if is_path else role}: there are no sentences to score")
    # A file with no heads at all comes from a tokeniser or a tagger, and can be scored. One with
    # only some heads is unfinished.
    if any(sentence.heads is not None for sentence in words.sentences):
        is_in_review = role == "gold" and any(map(is_marked, words.sentences))
        for sentence in words.sentences:
            check_tree(sentence, gaps=is_in_review)
    return words


class Evaluation:
    """The scores of a system against a gold.

    Each name in `METRICS` is an attribute, such as `.las`, and holds the F1 score in percent.

    Where the two sides have the same words, F1 is plain accuracy. `scores` has the counts.
    For each score of single words, `right` has the gold words that the system got right, and
    `counted` has the gold words and the system's words that the score is a share of.
    `unchecked` has the indices of the gold sentences whose text is left out on both sides.
    """

    tokens: float
    sentences: float
    words: float
    upos: float
    ufeats: float
    lemmas: float
    uas: float
    las: float
    clas: float
    mlas: float
    blex: float
    uas_no_punctuation: float
    las_no_punctuation: float
    root: float
    unlabelled_exact: float
    labelled_exact: float

    def __init__(self, gold: Words, system: Words, unchecked: Collection[int] = ()) -> None:
        self.gold, self.system, self.unchecked = gold, system, unchecked
        self._gold_starts = [start for start, _ in gold.sentence_spans]
        self._words = self._scored(gold.spans), self._scored(system.spans)
        gold_words, system_words = map(set, self._words)
        pairs = align(gold, system).items()
        self.matches = {g: s for g, s in pairs if g in gold_words and s in system_words}
        self.right = _right_words(gold, system, self.matches)
        content = (
            sorted(gold_words.intersection(content_words(gold))),
            sorted(system_words.intersection(content_words(system))),
        )
        self.counted = {
            name: content if name in _OF_CONTENT_WORDS else self._words for name in self.right
        }
        for name, score in self.scores.items():
            setattr(self, name, score.f1)

    def __repr__(self) -> str:
        return f"Evaluation(upos={self.upos:.2f}, uas={self.uas:.2f}, las={self.las:.2f})"

    def gold_sentence_at(self, span: Span) -> int:
        """Gives the index of the gold sentence in which a stretch of the text begins."""
        return bisect_right(self._gold_starts, span[0]) - 1

    def _scored(self, spans: Sequence[Span]) -> Sequence[int]:
        """Gives the indices of the spans that begin in a checked gold sentence."""
        if not self.unchecked:
            return range(len(spans))
        return [i for i, s in enumerate(spans) if self.gold_sentence_at(s) not in self.unchecked]

    @cached_property
    def scores(self) -> dict[str, Score]:
        gold, system, right = self.gold, self.system, self.right
        gold_words, system_words = self._words
        # The gold tag says what is punctuation, so that no system gains by its own tags.
        marks = {g for g in gold_words if gold.tags[g] == "PUNCT" or gold.labels[g] == "punct"}
        matched = set(self.matches.values())
        system_marks = sum(g in self.matches for g in marks) + sum(
            system.tags[s] == "PUNCT" and s not in matched for s in system_words
        )
        unmarked = len(gold_words) - len(marks), len(system_words) - system_marks
        roots = Score(
            sum(gold.heads[g] == ROOT for g in right["uas"]),
            sum(gold.heads[g] == ROOT for g in gold_words),
            sum(system.heads[s] == ROOT for s in system_words),
        )
        sentences = self._span_score(gold.sentence_spans, system.sentence_spans)
        return {
            "tokens": self._span_score(gold.token_spans, system.token_spans),
            "sentences": sentences,
            "words": Score(len(self.matches), len(gold_words), len(system_words)),
            **{name: Score(len(right[name]), *map(len, self.counted[name])) for name in right},
            "uas_no_punctuation": Score(len(right["uas"] - marks), *unmarked),
            "las_no_punctuation": Score(len(right["las"] - marks), *unmarked),
            "root": roots,
            "unlabelled_exact": replace(sentences, correct=self._whole_trees(right["uas"])),
            "labelled_exact": replace(sentences, correct=self._whole_trees(right["las"])),
        }

    def _span_score(self, *sides: Sequence[Span]) -> Score:
        gold, system = (Counter(spans[i] for i in self._scored(spans)) for spans in sides)
        return Score((gold & system).total(), gold.total(), system.total())

    def _whole_trees(self, right: set[int]) -> int:
        system_sentences = set(pairwise(self.system.starts))
        return sum(
            right.issuperset(range(start, stop))
            and (self.matches[start], self.matches[start] + stop - start) in system_sentences
            for start, stop in pairwise(self.gold.starts)
        )

    def table(self, by: str) -> dict[str, dict[str, float]]:
        """Breaks the scores down by "label", "arc-length" or "sentence-length".

        A row has the number of `gold` and of `system` words in it; the `uas` and `las` of its
        gold words, which are recalls; and the labelled `precision` of its system words.
        """
        if by not in TABLES:
            raise InputError(f"no table by {by!r}: choose from {', '.join(TABLES)}")
        group, order = _GROUPINGS[by]
        gold_rows, system_rows = group(self.gold), group(self.system)
        gold = Counter(gold_rows[g] for g in self._words[0])
        system = Counter(system_rows[s] for s in self._words[1])
        uas, las = (Counter(gold_rows[g] for g in self.right[name]) for name in ("uas", "las"))
        found = Counter(system_rows[self.matches[g]] for g in self.right["las"])
        return {
            row: {
                "gold": gold[row],
                "system": system[row],
                "uas": Score(uas[row], gold[row], 0).recall,
                "las": Score(las[row], gold[row], 0).recall,
                "precision": Score(found[row], 0, system[row]).precision,
            }
            for row in order or sorted(gold | system, key=lambda row: (-gold[row], row))
            if gold[row] or system[row]
        }

    def to_dict(self) -> dict[str, Any]:
        """Gives the F1 scores by name, and under `counts` the counts that they come from."""
        counts = {name: vars(score) for name, score in self.scores.items()}
        scores = {name: score.f1 for name, score in self.scores.items()}
        left_out = {"unchecked_gold_sentences": len(self.unchecked)} if self.unchecked else {}
        return {**scores, "counts": counts, **left_out}


def _right_words(gold: Words, system: Words, matches: dict[int, int]) -> dict[str, set[int]]:
    """Finds, for each score of single words, the gold words that the system got right."""
    pairs, heads = matches.items(), {**matches, ROOT: ROOT}
    upos = {g for g, s in pairs if gold.tags[g] == system.tags[s]}
    ufeats = {
        g
        for g, s in pairs
        if universal_features(gold.feats[g]) == universal_features(system.feats[s])
    }
    lemmas = {g for g, s in pairs if gold.lemmas[g] in ("_", system.lemmas[s])}
    uas = {g for g, s in pairs if heads.get(gold.heads[g]) == system.heads[s]}
    las = {g for g in uas if gold.labels[g] == system.labels[matches[g]]}
    clas = las.intersection(content_words(gold))

    wholly_right = las & upos & ufeats
    expected, found = function_words_by_head(gold), function_words_by_head(system)
    mlas = {
        g
        for g in clas & wholly_right
        if wholly_right.issuperset(expected[g]) and len(expected[g]) == len(found[matches[g]])
    }
    return {
        "upos": upos,
        "ufeats": ufeats,
        "lemmas": lemmas,
        "uas": uas,
        "las": las,
        "clas": clas,
        "mlas": mlas,
        "blex": clas & lemmas,
    }


def _bin(size: int, bins: dict[str, float]) -> str:
    return next(name for name, limit in bins.items() if size <= limit)


def _by_arc_length(words: Words) -> list[str]:
    return [
        "_" if head == NO_HEAD else _bin(0 if head == ROOT else abs(head - word), _ARC_LENGTHS)
        for word, head in enumerate(words.heads)
    ]


def _by_sentence_length(words: Words) -> list[str]:
    return [row for s in words.sentences for row in [_bin(len(s), _SENTENCE_LENGTHS)] * len(s)]


_GROUPINGS: dict[str, tuple[Callable[[Words], list[str]], Iterable[str]]] = {
    "label": (lambda words: words.labels, ()),
    "arc-length": (_by_arc_length, _ARC_LENGTHS),
    "sentence-length": (_by_sentence_length, _SENTENCE_LENGTHS),
}
