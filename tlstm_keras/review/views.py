"""The data that is sent to the page: a sentence, the state of the work, and lists."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ..corpus import MAX_WORDS, Sentence
from ..corpus.marks import marks_of
from ..corpus.marks.notation import COLUMNS, cells
from ..corpus.sentence import UNATTACHED
from ..evaluation.markup import INK, svg
from ..evaluation.tree_svg import Note, tree_picture
from ..parsing.ranking import confidences
from ..parsing.ud import broken_rules
from .entry import Entry, tree_fault
from .session import Session

Json = dict[str, Any]

# A newly transferred parser is under 90% sure of nine arcs in ten, and marking so many would
# point to none. So only the least sure arcs of a sentence are marked, up to this share.
_SURE, _MOST_DOUBTFUL = 0.9, 1 / 3
# The recent accuracy covers about a hundred words: enough to be steady, and few enough to follow
# each retraining.
_RECENT_TREES = 10
_CHARTED_TREES = 60
_FEATURE_LINE_CHARACTERS = 14
# A laptop's screen holds about this many words of a tree, and arcs that span about a third of them.
_WORDS_IN_SIGHT, _ARC_IN_SIGHT = 18, 6
PAGE_ROWS = 50

FILTERS: dict[str, Callable[[Entry], bool]] = {
    "all": lambda entry: True,
    "waiting": lambda entry: entry.is_waiting,
    "checked": lambda entry: entry.is_done,
    "skipped": lambda entry: entry.is_skipped,
    "faulty": lambda entry: entry.breaks_a_rule,
}


def sentence_view(session: Session, position: int) -> Json:
    """Describes a sentence. Its `picture` is escaped SVG, and all else is plain text."""
    entry = session.entries[position]
    sentence = _drawable(entry.shown)
    marks = marks_of(entry.shown)
    picture = tree_picture(sentence, {}, _more_notes(sentence))
    sureness = [
        None if marks.is_own("heads", word) else sure
        for word, sure in enumerate(confidences(sentence))
    ]
    doubtful = doubtful_words(sureness)
    words = [
        {
            "form": form,
            **{column: cells(sentence, column)[word] for column in COLUMNS},
            "own": [column for column in COLUMNS if marks.is_own(column, word)],
            "confidence": sureness[word],
            "doubtful": word in doubtful,
        }
        for word, form in enumerate(sentence.words)
    ]
    size = f"0 0 {picture.width} {picture.height}"
    return {
        "position": position,
        "version": entry.version,
        "id": sentence.comment("sent_id"),
        "state": _state(entry),
        "words": words,
        "tokens": [token._asdict() for token in sentence.tokens()],
        "translations": sentence.translations(),
        "before": session.entries[position - 1].sentence.text if position else "",
        "after": "".join(e.sentence.text for e in session.entries[position + 1 : position + 2]),
        "picture": svg(picture.width, picture.height, picture.content, viewBox=size),
        "rightToLeft": picture.right_to_left,
        "problems": _problems(entry.shown),
    }


def doubtful_words(sureness: Sequence[float | None]) -> set[int]:
    """Picks the words whose arcs to mark, from the confidence of each arc that is a guess."""
    unsure = [
        (sure, word) for word, sure in enumerate(sureness) if sure is not None and sure < _SURE
    ]
    return {word for _, word in sorted(unsure)[: math.ceil(_MOST_DOUBTFUL * len(sureness))]}


def status_view(session: Session) -> Json:
    """Describes how far the work has come, how right the parser was, and the retraining."""
    done = [entry for entry in session.entries if entry.is_done]
    scored = sorted((entry for entry in done if entry.score), key=lambda entry: entry.turn)
    in_turn = [entry for entry in scored if entry.turn]
    retraining = session.retraining
    return {
        "file": str(session.document.path.absolute()),
        "name": session.document.path.name,
        "sentences": len(session.entries),
        "checked": len(done),
        "checkedWords": sum(len(entry.sentence.words) for entry in done),
        "skipped": sum(entry.is_skipped for entry in session.entries),
        "canUndo": bool(session.undoable),
        "canRedo": bool(session.redoable),
        "byWorth": session.order.by_worth,
        "accuracy": {
            "all": _accuracy(scored),
            "recent": _accuracy(in_turn[-_RECENT_TREES:]),
            "each": [_accuracy([entry]) for entry in in_turn[-_CHARTED_TREES:]],
        },
        "retraining": {
            "isPossible": retraining.start is not None,
            "progress": retraining.progress,
            "error": retraining.error,
            "model": str(retraining.output.absolute()) if retraining.is_retrained else None,
            "newTrees": session.new_trees(),
            "treesUntil": session.trees_until_retraining(),
        },
    }


def list_view(session: Session, kind: str, query: str, start: int) -> Json:
    """Lists some of the sentences of a kind in `FILTERS` that hold a text or have that number."""
    query = query.casefold()
    found = [
        (position, entry)
        for position, entry in enumerate(session.entries)
        if FILTERS[kind](entry)
        if not query or query == str(position + 1) or query in entry.searchable
    ]
    if kind == "checked":
        found.sort(key=lambda pair: -pair[1].turn)
    found.sort(key=lambda pair: query != str(pair[0] + 1))
    rows = [
        {"position": position, "text": entry.sentence.text, "state": _state(entry)}
        for position, entry in found[start : start + PAGE_ROWS]
    ]
    return {"rows": rows, "total": len(found)}


def _state(entry: Entry) -> str:
    return "checked" if entry.is_done else "skipped" if entry.is_skipped else "waiting"


def _accuracy(entries: Sequence[Entry]) -> Json:
    """Counts the words, and those whose head, or whose head and label, needed no correction."""
    scores = [entry.score for entry in entries if entry.score]
    words, heads, arcs = map(sum, zip(*scores, (0, 0, 0)))
    return {"trees": len(scores), "words": words, "heads": heads, "arcs": arcs}


def _drawable(sentence: Sentence) -> Sentence:
    """Leaves out any head that lies outside the sentence, as a typing error in a file may."""
    heads = [head if head <= len(sentence) else UNATTACHED for head in cells(sentence, "heads")]
    return replace(sentence, heads=heads)


def _problems(sentence: Sentence) -> list[Json]:
    if len(sentence) > MAX_WORDS:
        return [{"word": 0, "text": f"split this sentence, as the parser takes {MAX_WORDS} words"}]
    if fault := tree_fault(sentence):
        return [{"word": None, "text": fault}]
    roots = [word for word, head in enumerate(cells(sentence, "heads")) if head == 0]
    broken = [(word, "a sentence has only one root") for word in roots[1:]]
    return [{"word": word, "text": text} for word, text in broken + broken_rules(sentence)]


def _more_notes(sentence: Sentence) -> list[list[Note]]:
    """Gives the lines under each word that the page adds to our drawing.

    They name a head that is out of sight. They also show the lemma and the features, since
    accepting a tree accepts those too.
    """
    notes: list[list[Note]] = [[] for _ in sentence.words]
    if len(sentence) > _WORDS_IN_SIGHT:
        for word, (head, label) in enumerate(zip(sentence.heads or (), cells(sentence, "labels"))):
            is_far = head > 0 and abs(head - 1 - word) > _ARC_IN_SIGHT
            text = f"{label} of \u2068{sentence.words[head - 1]}\u2069" if is_far else ""
            notes[word].append(Note("root" if head == 0 else text, "label", INK))
    if any(lemma not in ("_", word) for lemma, word in zip(sentence.lemmas or (), sentence.words)):
        for lines, lemma in zip(notes, cells(sentence, "lemmas")):
            lines.append(Note("" if lemma == "_" else lemma, "lemma"))
    for lines, feats in zip(notes, sentence.feats or ()):
        pairs = (feature.partition("=") for feature in feats.split("|") if feature != "_")
        values = " ".join(name if value == "Yes" else value for name, _, value in pairs)
        lines += [Note(line, "feats") for line in textwrap.wrap(values, _FEATURE_LINE_CHARACTERS)]
    return notes
