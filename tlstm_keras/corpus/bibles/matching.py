"""Pairing the verses of two translations."""

from .bible import Bible

Group = tuple[tuple[str, ...], tuple[str, ...]]


def match_verses(target: Bible, source: Bible) -> list[Group]:
    """Groups of (target keys, source keys) that say the same, in the target's order."""
    return [((key,), (key,)) for key in target.verses if key in source.verses]
