"""Pairing the verses of two translations."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...support.errors import InputError
from ...support.progress import log
from .bible import Bible
from .evidence import Floats, Glossary, LengthModel, size
from .realigning import Slots, realign
from .references import Reference
from .spacing import check_spaced

Group = tuple[tuple[str, ...], tuple[str, ...]]

MIN_SHARED = 50
# The lowest correlation of verse lengths that counts as parallel. Free translations reach 0.8, and
# a text shifted by one verse about 0.2.
_MIN_CORRELATION = 0.35
# Thresholds on the log odds from verse lengths. A chapter above the first is trusted even beside a
# doubtful one, and a chapter with a run of verses below the second is doubted.
_TRUST, _DOUBT = 7.0, -7.0
# For a normal distribution, the standard deviation divided by the median absolute deviation.
_MAD_TO_DEVIATION = 1.48
_MAX_CELLS = 3000**2
_GLOSSARY_VERSES = 3000


class _Verse(NamedTuple):
    first: int
    last: int
    key: str
    text: str


_Pair = tuple[list[_Verse], list[_Verse]]


@dataclass
class _Chapter:
    """A chapter in both translations, with the pairs that the numbers suggest."""

    book: str
    number: int
    sides: _Pair = field(default_factory=lambda: ([], []))
    pairs: list[_Pair] = field(default_factory=list)
    doubted: bool = False
    trusted: bool = False

    def count(self, side: int) -> int:
        return self.sides[side][-1].last if self.sides[side] else 0


def match_verses(target: Bible, source: Bible) -> list[Group]:
    """Pairs the verses of two Bibles, as (target keys, source keys) in the target's order.

    Verses pair by number, and a bridge such as `1-2` pairs with all the verses that it spans. Where
    the verse counts or lengths show that a chapter is numbered differently, lengths and words
    decide, and verses that stay doubtful are left out.

    Raises:
        InputError: if the texts are not parallel, share too few verses, or fail `check_spaced`.
            Texts without verse numbers are not matched here: call `check_spaced` on those.
    """
    for bible in (target, source):
        check_spaced(bible)
        if not bible.numbered:
            raise InputError(f"{bible.name}: has no verse numbers to match")
    both = f"{target.name} and {source.name}"
    chapters = _chapters(target, source)
    shared = sum(len(chapter.pairs) for chapter in chapters)
    if shared < MIN_SHARED:
        raise InputError(
            f"{both} share only {shared} verses, and at least {MIN_SHARED} are needed: "
            f"the first has {_contents(chapters, 0)}, the second {_contents(chapters, 1)}"
        )

    pairs = list(_match(chapters, _fit(chapters, both)))
    if len(pairs) < shared / 2:
        raise InputError(
            f"{both} are not parallel: only {len(pairs):,} of their {shared:,} shared verses "
            "agree in length and wording"
        )
    groups = [_keys(pair) for pair in pairs]
    _report(both, chapters, groups)
    return groups


def _keys(pair: _Pair) -> Group:
    return tuple([verse.key for verse in pair[0]]), tuple([verse.key for verse in pair[1]])


def _chapters(target: Bible, source: Bible) -> list[_Chapter]:
    books: dict[str, dict[int, _Chapter]] = defaultdict(dict)
    for side, bible in enumerate((target, source)):
        for key, text in bible.verses.items():
            book, number, first, last = Reference.from_key(key)
            if number not in books[book]:
                books[book][number] = _Chapter(book, number)
            books[book][number].sides[side].append(_Verse(first, last, key, text))
    chapters = [book[number] for book in books.values() for number in sorted(book)]
    for chapter in chapters:
        for verses in chapter.sides:
            verses.sort()
        chapter.pairs = list(_by_number(*chapter.sides))
    return chapters


def _by_number(target: Sequence[_Verse], source: Sequence[_Verse]) -> Iterator[_Pair]:
    """Yields the shortest runs of verses that cover the same numbers on both sides."""
    i = j = 0
    while i < len(target) and j < len(source):
        if target[i].first != source[j].first:
            i, j = (i + 1, j) if target[i].first < source[j].first else (i, j + 1)
            continue
        left, right = [target[i]], [source[j]]
        while left[-1].last != right[-1].last:
            run, verses, start = (
                (left, target, i) if left[-1].last < right[-1].last else (right, source, j)
            )
            following = start + len(run)
            if following == len(verses) or verses[following].first != run[-1].last + 1:
                break
            run.append(verses[following])
        else:
            yield left, right
        i, j = i + len(left), j + len(right)


def _contents(chapters: Sequence[_Chapter], side: int) -> str:
    books = list(dict.fromkeys(chapter.book for chapter in chapters if chapter.sides[side]))
    return " ".join(books) if len(books) < 7 else f"{len(books)} books, {books[0]} to {books[-1]}"


def _sizes(chapters: Iterable[_Chapter]) -> Floats:
    """Gives the `size` of both sides of each pair that the numbers suggest, as `2 × pairs`."""
    lengths = [
        len(run[0].text) if len(run) == 1 else sum(len(verse.text) for verse in run)
        for chapter in chapters
        for pair in chapter.pairs
        for run in pair
    ]
    return size(np.array(lengths, float).reshape(-1, 2).T)


def _fit(chapters: Sequence[_Chapter], both: str) -> LengthModel:
    """Fits a length model to the chapters that have the same number of verses on both sides."""
    everything = _sizes(chapters)
    sizes = _sizes(chapter for chapter in chapters if chapter.count(0) == chapter.count(1))
    typical = sizes.shape[1] > everything.shape[1] / 2
    if sizes.shape[1] < MIN_SHARED:
        sizes = everything
    difference, unrelated = sizes[0] - sizes[1], float(np.hypot(*sizes.std(axis=1)))
    shift = float(np.median(difference))
    paired = _MAD_TO_DEVIATION * float(np.median(np.abs(difference - shift)))
    # If all lines have nearly the same length, their correlation says nothing.
    correlation = np.asarray(np.corrcoef(sizes))[0, 1] if sizes.std(axis=1).min() > 0.02 else 1.0
    if typical and correlation < _MIN_CORRELATION:
        raise InputError(
            f"{both} are not parallel: the lengths of verses with the same number are unrelated "
            f"(correlation {correlation:.2f}, where translations have over 0.7). "
            "Has a line been lost, or a column been sorted alone?"
        )
    # Where most chapters differ, as in a Psalter, the rest may agree in their counts by chance.
    return LengthModel(shift, max(0.06, paired if typical else min(paired, 0.15)), unrelated)


def _match(chapters: Sequence[_Chapter], overall: LengthModel) -> Iterator[_Pair]:
    books = [list(book) for _, book in itertools.groupby(chapters, lambda chapter: chapter.book)]
    models = [_judge(book, overall) for book in books]
    glossary = None
    for book, model in zip(books, models):
        # A doubted chapter is realigned together with its neighbours, up to a trusted one.
        for _, run in itertools.groupby(book, lambda c: c.doubted or not c.trusted):
            region = list(run)
            cells = math.prod(sum(chapter.count(side) for chapter in region) for side in (0, 1))
            if any(chapter.doubted for chapter in region) and cells <= _MAX_CELLS:
                glossary = glossary or _glossary(chapters)
                yield from _by_content(region, model, glossary)
            else:
                yield from (p for c in region if c.trusted or not c.doubted for p in c.pairs)


def _judge(book: Sequence[_Chapter], model: LengthModel) -> LengthModel:
    """Marks the chapters to doubt and to trust, and returns the model as it fits this book."""
    sizes = _sizes(book)
    # The least evidence for each verse. Most chapters that are numbered alike give several times
    # this.
    least = 0.2 * math.log(max(1, model.unrelated / model.paired))
    if sizes.shape[1] >= MIN_SHARED:
        shift = float(np.median(sizes[0] - sizes[1]))
        model = LengthModel(shift, model.paired, float(np.hypot(*sizes.std(axis=1))))
    ends = np.cumsum([len(chapter.pairs) for chapter in book])
    for chapter, evidence in zip(book, np.split(np.log(model.odds(sizes[0] - sizes[1])), ends)):
        counts, running = (chapter.count(0), chapter.count(1)), np.append(0, evidence.cumsum())
        worst_run = (running - np.maximum.accumulate(running)).min()
        unlike = counts[0] != counts[1] or worst_run < _DOUBT or running[-1] < least * len(evidence)
        chapter.doubted = min(counts) > 0 and unlike
        chapter.trusted = running[-1] > _TRUST
    return model


def _glossary(chapters: Sequence[_Chapter]) -> Glossary:
    sure = [pair for c in chapters if c.trusted and not c.doubted for pair in c.pairs]
    sample = sure[:: len(sure) // _GLOSSARY_VERSES + 1]
    return Glossary(*([" ".join(v.text for v in pair[side]) for pair in sample] for side in (0, 1)))


def _slots(region: Sequence[_Chapter], side: int) -> tuple[Slots, list[_Verse | None]]:
    """Makes a slot for each verse number, so that a missing verse or a bridge shifts nothing."""
    chapters: list[int] = []
    numbers: list[int] = []
    owners: list[_Verse | None] = []
    for chapter in region:
        owner = {n: v for v in chapter.sides[side] for n in range(v.first, v.last + 1)}
        every = range(1, chapter.count(side) + 1)
        chapters += [chapter.number] * len(every)
        numbers += every
        owners += map(owner.get, every)
    texts = [verse.text if verse and verse.first == verse.last else "" for verse in owners]
    return Slots(chapters, numbers, texts), owners


def _by_content(
    region: Sequence[_Chapter], model: LengthModel, glossary: Glossary
) -> Iterator[_Pair]:
    (target, left), (source, right) = _slots(region, 0), _slots(region, 1)
    joined: list[tuple[list[_Verse | None], list[_Verse | None]]] = []
    for rows, columns in realign(target, source, model, glossary, titles=region[0].book == "PSA"):
        step = [left[i] for i in rows], [right[j] for j in columns]
        # The slots of a bridge stay together.
        if joined and any(new[0] and new[0] is old[-1] for old, new in zip(joined[-1], step)):
            joined[-1] = joined[-1][0] + step[0], joined[-1][1] + step[1]
        else:
            joined.append(step)
    for slots in joined:
        pair = [[verse for verse in dict.fromkeys(side) if verse] for side in slots]
        spans = [sum(v.last - max(v.first, 1) + 1 for v in side) for side in pair]
        if spans == [len(side) for side in slots]:
            yield pair[0], pair[1]


def _report(both: str, chapters: Sequence[_Chapter], groups: Sequence[Group]) -> None:
    by_number = {_keys(pair) for chapter in chapters for pair in chapter.pairs}
    matched = {key for keys, _ in groups for key in keys}
    moved = [group[0][0] for group in groups if group not in by_number]
    dropped = [
        verse.key
        for chapter in chapters
        for verses, _ in chapter.pairs
        for verse in verses
        if verse.key not in matched
    ]
    if moved:
        log.info("%s are numbered differently: realigned %s", both, _summary(moved))
    if dropped:
        log.info("%s: left out %s, with no sure partner", both, _summary(dropped))


def _summary(keys: Sequence[str]) -> str:
    """Describes a list of verses briefly, such as `41 verses (JOL 3-4; MAL 3)`."""
    books: dict[str, dict[int, None]] = defaultdict(dict)
    for reference in map(Reference.from_key, keys):
        books[reference.book][reference.chapter] = None
    places = []
    for book, numbers in books.items():
        runs = itertools.groupby(enumerate(numbers), lambda item: item[1] - item[0])
        spans = [[number for _, number in run] for _, run in runs]
        listed = ", ".join(f"{s[0]}-{s[-1]}" if len(s) > 1 else str(s[0]) for s in spans)
        places.append(f"{book} {listed}")
    return f"{len(keys):,} verse{'s' * (len(keys) > 1)} ({'; '.join(places)})"
