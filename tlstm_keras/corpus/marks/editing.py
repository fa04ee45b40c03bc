"""Writing marks: a parser's guesses, and what a person corrects, accepts or skips."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..sentence import Sentence
from . import notation as n
from .notation import TREE_COLUMNS, WORD_COLUMNS, as_column, blank_of, cells
from .ownership import Marks, depends_on_its_file, marks_of, read_marks
from .record import format_record


def with_guesses(parsed: Sentence, given: Sentence, marks: Marks) -> Sentence:
    """Marks each cell of a new parse of `given` as a guess, except the person's in `marks`."""
    # The parser fills a `_` even where the person meant it, so their values are put back.
    for column in filter(marks.own.__contains__, WORD_COLUMNS):
        choices = zip(cells(given, column), cells(parsed, column), marks.own[column])
        values = [theirs if is_own else ours for theirs, ours, is_own in choices]
        restored: dict[str, Any] = {column: as_column(values, column)}
        parsed = replace(parsed, **restored)
    comments = n.comments(given)
    if comments and (confirmed := n.confirmed_cells(parsed)):
        still = {w: [c for c in columns if marks.is_own(c, w)] for w, columns in confirmed.items()}
        parsed = n.with_confirmed(parsed, still)
    if comments.get(n.STATUS, "").lower() != n.PARTLY:
        comments[n.STATUS] = n.NO
    if n.GUESS in comments and "heads" in marks.own:
        comments.setdefault(n.FIRST_GUESS, comments[n.GUESS])
    comments[n.GUESS] = format_record(parsed, marks.own)
    return replace(parsed, other_lines=n.comment_lines(parsed, comments), predicted=True)


def mark_checked(sentence: Sentence, turn: int | None = None) -> Sentence:
    """Marks the whole sentence as right as it stands.

    Args:
        turn: its place in the order in which the file's sentences were accepted, counted from 1.
    """
    comments = n.comments(sentence) | {n.STATUS: n.YES} | ({n.TURN: str(turn)} if turn else {})
    comments.pop(n.SKIPPED, None)
    return n.with_comments(n.with_confirmed(sentence, {}), comments)


def mark_unchecked(sentence: Sentence) -> Sentence:
    """Marks every value as a guess, as is right for the output of another parser."""
    comments = {n.STATUS: n.NO, n.GUESS: format_record(sentence, {})}
    return n.with_comments(n.with_confirmed(sentence, {}), comments)


def mark_skipped(sentence: Sentence, skipped: bool = True) -> Sentence:
    """Notes that a person has put the sentence aside, which changes nothing else."""
    comments = n.comments(sentence) or {n.STATUS: n.YES}
    comments.pop(n.SKIPPED, None)
    return n.with_comments(sentence, comments | ({n.SKIPPED: n.YES} if skipped else {}))


def is_skipped(sentence: Sentence) -> bool:
    return n.comments(sentence).get(n.SKIPPED, "").lower() == n.YES


def with_cells(
    sentence: Sentence, word: int, marks: Marks | None = None, **values: Any
) -> Sentence:
    """Sets some cells of a word and marks them as the person's. Other cells keep their marks.

    >>> with_cells(sentence, 0, heads=2, labels="nsubj")

    Args:
        word: counted from 0.
        marks: the sentence's marks, if `read_marks` has given them already.
        values: the new values, by column. Giving a cell's present value confirms it. An empty
            tag, head or label is left for the parser to fill.
    """
    marks = marks or marks_of(sentence)
    sentence = _spelt_out(sentence, marks)
    confirmed = {at: set(columns) for at, columns in n.confirmed_cells(sentence).items()}
    columns: dict[str, Any] = {}
    for column, value in values.items():
        row = list(cells(sentence, column))
        row[word] = value
        columns[column] = as_column(row, column)
        confirmed.setdefault(word, set()).add(column)
        if column in TREE_COLUMNS and value == blank_of(column):
            confirmed[word].remove(column)
    sentence = n.with_confirmed(replace(sentence, **columns), confirmed)
    return mark_checked(sentence) if marks.is_checked else sentence


def without_guesses(sentence: Sentence, marks: Marks | None = None) -> Sentence:
    """Empties the guesses, and names each of the person's cells in its word's MISC.

    The result has no record, so its words can be split, joined or moved to another sentence.
    """
    marks = marks or marks_of(sentence)
    sentence = marks.only_own(_spelt_out(sentence, marks))
    comments = n.comments(sentence)
    comments.pop(n.GUESS, None)
    return n.with_comments(n.without_confidence(sentence), comments)


def self_contained(sentences: Sequence[Sentence]) -> list[tuple[Sentence, Marks]]:
    """Gives a file's sentences with their marks, rewritten so that each can be read on its own.

    Whether a changed label marks its whole sentence as checked depends on the labels in the rest of
    the file. Without this, parsing the sentences one by one would change that answer.
    """
    return [
        (_spelt_out(sentence, marks) if depends_on_its_file(sentence, marks) else sentence, marks)
        for sentence, marks in zip(sentences, read_marks(sentences))
    ]


def _spelt_out(sentence: Sentence, marks: Marks) -> Sentence:
    """Puts `marks` in MISC, and keeps a copy of the first record, which a parse will replace."""
    comments = n.comments(sentence)
    if comments.get(n.STATUS, "").lower() != n.PARTLY:
        comments[n.STATUS] = n.NO
    if n.GUESS in comments:
        comments.setdefault(n.FIRST_GUESS, comments[n.GUESS])
    confirmed = {
        word: [column for column in marks.own if marks.is_own(column, word)]
        for word in range(len(sentence))
    }
    return n.with_comments(n.with_confirmed(sentence, confirmed), comments)
