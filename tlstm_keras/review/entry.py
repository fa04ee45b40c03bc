"""One sentence of the file under review, with cached facts about it."""

import itertools
from dataclasses import replace
from functools import cached_property

from ..corpus import Sentence, check_tree, format_conllu
from ..corpus.marks import FirstGuess, Marks, first_guess, is_skipped, marks_of, turn_of
from ..parsing.ud import broken_rules
from ..support.errors import InputError

_versions = itertools.count(1)


class Entry:
    """A sentence as the file has it. A change to the sentence makes a new entry.

    Attributes:
        shown: what the page shows and the user corrects, which may be a newer parse.
        version: a number that no other entry and no other `shown` has. A page sends it back with
            each change, so that nobody changes or accepts a tree that they have not seen.
        parsed_by: the parser whose guesses `shown` has, if that is known.
        is_pinned: the user has acted on `shown`, so no later parser may replace it.
        is_done: it is a whole tree, and all of it is the user's.
    """

    def __init__(self, sentence: Sentence, marks: Marks | None = None) -> None:
        self.sentence = self.shown = sentence
        self.version = next(_versions)
        self.parsed_by: object = None
        self.is_pinned = False
        self.content = format_conllu(sentence).encode()
        self.marks = marks or marks_of(sentence)
        self.is_done = self.marks.is_checked and tree_fault(sentence) is None
        self.is_skipped = not self.is_done and is_skipped(sentence)
        self.turn = turn_of(sentence)

    def show(self, parsed: Sentence, parser: object) -> None:
        """Shows a newer parse, which reaches the file only when the user acts on it."""
        self.shown, self.parsed_by, self.version = parsed, parser, next(_versions)

    @property
    def is_waiting(self) -> bool:
        return not (self.is_done or self.is_skipped)

    @cached_property
    def score(self) -> FirstGuess | None:
        """Says how right the parser was before the corrections, if the sentence is done."""
        return first_guess(self.sentence) if self.is_done else None

    @cached_property
    def breaks_a_rule(self) -> bool:
        return self.is_done and bool(broken_rules(self.sentence))

    @cached_property
    def searchable(self) -> str:
        """Gives the id, the text and the translations, without regard to case."""
        sentence = self.sentence
        parts = sentence.comment("sent_id") or "", sentence.text, *sentence.translations().values()
        return "\n".join(parts).casefold()


def tree_fault(sentence: Sentence) -> str | None:
    """Says what is wrong if the heads form a cycle or lie outside the sentence."""
    try:
        check_tree(replace(sentence, origin=""), gaps=True)
    except InputError as error:
        return str(error).removeprefix(": ")
    return None
