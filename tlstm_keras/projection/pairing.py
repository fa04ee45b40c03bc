"""Pairing the passages of two translations, and checking that they are parallel at all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..corpus.bibles import Bible, check_spaced, match_verses
from ..support.errors import InputError
from .text import Bitext, Side, Text

_LEAST_CONFIDENCE = 0.01
# With fewer lines than this, no dictionary could be learnt even from a true translation.
_LINES_TO_JUDGE = 200
# From this many lines on, a true pair of lines shares at least one dictionary entry on average.
_LINES_FOR_SUPPORT = 800


class Pair(NamedTuple):
    """Verse keys of the target and of a source, and the confidence that they say the same."""

    target: tuple[str, ...]
    source: tuple[str, ...]
    confidence: float = 1.0


def pair_passages(target: Bible, source: Bible) -> list[Pair]:
    """Pairs by verse number if both texts have them, and by sentence alignment otherwise.

    Either way, texts that prove not to be parallel are refused.
    """
    if not (target.numbered and source.numbered):
        return _pair_lines(target, source)
    return [Pair(*group) for group in match_verses(target, source)]


def make_bitext(target: Text, source: Text, pairs: Sequence[Pair]) -> Bitext:
    return Bitext(
        Side.gather(target, [pair.target for pair in pairs]),
        Side.gather(source, [pair.source for pair in pairs]),
        np.array([pair.confidence for pair in pairs], np.float32),
    )


def _pair_lines(target: Bible, source: Bible) -> list[Pair]:
    from .sentence_alignment import align_sentences

    check_spaced(target)
    check_spaced(source)
    ours, theirs = (Text.tokenize(b.verses, name=b.name).verses() for b in (target, source))
    beads, support = align_sentences(list(ours.values()), list(theirs.values()))
    beads = [bead for bead in beads if bead.confidence >= _LEAST_CONFIDENCE]
    lines = min(len(ours), len(theirs))
    if not beads or (lines >= _LINES_TO_JUDGE and support < min(lines / _LINES_FOR_SUPPORT, 1)):
        raise InputError(
            f"{source.name}: it is not parallel to {target.name}: their lines do not align; "
            "both must tell the same, in the same order, with one sentence a line"
        )
    our_keys, their_keys = list(ours), list(theirs)
    return [
        Pair(tuple(our_keys[i] for i in rows), tuple(their_keys[j] for j in columns), confidence)
        for rows, columns, confidence in beads
    ]
