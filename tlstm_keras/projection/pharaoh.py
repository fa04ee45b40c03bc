"""Exchanging a bitext and its links with other word aligners."""

import re
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..support.errors import InputError
from ..support.storage import StrPath, atomic_path
from ..support.text_files import read_lines
from .text import Bitext
from .word_alignment import link_matrix

_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})(?::([0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?))?")


class Pharaoh(NamedTuple):
    """The name and the lines of a file of `source-target` links."""

    path: str
    lines: list[str]


def write_bitext(bitext: Bitext, path: StrPath) -> None:
    """Writes `source words ||| target words` lines, which fast_align and eflomal read."""
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for sides in zip(bitext.source.sentences(), bitext.target.sentences()):
            print(*(" ".join(map(_one_token, words)) for words in sides), sep=" ||| ", file=file)


def read_pharaoh(path: StrPath, pairs: int) -> Pharaoh:
    """Reads a file that must have a line of well-formed links for each pair."""
    lines = list(read_lines(path))
    if len(lines) < pairs or any(line.strip() for line in lines[pairs:]):
        raise InputError(
            f"{path}: expected a line of links for each of the {pairs} pairs that "
            f"`tlstm project --write-bitexts` writes, and found {len(lines)} lines"
        )
    for number, line in enumerate(lines, 1):
        _links(line, f"{path}:{number}")
    return Pharaoh(str(path), lines[:pairs])


def pharaoh_links(bitext: Bitext, pharaoh: Pharaoh) -> sparse.csr_array:
    """Gives the links of a Pharaoh file in the form that `align_words` gives."""
    path, lines = pharaoh
    ours, theirs = bitext.target.starts.tolist(), bitext.source.starts.tolist()
    weights = {}
    for pair, line in enumerate(lines):
        rows, columns = ours[pair + 1] - ours[pair], theirs[pair + 1] - theirs[pair]
        for column, row, weight in _links(line, f"{path}:{pair + 1}"):
            if row >= rows or column >= columns:
                raise InputError(
                    f"{path}:{pair + 1}: the link {column}-{row} is outside this pair of {columns} "
                    f"source and {rows} target words; links are source-target, counted from 0"
                )
            if weight > 0:
                weights[ours[pair] + row, theirs[pair] + column] = weight
    if not weights:
        raise InputError(f"{path}: found no links")
    places = np.array(list(weights))
    return link_matrix(bitext, places[:, 0], places[:, 1], np.array(list(weights.values())))


def _links(line: str, place: str) -> list[tuple[int, int, float]]:
    links = []
    for item in line.split():
        match = _LINK.fullmatch(item)
        if not match or (weight := float(match[3] or 1)) > 1:
            raise InputError(
                f"{place}: expected a link such as 3-4, or 3-4:0.9 with a weight up to 1, "
                f"got {item!r}"
            )
        links.append((int(match[1]), int(match[2]), weight))
    return links


def _one_token(word: str) -> str:
    return "_".join(word.split()).replace("|||", "¦¦¦")
