"""The `Bible` type, and assembling one from the passages that a reader has found."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import regex

from ...support.credit import Credit
from ...support.errors import InputError
from ...support.progress import log
from .books import ORDER
from .references import Reference

# A chapter with more repeated verse numbers than this is really two chapters or two translations.
_MAX_CLASHES = 10
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\ufeff]")
# Private-use characters are letters of a script that Unicode lacks.
_LETTER = regex.compile(r"[\p{L}\p{Co}]")
_NUMBER = re.compile(r"\d+")
# Thai, Lao, Khmer and Burmese texts may mark the ends of words with a zero-width space.
_WORD_END = regex.compile(r"(?<=\p{Line_Break=SA})\u200b")


@dataclass(frozen=True)
class Bible:
    """The text of a translation.

    Attributes:
        name: where it was read from, for messages.
        verses: the text of each verse, in NFC with single spaces. A key is `MAT.1.1`, or
            `MAT.1.1-2` for a bridge, which is several verses translated as one.
        numbered: False for plain text with one sentence a line. Its keys are line numbers.
        credit: its title, licence and copyright holder, as far as they are known.
    """

    name: str
    verses: dict[str, str]
    numbered: bool = True
    credit: Credit = Credit()


class Passage(NamedTuple):
    """The text under one verse number, with the `file:line` where it stands as `origin`."""

    reference: Reference
    text: str
    origin: str


_Origins = dict[tuple[Reference, str], str]
"""Where in the files each reference and text stands."""


def clean(text: str) -> str:
    """Gives `text` in NFC with single spaces, and without soft hyphens and control characters."""
    if not text.isprintable() or "\xad" in text:
        text = _WORD_END.sub(" ", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", " ".join(text.split()))


def assemble(name: str, passages: Iterable[Passage]) -> Bible:
    """Makes a Bible of passages.

    It sorts them, drops empty and repeated ones, and joins those whose verse numbers overlap.
    """
    order = dict(ORDER)
    distinct: _Origins = {}
    for reference, text, origin in passages:
        order.setdefault(reference.book, len(order))
        if not _is_placeholder(text := clean(text), reference):
            distinct.setdefault((reference, text), origin)
    if not distinct:
        raise InputError(f"{name}: no verse has any text")
    _report_clashes(name, distinct)

    distinct = _with_bridges_cut(distinct)
    joined: list[tuple[Reference, list[str]]] = []
    for reference, text in sorted(distinct, key=lambda item: (order[item[0].book], item[0][1:3])):
        before = joined[-1][0] if joined else None
        if before and before[:2] == reference[:2] and reference.first <= before.last:
            bridge = before._replace(last=max(before.last, reference.last))
            joined[-1] = bridge, [*joined[-1][1], text]
        else:
            joined.append((reference, [text]))
    return Bible(name, {str(reference): " ".join(texts) for reference, texts in joined})


def _is_placeholder(text: str, reference: Reference) -> bool:
    """Whether a verse has nothing but marks, such as `...`, or its own number, as in `[21]`."""
    return not _LETTER.search(text) and set(_NUMBER.findall(text)) <= {str(reference.first)}


def _with_bridges_cut(passages: _Origins) -> _Origins:
    """Shortens each verse range that runs over another verse, as the typo `2-30` for `2-3` does."""
    if all(reference.last - reference.first < 2 for reference, _ in passages):
        return passages
    starts = defaultdict(set)
    for reference, _ in passages:
        starts[reference.book, reference.chapter].add(reference.first)
    cut = {}
    for (reference, text), origin in passages.items():
        if reference.last - reference.first > 1:
            chapter = starts[reference.book, reference.chapter]
            if inside := [verse for verse in chapter if reference.first < verse < reference.last]:
                slip, reference = reference, reference._replace(last=min(inside) - 1)
                log.warning("%s: %s runs over other verses: read as %s", origin, slip, reference)
        cut[reference, text] = origin
    return cut


def _report_clashes(name: str, passages: _Origins) -> None:
    """Warns about verse numbers that come again with other text, or refuses them if many do.

    A number that comes twice in a row is only a verse in two parts, and is not reported.
    """
    seen: dict[Reference, str] = {}
    clashes: Counter[str] = Counter()
    previous: Reference | None = None
    for (reference, _), origin in passages.items():
        file = origin.rpartition(":")[0]
        if seen.get(reference, file) != file:
            raise InputError(
                f"{origin}: {reference} has other text in {seen[reference]}: keep one of the files"
            )
        if reference in seen and reference != previous:
            chapter = f"{reference.book} {reference.chapter}"
            clashes[chapter] += 1
            # Verse parts may alternate, as in 1a 2a 1b. But a verse 1 that comes after verse 3 or
            # later is the start of another chapter.
            restarts = reference.first == 1 and previous is not None and previous.first > 2
            if restarts or clashes[chapter] > _MAX_CLASHES:
                raise InputError(
                    f"{origin}: the verses of {chapter} come twice with different text: a chapter "
                    "number is missing or wrong, or there are two versions of the book"
                )
        seen[reference] = file
        previous = reference
    if clashes:
        log.warning("%s: joined verses that share a number in %s", name, ", ".join(clashes))
