"""The probability of each word's arc, as `Confidence=0.987` in MISC."""

from dataclasses import replace

import numpy as np

from .. import trees
from ..corpus import Sentence

_KEY = "Confidence="


def with_confidence(sentence: Sentence, scores: np.ndarray) -> Sentence:
    """Adds the marginals of the sentence's arcs under its `w × (w+1)` scores."""
    probabilities = trees.marginals(scores)[np.arange(len(sentence)), np.array(sentence.heads)]
    misc = (
        f"{_KEY}{probability:.3f}" if notes == "_" else f"{notes}|{_KEY}{probability:.3f}"
        for notes, probability in zip(sentence.misc or "_" * len(sentence), probabilities)
    )
    return replace(sentence, misc=tuple(misc))


def without_confidence(sentence: Sentence) -> Sentence:
    """Removes the figures of an earlier parse, which say nothing of the next one."""
    if sentence.misc is None or _KEY not in "".join(sentence.misc):
        return sentence
    misc = tuple(
        "|".join(note for note in notes.split("|") if not note.startswith(_KEY)) or "_"
        for notes in sentence.misc
    )
    return replace(sentence, misc=None if set(misc) == {"_"} else misc)
