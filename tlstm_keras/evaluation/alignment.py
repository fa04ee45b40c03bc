"""Matching the words of two analyses of one text, as the CoNLL 2018 shared task defines it.

Words match if they cover the same characters. The words of a multiword token have no characters
of their own, so wherever either side has one, words match by their longest common subsequence.
"""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from os.path import commonprefix

import regex

from ..corpus import Sentence
from ..corpus.sentence import UNATTACHED
from ..support.errors import InputError

ROOT = -1
NO_HEAD = -2

Span = tuple[int, int]

_SPACE = regex.compile(r"[\s\x1c-\x1f\u200b\ufeff]")


class Words:
    """The words of many sentences in one flat list. Spans count characters other than spaces.

    Attributes:
        heads: the index of each word's head in that list, or `ROOT`, or `NO_HEAD`.
        labels: without their subtypes.
        starts: the index of each sentence's first word, and then the number of words.
    """

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.sentences = [sentence for sentence in sentences if len(sentence)]
        self.forms: list[str] = []
        self.tags: list[str] = []
        self.lemmas: list[str] = []
        self.feats: list[str] = []
        self.heads: list[int] = []
        self.labels: list[str] = []
        self.spans: list[Span] = []
        self.in_multiword: list[bool] = []
        self.token_spans: list[Span] = []
        self.sentence_spans: list[Span] = []
        self.starts = [0]
        characters, end = [], 0
        for sentence in self.sentences:
            offset, first, unfilled = len(self.forms), end, ["_"] * len(sentence)
            for token in sentence.tokens():
                characters.append(_characters(token.form))
                span = end, end + len(characters[-1])
                end, size = span[1], token.stop - token.start
                self.token_spans.append(span)
                self.spans += [span] * size
                self.in_multiword += [size > 1] * size
            self.forms += sentence.words
            self.tags += sentence.tags or unfilled
            self.lemmas += sentence.lemmas or unfilled
            self.feats += sentence.feats or unfilled
            self.labels += [label.partition(":")[0] for label in sentence.labels or unfilled]
            self.heads += [
                offset + head - 1 if head > 0 else ROOT if head == 0 else NO_HEAD
                for head in sentence.heads or [UNATTACHED] * len(sentence)
            ]
            self.sentence_spans.append((first, end))
            self.starts.append(len(self.forms))
        self.text = "".join(characters)

    def __len__(self) -> int:
        return len(self.forms)

    def quote(self, character: int) -> tuple[str, str]:
        """Gives the `file:line` of a character and the words from there on, for a message."""
        if character >= len(self.text):
            return self.sentences[-1].place(len(self.sentences[-1]) - 1), "nothing more"
        word = bisect_right(self.spans, character, key=lambda span: span[1])
        sentence = bisect_right(self.starts, word) - 1
        place = self.sentences[sentence].place(word - self.starts[sentence])
        return place, repr(" ".join(self.forms[word : word + 5]))


def _characters(form: str) -> str:
    if form.isascii() and form.isalnum():
        return form
    return _SPACE.sub("", unicodedata.normalize("NFC", form))


def align(gold: Words, system: Words) -> dict[int, int]:
    """Maps each gold word that has a match to the system's word, both by index."""
    if gold.text != system.text:
        at = len(commonprefix([gold.text, system.text]))
        (gold_place, expected), (place, found) = gold.quote(at), system.quote(at)
        raise InputError(
            f"{place}: the texts differ: this has {found} where {gold_place} has {expected}"
        )
    matches: dict[int, int] = {}
    g = s = 0
    while g < len(gold) and s < len(system):
        if gold.in_multiword[g] or system.in_multiword[s]:
            ours, theirs = _stretch(gold, g, system, s)
            left = [_characters(gold.forms[word]).lower() for word in ours]
            right = [_characters(system.forms[word]).lower() for word in theirs]
            matches.update((ours[i], theirs[j]) for i, j in _common_subsequence(left, right))
            g, s = ours.stop, theirs.stop
        elif gold.spans[g] == system.spans[s]:
            matches[g] = s
            g, s = g + 1, s + 1
        elif gold.spans[g][0] <= system.spans[s][0]:
            g += 1
        else:
            s += 1
    return matches


def _stretch(gold: Words, g: int, system: Words, s: int) -> tuple[range, range]:
    """Finds the shortest stretch that cuts no multiword token, and gives its words on each side."""
    sides, cursors = (gold, system), [g, s]
    leader = 0 if gold.in_multiword[g] else 1
    start, end = sides[leader].spans[cursors[leader]]
    other = sides[1 - leader]
    if not other.in_multiword[cursors[1 - leader]] and other.spans[cursors[1 - leader]][0] < start:
        cursors[1 - leader] += 1
    firsts = list(cursors)

    def is_inside(side: int) -> bool:
        words, word = sides[side], cursors[side]
        if word == len(words):
            return False
        begins, ends = words.spans[word]
        return ends <= end or (words.in_multiword[word] and begins < end)

    while is_inside(0) or is_inside(1):
        waiting = [side for side in (0, 1) if cursors[side] < len(sides[side])]
        side = min(waiting, key=lambda side: sides[side].spans[cursors[side]][0])
        if sides[side].in_multiword[cursors[side]]:
            end = max(end, sides[side].spans[cursors[side]][1])
        cursors[side] += 1
    return range(firsts[0], cursors[0]), range(firsts[1], cursors[1])


def _common_subsequence(left: Sequence[str], right: Sequence[str]) -> Iterator[tuple[int, int]]:
    longest = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for i in reversed(range(len(left))):
        for j in reversed(range(len(right))):
            skipping = max(longest[i + 1][j], longest[i][j + 1])
            longest[i][j] = longest[i + 1][j + 1] + 1 if left[i] == right[j] else skipping
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] == right[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i + 1][j] == longest[i][j]:
            i += 1
        else:
            j += 1
