"""The 2017 network in the sizes that the experiments use, and its word vectors."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tlstm_keras as tk
from tlstm_keras.projection import Settings
from tlstm_keras.projection.clitics import split_clitics
from tlstm_keras.projection.text import Text
from tlstm_keras.projection.vectors import WordVectors, verse_vectors

from ..common import bible_file, stored
from ..targets import PAPER_TARGETS, experiment

SMALL = {"depth": 2, "width": 16}
FULL = {"depth": 4, "width": 100}
VERSES = 1000


def vector_file(language: str, among: Sequence[str] = PAPER_TARGETS) -> Path:
    """The language's part of one space that is learnt from these New Testaments."""

    def write(path: Path) -> None:
        vectors = _space(tuple(among))[among.index(language)]
        lines = (f"{word} {' '.join(f'{x:.4f}' for x in row)}\n" for word, row in zip(*vectors))
        path.write_text("".join(lines), "utf-8")

    return stored(f"{language}.vec", write, [bible_file(code) for code in among])


@functools.cache
def _space(languages: tuple[str, ...]) -> list[WordVectors]:
    bibles = (tk.read_bible(bible_file(code)).verses for code in languages)
    texts = (Text.tokenize({key: text.lower() for key, text in b.items()}) for b in bibles)
    return verse_vectors([split_clitics(text).verses() for text in texts])


def transferred(
    target: str,
    decoding: str,
    *,
    shape: dict[str, int] = SMALL,
    verses: int = VERSES,
    blank: float = 0.0,
    seed: int = 0,
    curve: bool = False,
) -> dict[str, Any]:
    """The result of the network on the paper's votes."""
    name = f"paper-{shape['depth']}x{shape['width']}-{verses}-{decoding}-{blank:.1f}-{seed}"
    return experiment(
        target,
        name + "-curve" * curve,
        Settings("scores", decoding, blank, seed),
        curve=curve,
        preset="paper",
        sample=verses,
        seed=seed,
        vectors=lambda: vector_file(target),
        **shape,
    )
