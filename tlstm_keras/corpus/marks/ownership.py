"""Deciding which values of a sentence are a person's own, and which are a parser's guesses."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..sentence import Sentence
from . import notation as n
from .notation import COLUMNS, TREE_COLUMNS, as_column, blank_of, cells
from .record import GIVEN, Record, codes, format_record, read_record

# If one label became another in this many sentences, and is left in none, we take it for a search
# and replace. With fewer, a person may well have corrected each one.
_LEAST_RENAMED_SENTENCES = 5


class Marks(NamedTuple):
    """Which values in a sentence of w words are a person's own.

    Attributes:
        own: w booleans for each of `COLUMNS` in which any value is theirs.
        is_checked: every head and label is theirs, and so are the tags, if it has any.
    """

    own: Mapping[str, Sequence[bool]]
    is_checked: bool = False

    def is_own(self, column: str, word: int) -> bool:
        """Says whether a cell is the person's. Words are counted from 0."""
        return column in self.own and self.own[column][word]

    def owns_all(self, column: str) -> bool:
        return all(self.own.get(column, [False]))

    def only_own(self, sentence: Sentence) -> Sentence:
        """Empties every cell of the sentence that holds a guess."""
        columns: dict[str, Any] = dict.fromkeys(COLUMNS)
        for column, own in self.own.items():
            pairs = zip(cells(sentence, column), own)
            columns[column] = as_column(
                [v if mine else blank_of(column) for v, mine in pairs], column
            )
        return replace(sentence, **columns)


@dataclass
class _Edits:
    """How a sentence differs from its record. A label is known here by its code.

    Attributes:
        own: the cells that were given, changed or confirmed.
        is_whole: the person has vouched for the whole sentence, or has changed a head.
        relabelled: the old and new labels of the changes that may imply the same.
        standing_labels: the guessed labels that are unchanged.
    """

    own: dict[str, list[bool]] = field(default_factory=dict)
    is_whole: bool = False
    relabelled: set[tuple[str, str]] = field(default_factory=set)
    standing_labels: set[str] = field(default_factory=set)


def read_marks(sentences: Sequence[Sentence]) -> list[Marks]:
    """Gives the marks of a file's sentences. All values of an unmarked one are a person's.

    A changed head or label makes the whole sentence theirs, unless the label was replaced
    throughout these sentences. Any other change makes only its own cell theirs.
    """
    edits = list(map(_edits, sentences))
    standing = set().union(*(edit.standing_labels for edit in edits))
    counts = Counter(change for edit in edits for change in edit.relabelled)
    renamed = {
        (old, new)
        for (old, new), count in counts.items()
        if count >= _LEAST_RENAMED_SENTENCES and old not in standing
    }
    return [
        _marks(sentence, edit.own, edit.is_whole or bool(edit.relabelled - renamed))
        for sentence, edit in zip(sentences, edits)
    ]


def marks_of(sentence: Sentence) -> Marks:
    """Gives the marks of one sentence. Use `read_marks` to detect a file-wide change of label."""
    return read_marks([sentence])[0]


def depends_on_its_file(sentence: Sentence, marks: Marks) -> bool:
    """Says whether `read_marks` could give the sentence other marks among other sentences."""
    if "labels" not in marks.own:
        return False
    edits = _edits(sentence)
    return bool(edits.relabelled) and not edits.is_whole


def filled_cells(sentence: Sentence, column: str) -> list[bool]:
    blank = blank_of(column)
    return [value != blank for value in cells(sentence, column)]


def _marks(sentence: Sentence, own: dict[str, list[bool]], is_whole: bool) -> Marks:
    if is_whole:
        own = own | {c: [True] * len(sentence) for c in COLUMNS if getattr(sentence, c)}
    for column in own.keys() & TREE_COLUMNS:  # A gap here asks for a new guess.
        own[column] = list(map(bool.__and__, own[column], filled_cells(sentence, column)))
    marks = Marks({column: mine for column, mine in own.items() if any(mine)})
    needed = ("heads", "labels") if sentence.tags is None else TREE_COLUMNS
    return Marks(marks.own, all(map(marks.owns_all, needed)))


def _edits(sentence: Sentence) -> _Edits:
    comments = n.comments(sentence)
    status = n.status_of(sentence, comments) if comments else n.YES
    if status == n.YES:
        return _Edits(is_whole=True)
    confirmed = n.confirmed_cells(sentence)
    edits = _Edits()
    if comments.get(n.GUESS) == format_record(sentence, {}):
        edits.standing_labels = set(codes(sentence, "labels"))
    elif n.GUESS in comments:
        edits = _compared(sentence, read_record(comments[n.GUESS], sentence), confirmed)
    for word, columns in confirmed.items():
        for column in columns:
            edits.own.setdefault(column, [False] * len(sentence))[word] = True
    return replace(edits, is_whole=False, relabelled=set()) if status == n.PARTLY else edits


def _compared(
    sentence: Sentence, record: Record, confirmed: Mapping[int, frozenset[str]]
) -> _Edits:
    edits = _Edits()
    heads, labels = cells(sentence, "heads"), cells(sentence, "labels")
    for column in COLUMNS:
        then = record.codes[column]
        if column == "heads":
            guesses = zip(then, heads, record.heads)
            own = [code is not None and head not in same for code, head, same in guesses]
        else:
            own = [old not in (None, new) for old, new in zip(then, codes(sentence, column))]
        if any(own):
            edits.own[column] = own

    def changed(column: str) -> list[int]:
        """Lists the words with a new value that no `Checked=` limits to its own cell."""
        values, blank = cells(sentence, column), blank_of(column)
        return [
            word
            for word, is_own in enumerate(edits.own.get(column, ()))
            if is_own and record.codes[column][word] != GIVEN
            if values[word] != blank and column not in confirmed.get(word, ())
        ]

    old_labels, new_labels = record.codes["labels"], codes(sentence, "labels")
    edits.standing_labels = {new for old, new in zip(old_labels, new_labels) if old == new}
    edits.relabelled = {
        (str(old_labels[word]), new_labels[word])
        for word in changed("labels")
        # Cutting a sentence in two needs a new root, which does not show that the rest was checked.
        if not (word in record.orphans and labels[word] == "root")
    }
    # Editors keep both roots when they join two sentences. If only one is left, a person has
    # changed a head.
    is_joined = None in record.codes["heads"] and heads.count(0) == 1
    edits.is_whole = is_joined or bool(changed("heads"))
    return edits
