"""Matching the words, morphemes and glosses of lines that stand one above the other."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

from .utterance import Morpheme, Word, clean, morpheme, segment
from .words import is_punctuation

Cell = re.Match[str]

# Toolbox counts columns in bytes, its later versions in characters, and people in what they see.
_WIDTHS: tuple[Callable[[str], int], ...] = (
    lambda character: len(character.encode()),
    lambda character: 1,
    lambda character: unicodedata.category(character) != "Mn",
)
# Columns drift in lines that were edited later. Such lines are still read by column if this share
# of their cells lines up.
_LINED_UP = 0.7
_BOUNDARIES = ("-", "=", "~")


def aligned_words(text: str, lines: Mapping[str, str]) -> tuple[list[Word], bool]:
    """Gives the words of a line, and whether all the lines under it could be matched with them.

    Args:
        lines: by role, any of "morpheme", "gloss", "pos" and "lemma".
    """
    cells = _cells(text)
    morph_cells = _cells(lines.get("morpheme", ""))
    morphs_by_word = _distribute(cells, morph_cells) if morph_cells else None
    matched = morphs_by_word is not None or not morph_cells
    of_word: list[dict[str, str]] = [{} for _ in cells]
    of_morph: dict[int, dict[str, str]] = {cell.start(): {} for cell in morph_cells}
    for role in ("gloss", "pos", "lemma"):
        if not (lower := _cells(lines.get(role, ""))):
            continue
        has_hyphens = any(map(_is_bound, lower))
        one_a_word = len(lower) == len(cells) != len(morph_cells) and not has_hyphens
        if morphs_by_word and not one_a_word and (parts := _distribute(morph_cells, lower)):
            for cell, part in zip(morph_cells, parts):
                of_morph[cell.start()][role] = clean(" ".join(c[0] for c in part))
        elif parts := _distribute(cells, lower):
            for values, part in zip(of_word, parts):
                values[role] = clean(re.sub(r" ?([-=]) ?", r"\1", " ".join(c[0] for c in part)))
        else:
            matched = False

    words = []
    for cell, values, morphs in zip(cells, of_word, morphs_by_word or [[] for _ in cells]):
        morphemes = _morphemes([(clean(m[0]), of_morph[m.start()]) for m in morphs])
        gloss, category, lemma = [values.get(role, "") for role in ("gloss", "pos", "lemma")]
        if form := clean(cell[0]):
            words.append(Word(form, gloss, [category], [lemma] * bool(lemma), morphemes=morphemes))
    return words, matched


def _morphemes(morphs: Sequence[tuple[str, Mapping[str, str]]]) -> list[Morpheme]:
    morphemes, boundary = [], ""
    for form, values in morphs:
        gloss, category = values.get("gloss", ""), values.get("pos", "")
        if form in _BOUNDARIES:  # On its own, a hyphen joins two stems.
            boundary = form.replace("-", "")
        elif len(morphs) == 1 and not values.get("lemma"):
            return segment(form, gloss, category) if form else []
        elif form:
            morphemes.append(morpheme(boundary + form, gloss, category, values.get("lemma", "")))
            boundary = ""
    return morphemes


def _cells(line: str) -> list[Cell]:
    return list(re.finditer(r"[^\s\x00-\x1f\x7f-\x9f\u200b\ufeff]+", line))


def _is_bound(cell: Cell) -> bool:
    return cell[0].startswith(_BOUNDARIES) or cell[0].endswith(_BOUNDARIES)


def _distribute(upper: Sequence[Cell], lower: Sequence[Cell]) -> list[list[Cell]] | None:
    """Gives the lower cells that belong under each upper one, or `None` if that is unclear."""
    if not upper:
        return None
    if len(upper) == len(lower) and list(map(_is_bound, upper)) == list(map(_is_bound, lower)):
        return [[cell] for cell in lower]
    upper_columns, lower_columns = max(
        ((_columns(upper, width), _columns(lower, width)) for width in _WIDTHS),
        key=lambda pair: len(set(pair[0]) & set(pair[1])),
    )
    shared = len(set(upper_columns) & set(lower_columns))
    by_column: list[list[Cell]] = [[] for _ in upper]
    for cell, column in zip(lower, lower_columns):
        by_column[max(bisect_right(upper_columns, column) - 1, 0)].append(cell)
    if shared == len(upper):
        return by_column

    for groups in (_hyphenated(lower), [[cell] for cell in lower]):
        if len(groups) == len(upper):
            return groups
        if len(groups) == sum(not is_punctuation(cell[0]) for cell in upper):
            remaining = iter(groups)
            return [[] if is_punctuation(cell[0]) else next(remaining) for cell in upper]
    return by_column if shared >= _LINED_UP * min(len(upper), len(lower)) else None


def _columns(cells: Sequence[Cell], width: Callable[[str], int]) -> list[int]:
    line = cells[0].string
    if line.isascii():
        return [cell.start() for cell in cells]
    offsets = [0, *accumulate(map(width, line))]
    return [offsets[cell.start()] for cell in cells]


def _hyphenated(cells: Sequence[Cell]) -> list[list[Cell]]:
    """Groups the cells that hyphens and equals signs join."""
    groups: list[list[Cell]] = []
    for cell in cells:
        if groups and (cell[0].startswith(_BOUNDARIES) or groups[-1][-1][0].endswith(_BOUNDARIES)):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return groups
