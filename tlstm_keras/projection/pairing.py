"""Which passages of two translations say the same, and whether they are parallel at all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..corpus import InputError
from ..corpus.bibles import Bible, match_verses
from .text import Bitext, Side, Text

# Free translations of the same verses reach 0.7, and neighbouring verses stay under 0.25.
_LEAST_CORRELATION = 0.4
_LEAST_SUPPORT = 1.0
_LEAST_CONFIDENCE = 0.01
# With fewer lines than this, no dictionary could be learnt even from a true translation.
_LINES_TO_JUDGE = 200


class Pair(NamedTuple):
    """Verse keys of the target and of a source, and the confidence that they say the same."""

    target: tuple[str, ...]
    source: tuple[str, ...]
    confidence: float = 1.0


def pair_passages(target: Bible, source: Bible) -> list[Pair]:
    """Pairs by verse number if both texts have them, and by sentence alignment otherwise."""
    if not (target.numbered and source.numbered):
        return _pair_lines(target, source)
    pairs = [Pair(*group) for group in match_verses(target, source)]
    if not pairs:
        raise InputError(f"{source.name}: it has no verse in common with {target.name}")
    ours = np.log([sum(len(target.verses[key]) for key in pair.target) + 1 for pair in pairs])
    theirs = np.log([sum(len(source.verses[key]) for key in pair.source) + 1 for pair in pairs])
    if min(np.ptp(ours), np.ptp(theirs)) > 0:
        correlation = np.corrcoef(ours, theirs)[0, 1]
        if correlation + 2.5 / np.sqrt(len(pairs)) < _LEAST_CORRELATION:
            raise InputError(
                f"{source.name}: it is not parallel to {target.name}: verses with the same number "
                f"are unrelated in length (correlation {correlation:.2f}); check the numbering"
            )
    return pairs


def make_bitext(target: Text, source: Text, pairs: Sequence[Pair]) -> Bitext:
    return Bitext(
        Side.gather(target, [pair.target for pair in pairs]),
        Side.gather(source, [pair.source for pair in pairs]),
        np.array([pair.confidence for pair in pairs], np.float32),
    )


def _pair_lines(target: Bible, source: Bible) -> list[Pair]:
    from .sentence_alignment import align_sentences

    ours, theirs = (Text.tokenize(b.verses, name=b.name).verses() for b in (target, source))
    beads, support = align_sentences(list(ours.values()), list(theirs.values()))
    beads = [bead for bead in beads if bead.confidence >= _LEAST_CONFIDENCE]
    can_judge = min(len(ours), len(theirs)) >= _LINES_TO_JUDGE
    if not beads or (can_judge and support < _LEAST_SUPPORT):
        raise InputError(
            f"{source.name}: it is not parallel to {target.name}: their lines do not align; "
            "both must tell the same, in the same order, with one sentence a line"
        )
    our_keys, their_keys = list(ours), list(theirs)
    return [
        Pair(tuple(our_keys[i] for i in rows), tuple(their_keys[j] for j in columns), confidence)
        for rows, columns, confidence in beads
    ]
