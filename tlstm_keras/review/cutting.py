"""Splitting and joining words and sentences.

Each result keeps the user's own values where they still apply, and has gaps for a parser to fill.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Any

from ..corpus import MAX_WORDS, Sentence
from ..corpus.languages import translation_language
from ..corpus.marks import without_guesses
from ..corpus.marks.notation import COMMENT, as_column, cells
from ..corpus.sentence import UNATTACHED
from ..support.errors import InputError
from .corrections import cleaned, comment_parts

_COLUMNS = ("tags", "labels", "lemmas", "xpos", "feats", "misc")
_NO_SPACE = "SpaceAfter=No"
_SPACING = re.compile(r"Spaces?After=")
_OPENING = re.compile(r"#\s*(newdoc|newpar)\b")


@dataclass(eq=False)
class _Token:
    """A multiword token: its form, and the columns of its line from LEMMA to MISC."""

    form: str
    rest: list[str]


@dataclass(eq=False)
class _Word:
    """A word that points to its head as an object, so that both can move.

    The head is 0 for the root, or `UNATTACHED`.
    """

    form: str
    values: dict[str, str] = field(default_factory=lambda: dict.fromkeys(_COLUMNS, "_"))
    head: "_Word | int" = UNATTACHED
    token: _Token | None = None


def split_word(sentence: Sentence, word: int, parts: Sequence[str]) -> Sentence:
    """Puts several words in place of one, which is counted from 0. The text stays as it is.

    They become a multiword token, as clitics do in UD, unless each cut is at a space or a
    punctuation mark or the sentence is written without spaces.
    """
    parts = [part for part in map(cleaned, parts) if part]
    if len(parts) < 2:
        raise InputError("Give at least two words, with a space between them.")
    words, comments = _taken_apart(sentence)
    old, new = words[word], [_Word(part) for part in parts]
    spacing, notes = _spacing_and_notes(old.values["misc"])
    misc = [notes, *([] for _ in new[1:])]
    form = unicodedata.normalize("NFC", old.form)
    if old.token is None and form == " ".join(parts):
        misc[-1] += spacing
    elif old.token is None and form == "".join(parts) and _are_tokens(parts, sentence):
        misc = [[*own, _NO_SPACE] for own in misc[:-1]] + [spacing]
    else:
        token = old.token or _Token(old.form, [*"_" * 7, _cell(spacing)])
        for part in new:
            part.token = token
    for part, own in zip(new, misc):
        part.values["misc"] = _cell(own)
    new[0].values["xpos"] = old.values["xpos"]
    words[word : word + 1] = new
    return _put_together(words, comments, sentence.origin)


def join_words(sentence: Sentence, word: int) -> Sentence:
    """Makes one word of a word, which is counted from 0, and the next. The text stays as it is."""
    if word + 1 == len(sentence):
        raise InputError("This is the last word, so there is none to join it to.")
    words, comments = _taken_apart(sentence)
    first, second = words[word : word + 2]
    if first.token is not second.token:
        raise InputError("One of these is only a part of a written word. Join those parts first.")
    gap, first_notes = _spacing_and_notes(first.values["misc"])
    spacing, second_notes = _spacing_and_notes(second.values["misc"])
    between = "" if first.token or _NO_SPACE in gap else " "
    joined = _Word(first.form + between + second.form, token=first.token)
    if first.token and sum(other.token is first.token for other in words) == 2:
        joined = _Word(first.token.form)
        spacing, token_notes = _spacing_and_notes(first.token.rest[-1])
        second_notes += token_notes
    joined.values["misc"] = _cell([*_merged_notes(first_notes + second_notes), *spacing])
    words[word : word + 2] = [joined]
    for other in words:
        if other.head in (first, second):
            other.head = joined
    return _put_together(words, comments, sentence.origin)


def split_sentence(sentence: Sentence, word: int, new_id: str) -> tuple[Sentence, Sentence]:
    """Begins a new sentence at a word, counted from 0. Both get the translations and notes."""
    words, comments = _taken_apart(sentence)
    if word == 0:
        raise InputError("Select the word with which the new sentence is to begin.")
    if words[word].token and words[word].token is words[word - 1].token:
        raise InputError("A sentence cannot begin in the middle of a written word.")
    copied = [
        f"# sent_id = {new_id}" if comment_parts(line)[0] == "sent_id" else line
        for line in comments
        if line and not _OPENING.match(line)
    ]
    return (
        _put_together(words[:word], comments, sentence.origin),
        _put_together(words[word:], copied, sentence.origin),
    )


def join_sentences(first: Sentence, second: Sentence) -> Sentence:
    """Makes one sentence of two. It has the id of the first, and both their translations."""
    (words, comments), (more_words, more_comments) = _taken_apart(first), _taken_apart(second)
    if any(comment_parts(line)[0].startswith("newdoc") for line in more_comments):
        raise InputError("The next sentence begins another text, so it cannot be joined on.")
    if any(map(_is_root, words)):
        for root in filter(_is_root, more_words):
            root.head, root.values["labels"] = UNATTACHED, "_"
    places = {comment_parts(line)[0]: index for index, line in enumerate(comments)}
    for line in more_comments:
        key, value = comment_parts(line)
        is_replaced = key in ("sent_id", "text") or COMMENT.match(line) or _OPENING.match(line)
        if is_replaced or not line or line in comments:
            continue
        if key in places and translation_language(key, value):
            comments[places[key]] += f" {value}"
        else:
            comments.append(line)
    return _put_together(words + more_words, comments, first.origin)


def _taken_apart(sentence: Sentence) -> tuple[list[_Word], list[str]]:
    """Gives the words, with only the user's own values, and the comments."""
    if sentence.deps or any(re.match(r"\d+\.", line) for _, line in sentence.other_lines):
        raise InputError("This sentence has enhanced dependencies, which cannot be re-cut here.")
    own = without_guesses(sentence)
    rows = zip(*(cells(own, column) for column in _COLUMNS))
    words = [_Word(form, dict(zip(_COLUMNS, row))) for form, row in zip(own.words, rows)]
    for word, head in zip(words, cells(own, "heads")):
        word.head = words[head - 1] if 0 < head <= len(words) else 0 if head == 0 else UNATTACHED
    comments = []
    for position, line in own.other_lines:
        if line[:1].isdigit():
            span, form, *rest = line.split("\t")
            token = _Token(form, rest)
            for word in words[position : int(span.partition("-")[2])]:
                word.token = token
        elif line or position == 0:
            comments.append(line)
    return words, comments


