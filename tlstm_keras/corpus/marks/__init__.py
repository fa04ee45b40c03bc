"""The marks by which a CoNLL-U file tells a person's work from a parser's guesses.

A parser records what it guessed in a comment. A value that differs from the record, or that a
mark confirms, is the person's own. `docs/treebank.md` describes the marks and their meaning.
"""

from .editing import (
    is_skipped,
    mark_checked,
    mark_skipped,
    mark_unchecked,
    self_contained,
    with_cells,
    with_guesses,
    without_guesses,
)
from .gold import Annotation, annotation_of, to_learn
from .history import FirstGuess, first_guess, is_corrected, source_of, turn_of
from .notation import is_marked, without_marks
from .ownership import Marks, marks_of, read_marks

__all__ = [
    "Annotation",
    "FirstGuess",
    "Marks",
    "annotation_of",
    "first_guess",
    "is_corrected",
    "is_marked",
    "is_skipped",
    "mark_checked",
    "mark_skipped",
    "mark_unchecked",
    "marks_of",
    "read_marks",
    "self_contained",
    "source_of",
    "to_learn",
    "turn_of",
    "with_cells",
    "with_guesses",
    "without_guesses",
    "without_marks",
]
