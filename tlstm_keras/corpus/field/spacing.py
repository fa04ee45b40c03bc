"""Finding the punctuation of an utterance, and the spaces between its tokens."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from ..spelling import lower
from .utterance import Word
from .words import is_punctuation

Spaced = list[tuple[Word, bool]]
"""Tokens, each with whether a space follows it."""

_OPENING = '([{“„«‹¿¡"'
_CLOSING = ')]}”“»›".,;…:?!،؛؟।॥。、，！？።፣#'
_ALSO_LETTERS = ":?!"
_PARTNERS = {"(": ")", "[": "]", "{": "}", ")": "(", "]": "[", "}": "{"}


def marks_to_detach(forms: Sequence[str]) -> str:
    """Gives the marks that are punctuation at the end of the words of one file.

    There are none if most of the file's punctuation already stands apart from its words. A mark
    that occurs inside words is a letter, as a colon is where it shows a long vowel.
    """
    apart = sum(map(is_punctuation, forms))
    if apart > sum(form[-1] in _CLOSING and not is_punctuation(form) for form in forms):
        return ""
    inside = re.findall(rf"(?<=[^\W\d])[{_ALSO_LETTERS}](?=[^\W\d])", " ".join(forms))
    return "".join(set(_CLOSING) - set(inside))


def detach_punctuation(word: Word, closing: str) -> Spaced:
    """Makes tokens of the marks at the edges of a word. Apostrophes and hyphens stay."""
    form = word.form
    if is_punctuation(form) or not closing:
        return [(word, True)]
    start, stop = len(form) - len(form.lstrip(_OPENING)), len(form.rstrip(closing))
    # A bracket stays if its partner is inside the word, as in `kanu(m)`.
    inner = form[start:stop]
    if start and _PARTNERS.get(form[start - 1], "\n") in inner:
        start -= 1
    if _PARTNERS.get(form[stop : stop + 1], "\n") in inner:
        stop += 1
    if stop - start == len(form):
        return [(word, True)]
    # A morpheme line may repeat the marks.
    marks = form[:start] + form[stop:]
    morphemes = [
        replace(m, form=m.form.strip(marks), citation=m.citation.strip(marks))
        for m in word.morphemes
        if m.form.strip(marks) or not m.form
    ]
    core = replace(word, form=form[start:stop], morphemes=morphemes)
    tokens = [*_marks(form[:start]), core, *_marks(form[stop:])]
    return [(token, token is tokens[-1]) for token in tokens]


def _marks(text: str) -> list[Word]:
    return [Word(match[0]) for match in re.finditer(r"(\S)\1*", text)]


def spaced_as_in(text: str, words: Sequence[Word]) -> Spaced | None:
    """Takes the words' spacing from their text, and its punctuation too if the words have none.

    Gives `None` if the two differ in more than marks and capitals.
    """
    folded, position = lower(text), 0
    if len(folded) != len(text):
        return None
    has_marks = any(is_punctuation(word.form) for word in words)
    spans = []
    for word in [*words, None]:
        start = len(text) if word is None else folded.find(lower(word.form), position)
        gap = text[position:start]
        if start < 0 or not is_punctuation(gap.replace(" ", "")):
            return None
        for mark in re.finditer(r"(\S)\1*", "" if has_marks else gap):
            spans.append((Word(mark[0]), position + mark.end()))
        if word is not None:
            position = start + len(word.form)
            spans.append((replace(word, form=text[start:position]), position))
    next_starts = [*(stop - len(word.form) for word, stop in spans[1:]), len(text)]
    return [(word, start > stop) for (word, stop), start in zip(spans, next_starts)]


def spaced_by_custom(tokens: Spaced) -> Spaced:
    """Removes the spaces before closing marks and after opening ones, as print usually does."""
    spaces = [space for _, space in tokens]
    in_quotation = False
    for index, (word, _) in enumerate(tokens):
        mark = word.form
        if not is_punctuation(mark):
            continue
        opens = unicodedata.category(mark[-1]) in ("Ps", "Pi") or mark[-1] in "¿¡"
        if mark == '"':
            is_last = not any(w.form[0].isalnum() for w, _ in tokens[index + 1 : index + 4])
            opens = not (in_quotation or is_last)
        if '"' in mark:
            in_quotation = opens
        if opens:
            spaces[index] = False
        elif index and (mark[0] in _CLOSING or mark[0] == "’") and mark != "#":
            spaces[index - 1] = False
    return [(word, space) for (word, _), space in zip(tokens, spaces)]