def _put_together(words: Sequence[_Word], comments: Sequence[str], origin: str) -> Sentence:
    """Makes a sentence. An arc from a word that is not among these is left to the parser."""
    if len(words) > MAX_WORDS:
        raise InputError(f"A sentence may have {MAX_WORDS} words at most.")
    numbers: dict[_Word | int, int] = {0: 0} | {word: n for n, word in enumerate(words, 1)}
    heads = [numbers.get(word.head, UNATTACHED) for word in words]
    for word, head in zip(words, heads):
        if head == UNATTACHED and isinstance(word.head, _Word):
            word.values["labels"] = "_"
    columns: dict[str, Any] = {c: as_column([w.values[c] for w in words], c) for c in _COLUMNS}
    ranges = []
    for token, group in groupby(words, lambda word: word.token):
        if token:
            span = [numbers[word] for word in group]
            ranges.append(
                (span[0] - 1, "\t".join([f"{span[0]}-{span[-1]}", token.form, *token.rest]))
            )
    forms = tuple(word.form for word in words)
    bare = Sentence(forms, heads=as_column(heads, "heads"), other_lines=ranges, **columns)
    lines = [f"# text = {bare.text}" if comment_parts(c)[0] == "text" else c for c in comments]
    return replace(bare, other_lines=(*((0, line) for line in lines), *ranges), origin=origin)


def _is_root(word: _Word) -> bool:
    return word.head == 0 or word.values["labels"] == "root"


def _are_tokens(parts: Sequence[str], sentence: Sentence) -> bool:
    """Says whether the parts of a word would be told apart in writing, as tokens are."""
    is_unspaced = " " not in sentence.text and sum(w[0].isalpha() for w in sentence.words) > 1
    return is_unspaced or all(
        any(unicodedata.category(character)[0] in "PS" for character in (left[-1], right[0]))
        for left, right in pairwise(parts)
    )


def _spacing_and_notes(misc: str) -> tuple[list[str], list[str]]:
    """Sorts MISC into what it says of the next space, and the user's notes such as a gloss."""
    notes = [note for note in misc.split("|") if note != "_" and not note.startswith("Checked=")]
    return [n for n in notes if _SPACING.match(n)], [n for n in notes if not _SPACING.match(n)]


def _merged_notes(notes: Sequence[str]) -> list[str]:
    """Gives each key once, with its different values joined as the glosses of morphemes are."""
    merged: dict[str, str] = {}
    for note in dict.fromkeys(notes):
        key, _, value = note.partition("=")
        merged[key] = f"{merged[key]}-{value}" if key in merged else note
    return list(merged.values())


def _cell(notes: Sequence[str]) -> str:
    return "|".join(notes) or "_"
