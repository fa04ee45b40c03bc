"""The chance that each word's head is right, as `Confidence=0.987` in MISC.

For a parser that has learnt a treebank, it is the probability of the arc. A transferred parser has
learnt the sources' votes, and is as sure of their errors as of the rest. Its probabilities are
therefore weighed together with other clues.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .. import trees
from ..corpus import Sentence
from ..corpus.marks.notation import without_confidence as without_confidence
from ..corpus.sentence import UNATTACHED

_KEY = "Confidence="
# Log-odds are bounded as if no probability were nearer than this to 0 or 1.
_LEAST_DOUBT = 0.01

# The weights of a logistic regression on source languages, from `scripts.ship_confidence`.
CLUE_WEIGHTS = {
    "constant": -0.63,
    "log-odds of the arc": 0.7,
    "probability of the neighbours' arcs": 0.51,
    "head is a neighbour": 0.68,
    "log of the head's dependents": -0.09,
    "log of the word's dependents": -0.12,
    "head is the root word": -0.33,
    "final punctuation": 0.55,
}


def with_confidence(
    parse: Sentence, scores: np.ndarray, given_heads: Sequence[int] | None, transferred: bool
) -> Sentence:
    """Adds the confidence in each head to MISC, given the `w × (w+1)` scores behind the parse.

    Args:
        given_heads: those that the parser was told, with gaps. The scores leave no doubt of them.
    """
    chances = arc_probabilities(parse, scores)
    if transferred and len(parse) > 1:
        log_odds = sum(CLUE_WEIGHTS[name] * clue for name, clue in clues(parse, chances).items())
        is_guess = np.equal(given_heads or UNATTACHED, UNATTACHED)
        chances = np.where(is_guess, 1 / (1 + np.exp(-log_odds)), chances)
    misc = (
        f"{_KEY}{chance:.3f}" if notes == "_" else f"{notes}|{_KEY}{chance:.3f}"
        for notes, chance in zip(parse.misc or "_" * len(parse), chances)
    )
    return replace(parse, misc=tuple(misc))


def arc_probabilities(parse: Sentence, scores: np.ndarray) -> np.ndarray:
    """Gives the `(w,)` marginals of the parse's arcs under its `w × (w+1)` scores."""
    return trees.marginals(scores)[np.arange(len(parse)), np.array(parse.heads)]


def clues(parse: Sentence, probabilities: np.ndarray) -> dict[str, np.ndarray]:
    """Gives `(w,)` values for each name in `CLUE_WEIGHTS`, from the `(w,)` arc probabilities."""
    heads, positions = np.array(parse.heads), np.arange(1, len(parse) + 1)
    dependents = np.bincount(heads, minlength=len(parse) + 1)
    padded = np.concatenate([probabilities[:1], probabilities, probabilities[-1:]])
    odds = (probabilities + _LEAST_DOUBT) / (1 - probabilities + _LEAST_DOUBT)
    ends_in_mark = bool(parse.tags and parse.tags[-1] == "PUNCT")
    return {
        "constant": np.ones(len(parse)),
        "log-odds of the arc": np.log(odds),
        "probability of the neighbours' arcs": (padded[:-2] + padded[2:]) / 2,
        "head is a neighbour": (abs(heads - positions) == 1) & (heads > 0),
        "log of the head's dependents": np.log(dependents[heads]),
        "log of the word's dependents": np.log1p(dependents[1:]),
        "head is the root word": (heads[heads - 1] == 0) & (heads > 0),
        "final punctuation": (positions == len(parse)) & ends_in_mark,
    }
