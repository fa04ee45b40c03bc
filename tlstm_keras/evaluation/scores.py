"""Scores of a system's analysis against a gold one."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from ..corpus import Sentence, check_tree, read_conllu
from ..support.errors import InputError
from ..support.storage import StrPath
from .alignment import NO_HEAD, ROOT, Span, Words, align
from .content_words import content_words, function_words_by_head, universal_features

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

    The two may split the text differently. Labels count without their subtypes.
    """
    return Evaluation(load_words(gold, "gold"), load_words(system, "system"))


def load_words(analysis: FileOrSentences, role: str) -> Words:
    """Reads and checks one side. `role` names it in a message if it is not a file."""
    is_path = isinstance(analysis, str | os.PathLike)
    words = Words(read_conllu(analysis) if isinstance(analysis, str | os.PathLike) else analysis)
    if not len(words):
        raise InputError(f"{analysis if is_path else role}: there are no sentences to score")
    # With no heads at all it is a tokeniser's or a tagger's work. With some, it is unfinished.
    if any(sentence.heads is not None for sentence in words.sentences):
        for sentence in words.sentences:
            check_tree(sentence)
    return words


class Evaluation:
    """Each name in `METRICS` is an attribute, such as `.las`: the F1 score in percent.

    Where the two sides have the same words, F1 is plain accuracy. `scores` has the counts.
    For each score of single words, `right` has the gold words that the system got right, and
    `counted` has the gold words and the system's words that the score is a share of.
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

    def __init__(self, gold: Words, system: Words) -> None:
        self.gold, self.system = gold, system
        self.matches = align(gold, system)
        self.right = _right_words(gold, system, self.matches)
        content = content_words(gold), content_words(system)
        every = range(len(gold)), range(len(system))
        self.counted = {
            name: content if name in _OF_CONTENT_WORDS else every for name in self.right
        }
        for name, score in self.scores.items():
            setattr(self, name, score.f1)

    def __repr__(self) -> str:
        return f"Evaluation(upos={self.upos:.2f}, uas={self.uas:.2f}, las={self.las:.2f})"

    @cached_property
    def scores(self) -> dict[str, Score]:
        gold, system, right = self.gold, self.system, self.right
        # The gold tag says what is punctuation, so that no system gains by its own tags.
        marks = {
            g for g in range(len(gold)) if gold.tags[g] == "PUNCT" or gold.labels[g] == "punct"
        }
        matched = set(self.matches.values())
        system_marks = sum(g in self.matches for g in marks) + sum(
            tag == "PUNCT" and s not in matched for s, tag in enumerate(system.tags)
        )
        unmarked = len(gold) - len(marks), len(system) - system_marks
        roots = sum(gold.heads[g] == ROOT for g in right["uas"])
        return {
            "tokens": _span_score(gold.token_spans, system.token_spans),
            "sentences": _span_score(gold.sentence_spans, system.sentence_spans),
            "words": Score(len(self.matches), len(gold), len(system)),
            **{name: Score(len(right[name]), *map(len, self.counted[name])) for name in right},
            "uas_no_punctuation": Score(len(right["uas"] - marks), *unmarked),
            "las_no_punctuation": Score(len(right["las"] - marks), *unmarked),
            "root": Score(roots, gold.heads.count(ROOT), system.heads.count(ROOT)),
            "unlabelled_exact": self._exact(right["uas"]),
            "labelled_exact": self._exact(right["las"]),
        }

    def _exact(self, right: set[int]) -> Score:
        system_sentences = set(pairwise(self.system.starts))
        correct = sum(
            right.issuperset(range(start, stop))
            and (self.matches[start], self.matches[start] + stop - start) in system_sentences
            for start, stop in pairwise(self.gold.starts)
        )
        return Score(correct, len(self.gold.sentences), len(self.system.sentences))

    def table(self, by: str) -> dict[str, dict[str, float]]:
        """Rows by "label", "arc-length" or "sentence-length".

        A row has the number of `gold` and of `system` words in it; the `uas` and `las` of its
        gold words, which are recalls; and the labelled `precision` of its system words.
        """
        if by not in TABLES:
            raise InputError(f"no table by {by!r}: choose from {', '.join(TABLES)}")
        group, order = _GROUPINGS[by]
        gold_rows, system_rows = group(self.gold), group(self.system)
        gold, system = Counter(gold_rows), Counter(system_rows)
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
        """The F1 scores by name, and under `counts` what they come from."""
        counts = {name: vars(score) for name, score in self.scores.items()}
        return {**{name: score.f1 for name, score in self.scores.items()}, "counts": counts}


def _right_words(gold: Words, system: Words, matches: dict[int, int]) -> dict[str, set[int]]:
    """For each score of single words, the gold words that the system got right."""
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


def _span_score(gold: Sequence[Span], system: Sequence[Span]) -> Score:
    return Score((Counter(gold) & Counter(system)).total(), len(gold), len(system))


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
