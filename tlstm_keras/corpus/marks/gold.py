"""What may be learnt from some sentences: a person's values, and none of a parser's guesses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...support.errors import InputError
from ..sentence import Sentence
from .notation import is_marked, without_marks
from .ownership import Marks, read_marks

HOW_TO_CHECK = (
    "correct some trees, with `tlstm review` or in an editor, or write `# tlstm_checked = yes` "
    "above those that are right as they are"
)


class Annotation(NamedTuple):
    """Sentences with no guesses and no marks.

    Attributes:
        trees: those that have any head, tag or label. They may have gaps. One that is not checked
            whole is `from_text`, since nobody has vouched for its words either.
        unchecked: those that have no head or label. One that has tags is also in `trees`.
        guessed: the number of sentences from which guesses were removed.
    """

    trees: list[Sentence]
    unchecked: list[Sentence]
    guessed: int


def annotation_of(sentences: Sequence[Sentence]) -> Annotation:
    """Takes a person's own annotation from the sentences of one file, without any guesses."""
    own, guessed = list(sentences), 0
    if any(map(is_marked, sentences)):
        all_marks = read_marks(sentences)
        own = list(map(_own_part, sentences, all_marks))
        guessed = sum(is_marked(s) and not m.is_checked for s, m in zip(sentences, all_marks))
    return Annotation(
        [s for s in own if s.tags or s.heads or s.labels],
        [s for s in own if not (s.heads or s.labels)],
        guessed,
    )


def to_learn(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Gives the trees to learn from among sentences that a program hands to a trainer.

    If all come straight from a parser and none is corrected, the program means to learn from
    that parser, and they are taken as they are.
    """
    annotation = annotation_of(sentences)
    if is_deliberate(sentences, annotation.guessed):
        return [replace(without_marks(sentence), from_text=False) for sentence in sentences]
    if sentences and not annotation.trees:
        raise InputError(f"{sentences[0].origin}: {nothing_to_learn(annotation)}")
    return annotation.trees


def is_deliberate(sentences: Sequence[Sentence], unchecked: int) -> bool:
    """Says whether all sentences are unchecked parses that a program has only just made."""
    return unchecked == len(sentences) and all(sentence.predicted for sentence in sentences)


def nothing_to_learn(annotation: Annotation) -> str:
    """Says why sentences without any heads give no parser."""
    if annotation.guessed:
        return f"no tree here is checked, and a parser's own guesses are not learnt: {HOW_TO_CHECK}"
    return "there are no trees to learn from here: no word has a HEAD"


def _own_part(sentence: Sentence, marks: Marks) -> Sentence:
    if not is_marked(sentence):
        return sentence
    own = without_marks(marks.only_own(sentence))
    # Features are kept only if all are the person's, since a gap would teach that a word has none.
    feats = own.feats if marks.owns_all("feats") else None
    return replace(own, feats=feats, from_text=not marks.is_checked)
