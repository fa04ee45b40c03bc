"""Which of the files that a user names are learnt from, and which pick the best epoch."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..corpus import Sentence, read_annotation
from ..corpus.conllu_format import has_every_head, treebank_files
from ..corpus.marks.gold import HOW_TO_CHECK
from ..support.errors import InputError
from ..support.progress import log

# As in `wo_wtb-ud-train.conllu`, `de_hdt-ud-train-a-1.conllu` and `test.conllu`.
_SPLIT = re.compile(r"(?:^|[-_.])(train|dev|test)(?:$|[-_.])", re.IGNORECASE)
# Real dev files share a few short sentences with their training files, and none nearly this share.
_COPIED_SHARE = 0.9


class Splits(NamedTuple):
    """The files to learn from, and those on which to pick the best epoch."""

    train: list[Path]
    dev: list[Path]


def split_files(paths: Sequence[Path], dev: Path | None = None) -> Splits:
    """Learns from every file that is named, and from a folder's files as their names say."""
    splits = Splits([], _dev_files(dev) if dev else [])
    for path in paths:
        if not path.is_dir():
            if len(paths) > 1 and split_of(path) == "test":
                log.warning(
                    "%s: this test file is trained on, so never score the model on it", path
                )
            splits.train.append(path)
            continue
        files = [f for f in treebank_files(path) if not (dev and f.samefile(dev))]
        own = _split_folder(path, files)
        splits.train.extend(own.train)
        for file in own.dev:
            log.info("%s: %s", file, "left out" if dev else "used to pick the best epoch")
        splits.dev.extend([] if dev else own.dev)
    return splits


def split_of(file: Path) -> str | None:
    """Gives `train`, `dev` or `test` if the file's name says so, and otherwise None."""
    return next((word.lower() for word in reversed(_SPLIT.findall(file.stem))), None)


def whole_trees(files: Sequence[Path]) -> list[Sentence]:
    """Gives the trees that can be scored: those in which a person has given every head."""
    annotation = read_annotation(*files)
    whole = list(filter(has_every_head, annotation.trees))
    names = ", ".join(map(str, files))
    if files and not whole:
        advice = f": {HOW_TO_CHECK}" if annotation.guessed else ", with a HEAD for each word"
        raise InputError(
            f"{names}: to pick the best epoch, some trees must be checked whole{advice}"
        )
    if annotation.unchecked or len(whole) < len(annotation.trees):
        log.info("%s: only its %d whole, checked trees are scored", names, len(whole))
    return whole


def held_out(dev: Sequence[Sentence], train: Sequence[Sentence], name: object) -> list[Sentence]:
    """Gives the dev trees that are not also training trees. It raises if hardly any are left."""
    seen = {tuple(tree.words) for tree in train}
    unseen = [tree for tree in dev if tuple(tree.words) not in seen]
    if dev and len(dev) - len(unseen) >= _COPIED_SHARE * len(dev):
        raise InputError(
            f"{name}: {len(dev) - len(unseen)} of its {len(dev)} sentences are trained on, so it "
            "cannot pick the best epoch: give other trees as dev, or none"
        )
    if len(unseen) < len(dev):
        log.info(
            "%s: %d sentences are also trained on, and not scored", name, len(dev) - len(unseen)
        )
    return unseen


def _dev_files(dev: Path) -> list[Path]:
    files = treebank_files(dev)
    return [file for file in files if split_of(file) == "dev"] or files or [dev]


def _split_folder(folder: Path, files: Sequence[Path]) -> Splits:
    train = [file for file in files if split_of(file) in ("train", None)]
    dev = [file for file in files if split_of(file) == "dev"]
    tests = [file for file in files if split_of(file) == "test"]
    if tests and not train + dev:
        raise InputError(
            f"{folder}: it has only test files, which are not trained on; "
            f"to learn from one all the same, name it: {tests[0]}"
        )
    if not files:
        raise InputError(f"{folder}: found no CoNLL-U files to train on here")
    for file in tests:
        log.info("%s: left out, as it is a test file", file)
    if not train:
        log.info("%s: it has no training file, so its dev file is learnt", folder)
        return Splits(dev, [])
    return Splits(train, dev)
