"""The probability of each word's arc, as `Confidence=0.987` in MISC."""

from dataclasses import replace

import numpy as np

from .. import trees
from ..corpus import Sentence
from ..corpus.marks.notation import without_confidence as without_confidence

_KEY = "Confidence="


def with_confidence(sentence: Sentence, scores: np.ndarray) -> Sentence:
    """Adds the marginals of the sentence's arcs under its `w × (w+1)` scores."""
    probabilities = trees.marginals(scores)[np.arange(len(sentence)), np.array(sentence.heads)]
    misc = (
        f"{_KEY}{probability:.3f}" if notes == "_" else f"{notes}|{_KEY}{probability:.3f}"
        for notes, probability in zip(sentence.misc or "_" * len(sentence), probabilities)
    )
    return replace(sentence, misc=tuple(misc))
