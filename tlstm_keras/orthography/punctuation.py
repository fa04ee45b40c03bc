"""Replacing a punctuation mark that a model never saw with the nearest one that it did see."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Self

import regex

from ..corpus.spelling import normalise

# A model has learnt a mark that it met this often, or once in this many words. The shipped Spanish
# parser, which met `«` 11 times, takes it for punctuation.
_ENOUGH_SIGHTINGS = 10
_WORDS_PER_SIGHTING = 3000

# The kinds of the marks whose Unicode name or category would mislead, and of typed sequences.
# fmt: off
_LISTED = {
    # Armenian's word-internal marks end no clause. As separate tokens they act like quotation
    # marks.
    "quote": ['"', "՛", "՜", "՞"],
    "single quote": ["'", "`"],
    "opening quote": ["``", ",,", "<<", "„", "‚", "「", "『", "《", "〈", "〝"],
    # Russian-GSD has its closing quotation marks as HTML entities.
    "closing quote": ["''", ">>", "&#39;&#39;", "」", "』", "》", "〉", "〞"],
    "inverted": ["¿", "¡", "⸘"],
    "ellipsis": ["…", "⋯", "᠁"],
    # Bars stand for dandas. Transcriptions of speech end an utterance with `//` or `‖`.
    "stop": ["|", "||", "//", "‖", "།", "༎", "។", "჻"],
    "comma": ["՝", "၊"],
    "semicolon": ["\u0387", "․"],
    "hyphen": ["-", "‐", "‑", "־", "֊"],
    "dash": ["--", "−", "•", "‣", "◦", "▪", "●", "⁃"],
}
# For each kind, the kinds that may replace it, nearest first, and its ASCII mark. For quotation
# marks the direction comes second, because German closes with the marks that French opens with.
_NEAREST = {
    "quote": (["quote", "single quote", "opening quote"], '"'),
    "single quote": (["single quote", "quote", "opening quote"], "'"),
    "opening quote": (["quote", "opening quote", "single quote"], '"'),
    "closing quote": (["quote", "closing quote", "single quote"], '"'),
    "inverted": (["inverted", "opening quote", "quote", "opening bracket", "dash"], '"'),
    "opening bracket": (["opening bracket"], "("),
    "closing bracket": (["closing bracket"], ")"),
    "stop": (["stop"], "."),
    "question": (["question", "stop"], "?"),
    "exclamation": (["exclamation", "stop"], "!"),
    "ellipsis": (["ellipsis", "stop"], "..."),
    "comma": (["comma"], ","),
    "semicolon": (["semicolon", "colon", "comma"], ";"),
    "colon": (["colon", "semicolon", "comma"], ":"),
    "hyphen": (["hyphen", "dash"], "-"),
    "dash": (["dash", "hyphen", "comma"], "-"),
    "percent": (["percent"], "%"),
    "currency": (["currency"], "$"),
}
_BY_NAME = {
    "QUESTION MARK": "question", "INTERROBANG": "question", "EXCLAMATION MARK": "exclamation",
    "SEMICOLON": "semicolon", "COLON": "colon", "COMMA": "comma", "PERCENT": "percent",
    "FULL STOP": "stop",
}
_BY_CATEGORY = {
    "Pi": "opening quote", "Pf": "closing quote", "Ps": "opening bracket", "Pe": "closing bracket",
    "Pd": "dash", "Sc": "currency",
}
# fmt: on
_KIND_OF = {mark: kind for kind, marks in _LISTED.items() for mark in marks}
# Armenian is often typed with the ASCII marks that look like its own, but mean something else.
_ARMENIAN_TWINS = {"։": ":", ":": "։", "․": ".", ".": "․", "՝": "`", "`": "՝"}
_SENTENCE_ENDS = ("question", "exclamation", "stop")
_MARKS = regex.compile(r"[\p{P}\p{S}]+")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_ENDS_SENTENCE = regex.compile(r"\p{Sentence_Terminal}")
_ENDS_CLAUSE = regex.compile(r"\p{Terminal_Punctuation}")


class Punctuation:
    """The punctuation marks and symbols that a model knows as words, the commonest first.

    >>> Punctuation([".", '"']).nearest("«")
    '"'
    """

    def __init__(self, marks: Sequence[str]) -> None:
        self.marks = list(dict.fromkeys(marks))
        self._known = frozenset(marks)
        self._is_armenian = not self._known.isdisjoint("։՝")
        self._commonest = {mark_kind(mark): mark for mark in reversed(self.marks)}

    @classmethod
    def learn(cls, words: Counter[str]) -> Self:
        """Finds the marks that are common enough among these normalised words."""
        enough = min(_ENOUGH_SIGHTINGS, words.total() / _WORDS_PER_SIGHTING)
        return cls([w for w, count in words.most_common() if count >= enough and is_mark(w)])

    def can_place(self, mark: str) -> bool:
        """Tells whether a normalised mark is known, or has a job that a known mark can do."""
        return mark in self._known or (is_mark(mark) and mark_kind(mark) is not None)

    def nearest(self, written: str) -> str:
        """Returns the mark if it is known, and otherwise the known mark that does its job.

        If no known mark does, it returns the ASCII one, which a transferred model has from its
        source's weights even if its Bible has no punctuation.
        """
        written = _INVISIBLE.sub("", written)
        mark = normalise(written)
        if mark in self._known:
            return mark
        if self._is_armenian and _ARMENIAN_TWINS.get(mark) in self._known:
            return _ARMENIAN_TWINS[mark]
        # As written, a curly quotation mark still shows which way it faces.
        kind = mark_kind(written)
        if kind is None:
            return unicodedata.normalize("NFKC", mark).strip()
        kinds, in_ascii = _NEAREST[kind]
        return next((self._commonest[k] for k in kinds if k in self._commonest), in_ascii)


def is_mark(word: str) -> bool:
    """Tells whether a word consists of punctuation and symbols alone."""
    return word in _KIND_OF or bool(_MARKS.fullmatch(_INVISIBLE.sub("", word)))


def mark_kind(mark: str) -> str | None:
    """Names the job that a mark, or a run of marks, does. Most symbols have none."""
    if mark in _KIND_OF:
        return _KIND_OF[mark]
    if len(mark) == 1:
        return _kind_of_character(mark)
    kinds = [mark_kind(character) for character in mark.replace("//", "‖")]
    if set(mark) <= set(".…"):
        return "ellipsis"
    if set(kinds) <= {"hyphen", "dash"}:
        return "dash"
    for kind in _SENTENCE_ENDS:
        if kind in kinds:
            return kind
    is_arrow_or_emoticon = None in kinds or kinds[0] in ("colon", "semicolon")
    return None if is_arrow_or_emoticon else kinds[0]


def _kind_of_character(character: str) -> str | None:
    if kind := _BY_CATEGORY.get(unicodedata.category(character)):
        return kind
    if kind := _KIND_OF.get(normalise(character)):
        return kind
    name = unicodedata.name(character, "")
    if unicodedata.category(character) == "Po":
        for words, kind in _BY_NAME.items():
            if words in name:
                return kind
    if _ENDS_SENTENCE.match(character):
        return "stop"
    return "comma" if _ENDS_CLAUSE.match(character) else None
