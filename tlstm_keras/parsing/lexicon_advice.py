"""The user's lexicon as evidence on the sentences that are parsed."""

import functools
from dataclasses import replace

import numpy as np

from ..corpus import TAGS
from ..description.lexicon import Lexicon, Reading
from .parser import Task

# The log-probability that a tag loses if the lexicon does not allow it, by the kind of match. The
# first is large enough to be binding, and the others were chosen on the tuning half of the field
# set.
_PENALTIES = {"listed": 40.0, "respelt": 6.0, "inflected": 6.0, "guessed": 3.0}


def advised_by_lexicon(lexicon: Lexicon, tasks: list[Task]) -> list[Task]:
    """Fills the gaps in the given tags and in the lemmas, and weighs the tags that stay open."""
    advised = []
    for sentence, evidence in tasks:
        readings = list(map(lexicon.look_up, sentence.words))
        gaps = "_" * len(sentence)
        tags = tuple(map(_sure_tag, evidence.tags or gaps, readings))
        weights = np.array([tag_weights(reading) for reading in readings])
        if evidence.tag_weights is not None:
            weights += evidence.tag_weights
        if "lemmas" not in evidence.closed_columns:
            lemmas = tuple(map(_lemma, sentence.lemmas or gaps, readings))
            sentence = replace(sentence, lemmas=lemmas) if set(lemmas) != {"_"} else sentence
        advised.append((sentence, evidence._replace(tags=tags, tag_weights=weights)))
    return advised


def tag_weights(reading: Reading | None) -> np.ndarray:
    """Gives `(17,)` weights: 0 for each tag that the reading allows, and less for the others."""
    return _weights(reading.tags, reading.match) if reading else _weights((), "")


@functools.cache
def _weights(tags: tuple[str, ...], match: str) -> np.ndarray:
    penalty = _PENALTIES[match] if tags else 0
    return np.where(np.isin(TAGS, tags), 0, -penalty).astype(np.float32)


def _sure_tag(given: str, reading: Reading | None) -> str:
    if given == "_" and reading and reading.match == "listed" and len(reading.tags) == 1:
        return reading.tags[0]
    return given


def _lemma(given: str, reading: Reading | None) -> str:
    return given if given != "_" else (reading and reading.lemma) or "_"
