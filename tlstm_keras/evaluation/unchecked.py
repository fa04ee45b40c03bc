"""Keeping a parser's guesses out of the gold, and a person's work out of a parser's score."""

from collections.abc import Sequence

from ..corpus import Sentence
from ..corpus.marks import is_marked, read_marks
from ..corpus.marks.gold import HOW_TO_CHECK, is_deliberate
from ..support.errors import InputError
from ..support.progress import log


def unchecked_gold(gold: Sequence[Sentence]) -> frozenset[int]:
    """Gives the indices of the gold sentences that are unchecked. It raises if all of them are."""
    if not any(map(is_marked, gold)):
        return frozenset()
    unchecked = frozenset(i for i, marks in enumerate(read_marks(gold)) if not marks.is_checked)
    if is_deliberate(gold, len(unchecked)):
        log.warning("The gold is a parser's own guesses, so the scores show only agreement")
        return frozenset()
    if len(unchecked) == len(gold):
        raise InputError(
            f"{_name(gold)}: no tree of this gold is checked, and a parser's own guesses cannot "
            f"score it: {HOW_TO_CHECK}"
        )
    return unchecked


def warn_of_marks(gold: Sequence[Sentence], system: Sequence[Sentence], unchecked: int) -> None:
    """Warns if the gold has unchecked guesses, or the system has a person's corrections."""
    if unchecked:
        log.warning(
            "%s: %d of the %d gold trees are unchecked guesses of a parser, wholly or in part, and "
            "are not scored. If some are right as they are, mark them `# tlstm_checked = yes`",
            _name(gold),
            unchecked,
            len(gold),
        )
    marked = list(filter(is_marked, system))
    if corrected := sum("heads" in marks.own for marks in read_marks(marked)):
        log.warning(
            "%s: %d of these trees have heads that a person gave or checked, so the scores are "
            "not the parser's. `tlstm parse --afresh` gives its own trees",
            _name(system),
            corrected,
        )


def _name(sentences: Sequence[Sentence]) -> str:
    return sentences[0].origin.rpartition(":")[0] or sentences[0].origin
