"""A review session: the changes that the user can make to a file, and undoing them."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Self

from ..corpus import MAX_WORDS, Sentence
from ..corpus.conllu_format import has_every_head
from ..corpus.identifiers import Identifiers
from ..corpus.marks import is_corrected, is_marked, mark_checked, mark_skipped, marks_of
from ..corpus.marks.notation import without_confidence
from ..support.errors import InputError
from . import cutting
from .document import Change, Document, OutOfDateError
from .entry import Entry, tree_fault
from .order import Order
from .retraining import Retraining

# Fewer new trees than this, or than this share of all, would hardly change the parser.
RETRAIN_EVERY, _LEAST_NEW_SHARE = 5, 0.1


class Session:
    """The review of one file. Sentences are named by their position, counted from 0.

    Each change is on the disk when its method returns. It is for one thread at a time.

    Attributes:
        retrain_every: how many newly checked trees start a retraining. With 0, none does.
        resources: what `close` lets go of.
    """

    def __init__(
        self, document: Document, retraining: Retraining, retrain_every: int = RETRAIN_EVERY
    ) -> None:
        self.document, self.retraining, self.retrain_every = document, retraining, retrain_every
        self.order = Order()
        self.undoable: list[Change] = []
        self.redoable: list[Change] = []
        self.resources = contextlib.ExitStack()
        self.resources.callback(self.order.close)
        self.resources.callback(retraining.close)
        is_up_to_date = retraining.has_learnt(document.content)
        self._learnt = self._done() if is_up_to_date else set()
        if retraining.other_trees and self.trees_until_retraining() and not is_up_to_date:
            self.retrain()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops any retraining, and frees the file for another review."""
        self.resources.close()

    @property
    def entries(self) -> Sequence[Entry]:
        return self.document.entries

    def next(self, after: int | None = None) -> int | None:
        """Opens the sentence to check next and gives its position, or `None` if none is waiting."""
        position = self.order.next(self.entries, after)
        if position is not None:
            self.open(position)
        return position

    def open(self, position: int) -> Sentence:
        """Gives a sentence to show.

        The newest parser reparses it first, unless the user has begun to correct it.
        """
        entry, parser = self.entries[position], self.retraining.parser
        is_begun = entry.is_pinned or is_corrected(entry.sentence)
        if entry.parsed_by is not parser and not (is_begun and _is_whole(entry.shown)):
            parsed = self._parsed(entry.sentence)
            if parsed is not entry.sentence:
                entry.show(parsed, parser)
        return entry.shown

    def position_of(self, version: int) -> int:
        """Finds the sentence that a page was given as this version, if it is still the same."""
        for position, entry in enumerate(self.entries):
            if entry.version == version:
                return position
        raise OutOfDateError

    def correct(self, position: int, correction: Callable[[Sentence], Sentence]) -> Sentence:
        """Changes a sentence, parses the rest of it again, and gives the result."""
        entry = self.entries[position]
        self._replace([entry], [self._parsed(correction(entry.shown))])
        return self.entries[position].shown

    def accept(self, position: int) -> None:
        """Records that a sentence is right as it is shown."""
        entry = self.entries[position]
        if fault := tree_fault(entry.shown):
            raise InputError(f"This is not a tree yet: {fault}.")
        if not _is_whole(entry.shown):
            raise InputError("This is not a tree yet: each word needs a head and a label.")
        turn = entry.turn or 1 + max(other.turn for other in self.entries)
        self._replace([entry], [mark_checked(without_confidence(entry.shown), turn)])

    def skip(self, position: int) -> None:
        """Puts an unchecked sentence aside, with any corrections, so that `next` passes it over."""
        entry = self.entries[position]
        if not entry.is_done:
            self._replace([entry], [mark_skipped(entry.shown)])

    def split(self, position: int, word: int) -> None:
        """Begins a new sentence at a word, which is counted from 0."""
        entry, ids = self.entries[position], Identifiers()
        for other in self.entries:
            ids.claim(other.sentence.comment("sent_id") or "")
        new_id = ids.claim(entry.shown.comment("sent_id") or "")
        halves = cutting.split_sentence(entry.shown, word, new_id)
        self._replace([entry], list(map(self._parsed, halves)))

    def join(self, position: int) -> None:
        """Joins the next sentence on to this one."""
        pair = self.entries[position : position + 2]
        if len(pair) < 2:
            raise InputError("This is the last sentence, so there is none to join it to.")
        self._replace(pair, [self._parsed(cutting.join_sentences(pair[0].shown, pair[1].shown))])

    def undo(self) -> int:
        """Takes back the last change, and gives the position of its sentence."""
        return self._take_back(self.undoable, self.redoable, "undo")

    def redo(self) -> int:
        """Makes the change that was last undone again, and gives the position of its sentence."""
        return self._take_back(self.redoable, self.undoable, "redo")

    def new_trees(self) -> int:
        """Counts the checked trees that no finished or running training has included."""
        return len(self._done() - self._learnt)

    def trees_until_retraining(self) -> int | None:
        """Says how many more trees will start a retraining, or gives `None` if none will."""
        if not (self.retrain_every and self.retraining.start):
            return None
        needed = max(self.retrain_every, int(_LEAST_NEW_SHARE * len(self._learnt)))
        return max(needed - self.new_trees(), 0)

    def retrain(self) -> None:
        """Starts a retraining in the background, unless one is running."""
        if self.retraining.progress is None:
            self._learnt = self._done()
            self.retraining.begin(self.document.path, self.document.content)

    def retrain_if_due(self) -> None:
        """Starts a retraining if there are enough new trees for one."""
        if self.trees_until_retraining() == 0:
            self.retrain()

    def _done(self) -> set[bytes]:
        return {entry.content for entry in self.entries if entry.is_done}

    def _parsed(self, sentence: Sentence) -> Sentence:
        """Reparses a sentence and keeps the user's values. An unparsable one stays as it is."""
        marks = marks_of(sentence)
        if marks.is_checked or len(sentence) > MAX_WORDS or tree_fault(marks.only_own(sentence)):
            return sentence
        keep = not is_marked(sentence)  # All that such a sentence has is a person's work.
        parser = self.retraining.parser
        return parser.parse([sentence], keep_tags=keep, keep_arcs=keep, confidence=True)[0]

    def _replace(self, entries: Sequence[Entry], sentences: Sequence[Sentence]) -> None:
        change = Change(entries, list(map(Entry, sentences)))
        self.document.apply(change)
        for entry in entries:
            # After an undo, a parser that has learnt this tree must not be credited with it.
            entry.is_pinned = True
        self.undoable.append(change)
        self.redoable.clear()

    def _take_back(self, source: list[Change], target: list[Change], name: str) -> int:
        if not source:
            raise InputError(f"There is nothing to {name}.")
        change = source[-1].reversed()
        try:
            position = self.document.apply(change)
        except OutOfDateError:
            source.pop()
            raise InputError(
                f"Another program has changed that sentence, so there is no way to {name} it."
            ) from None
        source.pop()
        target.append(change)
        return position


def _is_whole(sentence: Sentence) -> bool:
    return has_every_head(sentence) and "_" not in (sentence.labels or "_")
