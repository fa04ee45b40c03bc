"""What a parse must keep of each sentence, and how its result is marked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..corpus import Sentence, check_tree
from ..corpus.marks import Marks, is_marked, read_marks, with_guesses
from ..corpus.marks.notation import WORD_COLUMNS, without_confidence
from ..corpus.marks.ownership import filled_cells
from ..corpus.sentence import UNATTACHED
from ..outputs import WORD_OUTPUTS
from .scores import Evidence

_NOTHING_OWN = Marks({})
# The score of an arc that a given head rules out. It is finite, as marginals need.
_RULED_OUT = -60.0


@dataclass(frozen=True)
class Keeping:
    """What the caller wants kept of the input.

    Attributes:
        tags, arcs: keep those that the sentences have, whoever made them.
        closed_columns: `lemmas` or `feats`, if the input is known to have some.
        marked_files: the files that are known to have marks. All else in them is a person's work.
        marks_all: mark even the parses of sentences that came as plain CoNLL-U.
    """

    tags: bool = False
    arcs: bool = False
    closed_columns: frozenset[str] = frozenset()
    marked_files: frozenset[str] = frozenset()
    marks_all: bool = False

    def having_seen(self, sentences: Sequence[Sentence]) -> "Keeping":
        """Adds the filled columns and the marks that these sentences show."""
        files = self.marked_files | {_file(s) for s in sentences if is_marked(s)}
        plain = [s for s in sentences if _file(s) not in files] if files else sentences
        closed = self.closed_columns | filled_columns(plain)
        return replace(self, closed_columns=closed, marked_files=files)


class Request(NamedTuple):
    """A sentence on its way through a parser.

    Attributes:
        given: the sentence as it came.
        sentence: the same without an earlier parse's guesses, for the parser to fill.
        marks: what is a person's own in it, or `None` if its parse is not to be marked.
    """

    given: Sentence
    sentence: Sentence
    evidence: Evidence
    marks: Marks | None

    @property
    def is_checked(self) -> bool:
        return self.marks is not None and self.marks.is_checked

    def result(self, parsed: Sentence) -> Sentence:
        """Marks the parse. A checked sentence comes back exactly as it came."""
        if self.marks is None:
            return parsed
        return self.given if self.is_checked else with_guesses(parsed, self.given, self.marks)

    def conditioned(self, scores: np.ndarray) -> np.ndarray:
        """Gives the `w × (w+1)` scores with all alternatives to the given heads ruled out."""
        if self.evidence.heads is None:
            return scores
        heads = np.array(self.evidence.heads)
        attached = np.flatnonzero(heads != UNATTACHED)
        scores = scores.copy()
        scores[attached] = _RULED_OUT
        scores[attached, heads[attached]] = 0
        return scores


def requests(chunks: Iterable[list[Sentence]], keeping: Keeping) -> Iterator[list[Request]]:
    """Works out what is given in each sentence. It refuses given heads that can be in no tree."""
    for chunk in chunks:
        keeping = keeping.having_seen(chunk)
        files, bare = keeping.marked_files, Evidence(closed_columns=keeping.closed_columns)
        in_marked_file = [bool(files) and _file(sentence) in files for sentence in chunk]
        marks = iter(read_marks([s for s, inside in zip(chunk, in_marked_file) if inside]))
        made = [
            _marked(sentence, next(marks), keeping) if inside else _plain(sentence, bare, keeping)
            for sentence, inside in zip(chunk, in_marked_file)
        ]
        for request in made:
            if request.evidence.heads is not None:
                check_tree(replace(request.given, heads=request.evidence.heads), gaps=True)
        yield made


def filled_columns(sentences: Sequence[Sentence]) -> frozenset[str]:
    """Finds the word outputs that have any value. Interlinear sentences do not count."""
    return frozenset(
        name
        for name in WORD_OUTPUTS
        if any(set(getattr(s, name) or ()) - {"_"} for s in sentences if not s.interlinear)
    )


def _file(sentence: Sentence) -> str:
    return sentence.origin.rpartition(":")[0]


def _marked(sentence: Sentence, marks: Marks, keeping: Keeping) -> Request:
    own = without_confidence(marks.only_own(sentence))
    arcs = sentence if keeping.arcs else own
    evidence = Evidence(
        tags=sentence.tags if keeping.tags else own.tags,
        heads=arcs.heads,
        labels=arcs.labels,
        closed_columns=frozenset(filter(marks.owns_all, WORD_COLUMNS)),
    )
    return Request(sentence, own, evidence, marks)


def _plain(sentence: Sentence, bare: Evidence, keeping: Keeping) -> Request:
    evidence = bare
    if sentence.interlinear:
        evidence = Evidence(tags=sentence.tags)
    elif keeping.tags:
        evidence = evidence._replace(tags=sentence.tags)
    if keeping.arcs:
        evidence = evidence._replace(heads=sentence.heads, labels=sentence.labels)
    marks = None
    if sentence.from_text or sentence.interlinear or keeping.marks_all:
        marks = _given_marks(sentence, evidence)
    return Request(sentence, without_confidence(sentence), evidence, marks)


def _given_marks(sentence: Sentence, evidence: Evidence) -> Marks:
    """Marks the values that a parse keeps as the person's own."""
    closed = frozenset() if sentence.from_text else evidence.closed_columns
    kept = evidence.tags, evidence.heads, evidence.labels, sentence.lemmas, sentence.feats
    if not (closed or any(kept)):
        return _NOTHING_OWN
    columns = zip(("tags", "heads", "labels", *WORD_COLUMNS), kept)
    own = {column: filled_cells(sentence, column) for column, values in columns if values}
    own |= {column: [True] * len(sentence) for column in closed}
    return Marks({column: mine for column, mine in own.items() if any(mine)})
