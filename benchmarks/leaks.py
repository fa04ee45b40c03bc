"""Checks that no tree and no parser of a target's language reaches the parser made for it."""

import contextlib
import functools
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.corpus import read_treebank

from .common import DATA, treebank_file

# Shorter sentences, such as dates and names, recur across languages by chance.
_SHORTEST_TELLING_SENTENCE = 10
_sealed: list[Path] = []


class Leak(Exception):
    """A result would be worthless."""


def shipped_training_files(code: str) -> list[Path]:
    """English keeps clear of its test file, on which its accuracy is reported."""
    return [treebank_file("en", "train")] if code == "en" else _files(code)


@contextlib.contextmanager
def sealed(target: str, sources: Sequence[tk.Source]) -> Iterator[None]:
    """Checks the sources, and within the block refuses to open the target's trees or parser."""
    for source in sources:
        if source.parser == target or source.parser not in shipped.codes():
            raise Leak(f"{source.parser} is not the shipped parser of another language")
        seen = frozenset().union(*map(_sentences, shipped_training_files(source.parser)))
        if any(seen & _sentences(file) for file in _files(target)):
            raise Leak(f"the parser {source.parser} was trained on sentences of {target}")
    _watch_files()
    folders = (DATA / release / target for release in ("treebanks", "ud-1.2"))
    _sealed[:] = (path.resolve() for path in (*folders, shipped.FOLDER / f"{target}.keras"))
    try:
        yield
    finally:
        _sealed.clear()


def _files(code: str) -> list[Path]:
    return sorted((DATA / "treebanks" / code).glob("*.conllu"))


@functools.cache
def _sentences(file: Path) -> frozenset[str]:
    trees = read_treebank(file)
    return frozenset(" ".join(t.words) for t in trees if len(t) >= _SHORTEST_TELLING_SENTENCE)


@functools.cache
def _watch_files() -> None:
    def refuse_sealed(event: str, arguments: tuple) -> None:
        if _sealed and event == "open" and not isinstance(arguments[0], int):
            path = Path(os.fsdecode(arguments[0])).resolve()
            if any(map(path.is_relative_to, _sealed)):
                raise Leak(f"{path} was opened while a parser for its language was being made")

    sys.addaudithook(refuse_sealed)
