"""Checks that no tree and no parser of a target's language reaches the parser made for it."""

import contextlib
import functools
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.corpus import read_treebank
from tlstm_keras.description import Ingredient, ModelConfig
from tlstm_keras.support.storage import StrPath

from .common import DATA
from .keys import checksum

_TREEBANK_FOLDERS = ("treebanks", "more-treebanks", "ud-1.2")
# Shorter sentences, such as dates and names, recur across languages by chance.
_SHORTEST_TELLING_SENTENCE = 10
# A sentence and its translations share `parallel_id = CORPUS/ID`, which may have further parts.
_PARALLEL_ID = re.compile(r"^# parallel_id *= *([^/\s]+/[^/\s]+)", re.MULTILINE)
# Before UD 2.17 only the form of its `sent_id` marks a sentence of the PUD treebanks.
_PUD_ID = re.compile(r"^# sent_id *= *([nw][0-9]{8})\b", re.MULTILINE)
# Czech is scored on its other treebank, so translations of this file tell a parser nothing.
_NEVER_SCORED = ("cs_pud-ud-test.conllu",)
_sealed: list[Path] = []


class Leak(Exception):
    """A result would be worthless."""


@functools.cache
def training_records(code: str) -> Sequence[Ingredient]:
    """The treebank files that a shipped parser was made with, as its manifest names them."""
    return ModelConfig.read(shipped.FOLDER / f"{code}.keras").description.manifest.trained_on


def shipped_training_files(code: str) -> list[Path]:
    """The files whose trees a shipped parser learnt, by its record."""
    return [_recorded_file(code, own) for own in training_records(code) if own.role == "treebank"]


def repair_for(target: str) -> int:
    """The number of the first repair network that has not learnt from the target's language."""
    return min(fold for fold, codes in shipped.REPAIR_FOLDS.items() if target not in codes)


def refuse_seen(model: StrPath, gold: Path) -> None:
    """Raises if `model` is a shipped parser, by its code or as a file, that has seen `gold`."""
    for code in shipped.codes():
        file = shipped.FOLDER / f"{code}.keras"
        if model == code or (Path(model).is_file() and checksum(Path(model)) == checksum(file)):
            for record in training_records(code):
                # Another release of a file has the same name and nearly the same sentences.
                if gold.name == record.name or checksum(gold) == record.sha256:
                    raise Leak(
                        f"the parser {code} was trained with {gold}, so it has no score there"
                    )


def has_seen_translations(code: str, target: str) -> bool:
    """Whether a shipped parser has seen any of the target's trees in a parallel treebank."""
    scored = [file for file in _files_of(target) if file.name not in _NEVER_SCORED]
    wanted = frozenset().union(*map(_parallel_ids, scored))
    return bool(wanted) and any(wanted & _parallel_ids(file) for file in _seen_files(code))


@contextlib.contextmanager
def sealed(target: str, sources: Sequence[tk.Source], repair: int = 0) -> Iterator[None]:
    """Checks the sources and the repair, and then refuses to open the target's trees or parser."""
    if target in shipped.REPAIR_FOLDS.get(repair, ()):
        raise Leak(f"the repair network {repair} has learnt from {target}")
    for source in sources:
        _check_source(source.parser, target)
    _watch_files()
    forbidden = [*_folders_of(target), shipped.FOLDER / f"{target}.keras"]
    _sealed[:] = [path.resolve() for path in forbidden]
    try:
        yield
    finally:
        _sealed.clear()


def _check_source(code: object, target: str) -> None:
    if not isinstance(code, str) or code == target or code not in shipped.codes():
        raise Leak(f"{code} is not the shipped parser of another language")
    seen = frozenset().union(*map(_sentences, _seen_files(code)))
    if any(seen & _sentences(file) for file in _files_of(target)):
        raise Leak(f"the parser {code} was trained on sentences of {target}")
    if has_seen_translations(code, target):
        raise Leak(f"the parser {code} was trained on translations of sentences of {target}")


def _folders_of(language: str) -> list[Path]:
    return [DATA / folder / language for folder in _TREEBANK_FOLDERS]


def _files_of(language: str) -> list[Path]:
    return sorted(file for folder in _folders_of(language) for file in folder.glob("*.conllu"))


def _seen_files(code: str) -> list[Path]:
    return [_recorded_file(code, record) for record in training_records(code)]


def _recorded_file(code: str, record: Ingredient) -> Path:
    for file in sorted(DATA.glob(f"*/*/{record.name}")):
        if checksum(file) == record.sha256:
            return file
    raise Leak(
        f"the parser {code} cannot be checked: {DATA} lacks the {record.name} "
        f"that it was trained with ({record.title})"
    )


@functools.cache
def _sentences(file: Path) -> frozenset[str]:
    trees = read_treebank(file)
    return frozenset(" ".join(t.words) for t in trees if len(t) >= _SHORTEST_TELLING_SENTENCE)


@functools.cache
def _parallel_ids(file: Path) -> frozenset[str]:
    text = file.read_text(encoding="utf-8-sig")
    return frozenset(_PARALLEL_ID.findall(text) + [f"pud/{name}" for name in _PUD_ID.findall(text)])


@functools.cache
def _watch_files() -> None:
    def refuse_sealed(event: str, arguments: tuple) -> None:
        if _sealed and event == "open" and not isinstance(arguments[0], int):
            path = Path(os.fsdecode(arguments[0])).resolve()
            if any(map(path.is_relative_to, _sealed)):
                raise Leak(f"{path} was opened while a parser for its language was being made")

    sys.addaudithook(refuse_sealed)
