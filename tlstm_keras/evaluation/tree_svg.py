"""One sentence as SVG: its arcs above the words, and the gold arcs that it misses below."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from ..corpus import Sentence
from ..corpus.marks.notation import with_confirmed
from ..corpus.sentence import UNATTACHED
from ..support.errors import InputError
from .markup import FAINT, GOLD, INK, WRONG, Markup, element

_WORD_SIZE, _SMALL_SIZE = 17, 11
_LABEL_REACH = 160
_STEP, _GAP, _ROW = 22, 14, 16


class Correction(NamedTuple):
    """How the gold differs at a word. `head` is `None` if it is no word of this sentence."""

    is_word: bool = True
    tag: str | None = None
    label: str | None = None
    head: int | None = None


class Note(NamedTuple):
    """A small line under a word. `kind` becomes its class."""

    text: str
    kind: str
    colour: str = FAINT


class Picture(NamedTuple):
    width: int
    height: int
    content: Markup
    right_to_left: bool


class _Arc(NamedTuple):
    word: int
    head: int  # -1 for the root
    label: str
    colour: str
    tip: str


def tree_picture(
    sentence: Sentence,
    corrections: Mapping[int, Correction],
    more_notes: Sequence[Sequence[Note]] = (),
) -> Picture:
    """Draws a sentence. Each part has a class, and the index of its word as `data-word`.

    Args:
        corrections: by the word's index, counted from 0.
        more_notes: for each word, the lines to put under its tag and its gloss.
    """
    above = list(_own_arcs(sentence, corrections))
    below = [
        _Arc(word, fix.head - 1, fix.label, GOLD, f"gold: {fix.label}")
        for word, fix in corrections.items()
        if fix.label is not None and fix.head is not None
    ]
    notes = _notes(sentence, corrections, more_notes)
    widths = [
        max([_width(word, _WORD_SIZE), *(_width(n.text, _SMALL_SIZE) for n in lines)]) + _GAP
        for word, lines in zip(sentence.words, notes)
    ]
    for arc in above + below:
        if abs(arc.head - arc.word) <= 2 or arc.head < 0:
            for end in {arc.word, arc.word if arc.head < 0 else arc.head}:
                widths[end] = max(widths[end], _width(arc.label, _SMALL_SIZE) + _GAP + 8)
    width = sum(widths)
    right_to_left = _is_right_to_left(sentence.words)
    xs = [edge - size // 2 for edge, size in zip(accumulate(widths), widths)]
    xs = [width - x for x in xs] if right_to_left else xs

    upper, lower = _levels(above, len(xs)), _levels(below, len(xs))
    top = _STEP * max(upper, default=0) + _ROW
    bottom = top + 28 + _ROW * max(map(len, notes))
    parts = [_draw_box(word, xs[word], size, top, bottom) for word, size in enumerate(widths)]
    parts += [_draw_arc(arc, xs, top, -_STEP * level) for arc, level in zip(above, upper)]
    parts += [_draw_arc(arc, xs, bottom, _STEP * level) for arc, level in zip(below, lower)]
    # The labels go last, so that no line crosses one.
    parts += [_draw_label(arc, xs, top - _STEP * level) for arc, level in zip(above, upper)]
    parts += [_draw_label(arc, xs, bottom + _STEP * level) for arc, level in zip(below, lower)]
    for index, (word, x) in enumerate(zip(sentence.words, xs)):
        parts.append(
            element(
                "text",
                word,
                class_="word",
                data_word=index,
                x=x,
                y=top + 20,
                font_size=_WORD_SIZE,
                fill=None if corrections.get(index, Correction()).is_word else WRONG,
                direction="rtl" if right_to_left else None,
            )
        )
        for row, (text, kind, colour) in enumerate(notes[index], 1):
            place = {"x": x, "y": top + 22 + _ROW * row}
            parts.append(element("text", text, class_=kind, data_word=index, fill=colour, **place))
    height = bottom + _STEP * max(lower, default=0) + _ROW
    return Picture(width, height, element("g", *parts, font_size=_SMALL_SIZE), right_to_left)


def _own_arcs(sentence: Sentence, corrections: Mapping[int, Correction]) -> Iterator[_Arc]:
    all_misc = with_confirmed(sentence, {}).misc  # Our own marks in MISC are not shown.
    for word, head in enumerate(sentence.heads or ()):
        if head == UNATTACHED:
            continue
        if not 0 <= head <= len(sentence):
            raise InputError(f"{sentence.place(word)}: HEAD {head} is outside this sentence")
        label = sentence.labels[word] if sentence.labels else ""
        fix = corrections.get(word, Correction())
        source = sentence.words[head - 1] if head else "root"
        misc = all_misc[word] if all_misc else "_"
        tip = f"{label}({source}, {sentence.words[word]})" + f" {misc}" * (misc != "_")
        yield _Arc(word, head - 1, label, INK if fix.is_word and fix.label is None else WRONG, tip)


def _notes(
    sentence: Sentence, corrections: Mapping[int, Correction], more: Sequence[Sequence[Note]]
) -> list[list[Note]]:
    """Gives the small lines under each word."""
    notes: list[list[Note]] = [[] for _ in sentence.words]
    for word, tag in enumerate(sentence.tags or ()):
        is_wrong = corrections.get(word, Correction()).tag
        notes[word].append(Note(tag, "tag", WRONG if is_wrong else FAINT))
    for word, gloss in enumerate(sentence.glosses() or ()):
        notes[word].append(Note(gloss, "gloss", INK))
    for word, lines in enumerate(more):
        notes[word] += lines
    for word, fix in corrections.items():
        if not fix.is_word:
            notes[word].append(Note("split differs", "gold", GOLD))
        if fix.tag:
            notes[word].append(Note(fix.tag, "gold", GOLD))
        if fix.label is not None and fix.head is None:
            notes[word].append(Note(f"{fix.label} of another", "gold", GOLD))
    for token in sentence.tokens():
        if token.stop - token.start > 1:
            notes[token.start].append(Note(f"\u2068{token.form}\u2069", "token"))
    return notes


def _levels(arcs: Sequence[_Arc], words: int) -> list[int]:
    """Gives how many steps each arc must rise to clear the shorter ones that it overlaps."""
    levels, over_gaps = [0] * len(arcs), [0] * words
    by_length = sorted(range(len(arcs)), key=lambda i: abs(arcs[i].head - arcs[i].word))
    for index in by_length:
        start, stop = sorted((arcs[index].head, arcs[index].word))
        if start >= 0:
            levels[index] = max(over_gaps[start:stop], default=0) + 1
            over_gaps[start:stop] = [levels[index]] * (stop - start)
    return [level or max(over_gaps) + 1 for level in levels]


def _draw_box(word: int, x: int, width: int, top: int, bottom: int) -> Markup:
    """Draws an invisible box around a word, which a page can colour and make clickable."""
    area = {"x": x - width // 2 + 1, "y": top + 1, "width": width - 2, "height": bottom - top}
    return element("rect", class_="box", data_word=word, rx=5, fill="none", **area)


def _draw_arc(arc: _Arc, xs: Sequence[int], base: int, rise: int) -> Markup:
    x, y, out = xs[arc.word], base + rise, 1 if rise > 0 else -1
    if arc.head < 0:
        path = f"M{x} {y}V{base}"
    else:
        way = 1 if x > xs[arc.head] else -1
        start, bend = xs[arc.head] + 7 * way, y - 8 * out
        path = (
            f"M{start} {base}V{bend}Q{start} {y} {start + 8 * way} {y}"
            f"H{x - 8 * way}Q{x} {y} {x} {bend}V{base}"
        )
    arrow = f"M{x - 3} {base + 6 * out}L{x} {base}L{x + 3} {base + 6 * out}"
    return element(
        "path",
        element("title", arc.tip),
        class_={INK: "arc", WRONG: "arc wrong", GOLD: "arc gold"}[arc.colour],
        data_word=arc.word,
        d=path + arrow,
        fill="none",
        stroke=FAINT if arc.colour == INK else arc.colour,
        stroke_dasharray="4 2" if arc.colour == WRONG else None,
    )


def _draw_label(arc: _Arc, xs: Sequence[int], y: int) -> Markup:
    # The middle of a long arc may be far out of sight, so its label stays near the word.
    half = 0 if arc.head < 0 else (xs[arc.head] - xs[arc.word]) // 2
    x = xs[arc.word] + max(-_LABEL_REACH, min(half, _LABEL_REACH))
    halo = {"stroke": "#fff", "stroke_width": 4, "paint_order": "stroke"}
    part = {"class_": "label", "data_word": arc.word}
    return element("text", arc.label, x=x, y=y - 4, fill=arc.colour, **part, **halo)


def _width(text: str, size: int) -> int:
    """Estimates a text's width generously, since only the browser knows the font."""
    ems = 0.0
    for character in text:
        if unicodedata.category(character) not in ("Mn", "Me", "Cf"):
            is_wide = (
                character in "mwMW@%" or "\u0b80" <= character < "\u1e00" or character > "\u2100"
            )
            ems += 1.0 if is_wide else 0.74 if character.isupper() else 0.62
    return round(ems * size)


def _is_right_to_left(words: Sequence[str]) -> bool:
    classes = [unicodedata.bidirectional(character) for word in words for character in word]
    return classes.count("R") + classes.count("AL") > classes.count("L")
