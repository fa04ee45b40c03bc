"""A quick estimate of how well a source will align, which needs none of its parses."""

from collections.abc import Sequence

from ..corpus.bibles import Bible
from .pairing import Pair, make_bitext
from .text import Text
from .voting import alignment_quality
from .word_alignment import align_words

# An eighth of a New Testament. The verses follow each other, so that their words recur.
_VERSES = 900


def probe_keys(target: Bible, sources: Sequence[Bible]) -> list[str]:
    """Picks the verses to compare the sources on: the first ones that most sources have."""
    counts = {key: sum(key in source.verses for source in sources) for key in target.verses}
    return sorted(counts, key=lambda key: -counts[key])[:_VERSES]


def probed_quality(target: Text, source: Bible, keys: Sequence[str]) -> float:
    """Gives those verses' alignment quality, times the share of the target in the source."""
    shared = {key: source.verses[key] for key in keys if key in source.verses}
    if not shared:
        return 0.0
    pairs = [Pair((key,), (key,)) for key in shared]
    bitext = make_bitext(target, Text.tokenize(shared, name=source.name), pairs)
    coverage = sum(key in source.verses for key in target.keys) / len(target.keys)
    return alignment_quality(bitext, align_words(bitext)) * coverage
