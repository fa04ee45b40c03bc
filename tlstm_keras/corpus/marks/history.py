"""Reading a sentence's history from its marks: the first guess, and who wrote what."""

from typing import Literal, NamedTuple

from ..sentence import Sentence
from .notation import FIRST_GUESS, GUESS, TURN, cells, comments
from .record import BLANK, GIVEN, Record, codes, read_record


class FirstGuess(NamedTuple):
    """How right a parser was before a sentence was corrected.

    Attributes:
        words: those whose head it guessed, and those that a person has cut differently since.
        heads: how many of them had the head that they have now.
        arcs: how many had both the head and the label, with its subtype.
    """

    words: int
    heads: int
    arcs: int


def first_guess(sentence: Sentence) -> FirstGuess | None:
    """Scores the guess that stood before any correction, or gives `None` if there was none."""
    record = _first_record(sentence)
    if record is None:
        return None
    labels = zip(record.codes["labels"], codes(sentence, "labels"))
    guesses = zip(record.codes["heads"], record.heads, cells(sentence, "heads"), labels)
    right = [
        (head in same, head in same and old == new)
        for word, (code, same, head, (old, new)) in enumerate(guesses)
        if code not in (None, BLANK, GIVEN) or word in record.recut
    ]
    if not right:
        return None
    return FirstGuess(len(right), sum(head for head, _ in right), sum(arc for _, arc in right))


def is_corrected(sentence: Sentence) -> bool:
    """Says whether the sentence has been corrected. The first correction saves the first guess."""
    return FIRST_GUESS in comments(sentence)


def turn_of(sentence: Sentence) -> int:
    """Gives the sentence's place in the order of acceptance, or 0 if that was not recorded."""
    turn = comments(sentence).get(TURN, "")
    return int(turn) if turn.isdecimal() else 0


def source_of(sentence: Sentence, column: str) -> set[Literal["parser", "person"]]:
    """Says who wrote the lemmas or the features that a sentence has now, checked or not."""
    own, now = comments(sentence), codes(sentence, column)
    texts = (own[key] for key in (GUESS, FIRST_GUESS) if key in own)
    records = [read_record(text, sentence).codes[column] for text in texts]
    return {
        "parser" if code in guesses else "person"
        for code, *guesses in zip(now, *records)
        if code != BLANK
    }


def _first_record(sentence: Sentence) -> Record | None:
    own = comments(sentence)
    text = own.get(FIRST_GUESS) or own.get(GUESS)
    return None if text is None else read_record(text, sentence)
