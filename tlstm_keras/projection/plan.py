"""All that a projection needs, and its two steps: each source votes, then examples are made."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, Protocol

from ..corpus.example import Example
from ..support.progress import log
from .examples import make_examples
from .pairing import Pair, make_bitext
from .parses import Parses
from .pharaoh import Pharaoh, pharaoh_links
from .settings import Settings
from .text import Text
from .voting import Votes, alignment_quality, cast_votes, source_weight
from .word_alignment import align_words

_VERSES_AT_ONCE = 256
# Each thread holds one source's alignment tables, which take about a kilobyte a target word.
_WORDS_AT_ONCE = 1_000_000
_MOST_THREADS = 4
# The paper's maximum lets a faint link erase a negative score, so these do not count as aligned.
_FAINTEST_SCORE_LINK = 0.2


class Voter(NamedTuple):
    """A source that is to vote. `parses` is called only when needed, to save memory."""

    name: str
    pairs: Sequence[Pair]
    parses: Callable[[], Parses]
    links: Pharaoh | None = None


class Plan(NamedTuple):
    """A tokenised target, and the sources that are to vote on it."""

    target: Text
    voters: Sequence[Voter]
    settings: Settings


class ProjectionInputs(Protocol):
    """The files of a projection, as the data set's builder needs them."""

    @property
    def plan(self) -> Plan: ...

    def credited(self, summary: dict[str, Any]) -> dict[str, Any]:
        """Gives the summary with the names, licences and holders of the texts and parsers added."""


class Ballot(NamedTuple):
    """A source's votes, and its entry in the summary."""

    votes: Votes
    report: dict[str, Any]


def vote(target: Text, voter: Voter, parses: Parses, settings: Settings) -> Ballot:
    """Aligns one source with the target and projects its parses."""
    bitext = make_bitext(target, parses.text, voter.pairs)
    if voter.links:
        links = pharaoh_links(bitext, voter.links)
    else:
        links = align_words(bitext)
        if settings.projects_scores:
            links = links * (links >= _FAINTEST_SCORE_LINK)
    quality = alignment_quality(bitext, links)
    weight = source_weight(quality, settings)
    verses = sum(len(pair.target) for pair in voter.pairs)
    report = {"name": voter.name, "verses": verses, "quality": quality, "weight": weight}
    return Ballot(cast_votes(bitext, links, parses, weight, settings), report)


def count_votes(plan: Plan) -> tuple[Votes, list[dict[str, Any]]]:
    """Sums all sources' votes, in their order, and gives the sum with their reports."""
    total, reports = None, []
    for votes, report in _ballots(plan):
        log.info("Aligned %(name)s: %(verses)d verses, quality %(quality).2f", report)
        total = votes if total is None else total.plus(votes)
        reports.append(report)
    assert total is not None
    return total, reports


def sections(target: Text) -> Iterator[tuple[Text, int, int]]:
    """Yields the target in parts small enough for dense arrays, each with its span of words."""
    for first in range(0, len(target.keys), _VERSES_AT_ONCE):
        last = min(first + _VERSES_AT_ONCE, len(target.keys))
        yield target.section(first, last), target.verse_starts[first], target.verse_starts[last]


def all_examples(target: Text, votes: Votes, settings: Settings) -> Iterator[Example]:
    """Yields the examples of the whole target, from the sum of all sources' votes."""
    for text, start, end in sections(target):
        yield from make_examples(text, votes.rows(start, end), settings)


def _ballots(plan: Plan) -> Iterator[Ballot]:
    """Yields each source's ballot. This thread parses, while others align the earlier sources."""
    affordable = _WORDS_AT_ONCE // len(plan.target.words) or 1
    threads = min(os.cpu_count() or 1, _MOST_THREADS, affordable)
    pending: deque[Future[Ballot]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for voter in plan.voters:
            parses = voter.parses()
            if len(pending) == threads:
                yield pending.popleft().result()
            pending.append(pool.submit(vote, plan.target, voter, parses, plan.settings))
        while pending:
            yield pending.popleft().result()
