"""The splits of a projected treebank, and the figures that describe it."""

import dataclasses
import hashlib
from collections import Counter
from typing import Any, NamedTuple

from ..corpus.example import Example
from ..support.errors import InputError
from ..support.formats import Format
from .plan import Plan

DATA_SET_FORMAT = Format("data set")
SPLITS = ("train", "validation")
_VERSES_PER_VALIDATION_VERSE = 32


class Tally(NamedTuple):
    """The sum of `tally` over all examples, and each source's report."""

    counts: Counter[str]
    reports: list[dict[str, Any]]


def validation_keys(plan: Plan) -> frozenset[str]:
    """Picks the validation verses by a hash of their keys, so that neither split is empty."""
    worded = {key for key, words in plan.target.verses().items() if words}
    keys = worded & {key for voter in plan.voters for pair in voter.pairs for key in pair.target}
    if len(keys) < 2:
        raise InputError("the target must have at least two verses in common with its sources")
    ranks = {key: hashlib.sha256(key.encode()).digest() for key in keys}
    ordered = sorted(keys, key=ranks.__getitem__)
    count = sum(rank[0] < 256 // _VERSES_PER_VALIDATION_VERSE for rank in ranks.values())
    return frozenset(ordered[: min(max(count, 1), len(keys) - 1)])


def tally(example: Example) -> Counter[str]:
    """Gives the counts of one example that the summary needs."""
    words = len(example)
    first = int(example.part == 0)
    return Counter(verses=first, examples=1, words=words, edges=words**2, missing=example.missing)


def summarise(plan: Plan, totals: Tally) -> dict[str, Any]:
    """Computes the figures that the data set's metadata holds."""
    counts, reports = totals
    total_weight = sum(report["weight"] for report in reports)
    return {
        "format_version": DATA_SET_FORMAT.version,
        "settings": dataclasses.asdict(plan.settings),
        **{name: counts[name] for name in ("verses", "examples", "words")},
        "unmatched_verses": len(plan.target.keys) - counts["verses"],
        "missing": counts["missing"] / counts["edges"],
        "sources": [{**report, "weight": report["weight"] / total_weight} for report in reports],
    }
