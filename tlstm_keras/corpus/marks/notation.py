"""How the marks are written in comments and in MISC.

ArboratorGrew keeps a comment only if it is `# key = value` with a key of its own, and sorts MISC.
So each key is used once, no value has an equals sign, and no order matters.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...support.errors import InputError
from ..sentence import UNATTACHED, Sentence

STATUS, GUESS, FIRST_GUESS, SKIPPED, TURN = "checked", "guess", "first_guess", "skipped", "turn"
YES, NO, PARTLY = "yes", "no", "partly"

TREE_COLUMNS = ("tags", "heads", "labels")
WORD_COLUMNS = ("lemmas", "feats")
COLUMNS = (*TREE_COLUMNS, *WORD_COLUMNS)
"""The fields of a `Sentence` that a parser fills. In `WORD_COLUMNS`, `_` can be a real answer."""

_PREFIX = "tlstm_"
COMMENT = re.compile(
    rf"#[ \t]*{_PREFIX}({STATUS}|{GUESS}|{FIRST_GUESS}|{SKIPPED}|{TURN})[ \t]*=(.*)", re.IGNORECASE
)
_CONFIRMED, _CONFIDENCE = "Checked", "Confidence"
_CELL_NAMES = dict(zip(COLUMNS, ("Tag", "Head", "Label", "Lemma", "Feats")))
# What a person may write after `Checked=`, in lower case.
_COLUMNS_NAMED = {
    **{name.lower(): (column,) for column, name in _CELL_NAMES.items()},
    "upos": ("tags",),
    "deprel": ("labels",),
    YES: COLUMNS,
}


def blank_of(column: str) -> Any:
    """Gives the value of an empty cell."""
    return UNATTACHED if column == "heads" else "_"


def cells(sentence: Sentence, column: str) -> Sequence[Any]:
    """Gives a column's values, or a blank for each word if the sentence lacks the column."""
    return getattr(sentence, column) or (blank_of(column),) * len(sentence)


def as_column(values: Sequence[Any], column: str) -> tuple[Any, ...] | None:
    """Gives the values as a reader would: `None` if all are empty."""
    return None if values.count(blank_of(column)) == len(values) else tuple(values)


def comments(sentence: Sentence) -> dict[str, str]:
    """Gives the values of our comments by key. A `yes` that is added beside a `no` counts."""
    found: dict[str, str] = {}
    for _, line in sentence.other_lines:
        if match := COMMENT.match(line):
            key, value = match[1].lower(), match[2].strip()
            if key not in found or value.lower() == YES:
                found[key] = value
    return found


def is_marked(sentence: Sentence) -> bool:
    """Says whether the sentence has any of our comments."""
    return bool(comments(sentence))


def status_of(sentence: Sentence, own_comments: Mapping[str, str]) -> str:
    """Gives `YES`, `NO` or `PARTLY` for a marked sentence."""
    status = own_comments.get(STATUS, NO).lower()
    if status not in (YES, NO, PARTLY):
        raise InputError(
            f"{sentence.origin}: `# {_PREFIX}{STATUS}` of this sentence must be {YES}, {NO} or "
            f"{PARTLY}, not {own_comments[STATUS]!r}"
        )
    return status


def comment_lines(sentence: Sentence, values: Mapping[str, str]) -> tuple[tuple[int, str], ...]:
    """Gives the sentence's `other_lines` with these comments in place of all of ours."""
    lines = [line for line in sentence.other_lines if not COMMENT.match(line[1])]
    end = 0
    while end < len(lines) and lines[end][0] == 0 and not lines[end][1][:1].isdigit():
        end += 1
    lines[end:end] = [(0, f"# {_PREFIX}{key} = {value}") for key, value in values.items()]
    return tuple(lines)


def with_comments(sentence: Sentence, values: Mapping[str, str]) -> Sentence:
    """Puts these comments in place of all of ours."""
    return replace(sentence, other_lines=comment_lines(sentence, values))


def confirmed_cells(sentence: Sentence) -> dict[int, frozenset[str]]:
    """Gives the columns that `Checked=` in MISC names, for each word that has it."""
    if sentence.misc is None or f"{_CONFIRMED.lower()}=" not in "".join(sentence.misc).lower():
        return {}
    found = {word: _confirmed(notes) for word, notes in enumerate(sentence.misc)}
    return {word: columns for word, columns in found.items() if columns}


def with_confirmed(sentence: Sentence, confirmed: Mapping[int, Collection[str]]) -> Sentence:
    """Makes `Checked=` name these columns for these words, and removes it from the others."""
    misc = []
    for word, notes in enumerate(cells(sentence, "misc")):
        kept = [note for note in notes.split("|") if note != "_" and not _confirmed(note)]
        names = sorted(_CELL_NAMES[column] for column in confirmed.get(word, ()))
        misc.append("|".join(kept + [f"{_CONFIRMED}={','.join(names)}"] * bool(names)) or "_")
    return replace(sentence, misc=as_column(misc, "misc"))


def _confirmed(notes: str) -> frozenset[str]:
    columns: list[str] = []
    for note in notes.lower().split("|"):
        key, _, names = note.partition("=")
        if key.strip() == _CONFIRMED.lower():
            columns += [
                c for name in names.split(",") for c in _COLUMNS_NAMED.get(name.strip(), ())
            ]
    return frozenset(columns)


def without_confidence(sentence: Sentence) -> Sentence:
    """Removes `Confidence=` from MISC, since an earlier parse's values are out of date."""
    key = f"{_CONFIDENCE}="
    if sentence.misc is None or key not in "".join(sentence.misc):
        return sentence
    misc = [
        "|".join(note for note in notes.split("|") if not note.startswith(key)) or "_"
        for notes in sentence.misc
    ]
    return replace(sentence, misc=as_column(misc, "misc"))


def without_marks(sentence: Sentence) -> Sentence:
    """Removes our comments, `Checked=` and `Confidence=`. `place` still finds each word's line."""
    if not is_marked(sentence):
        return sentence
    lines = comment_lines(sentence, {})
    name, _, first = sentence.origin.rpartition(":")
    removed = len(sentence.other_lines) - len(lines)
    origin = f"{name}:{int(first) + removed}" if first.isdecimal() else sentence.origin
    bare = without_confidence(replace(sentence, other_lines=lines, origin=origin))
    return with_confirmed(bare, {}) if confirmed_cells(bare) else bare
