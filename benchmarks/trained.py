"""A parser trained on a treebank of the data folder, kept on disk, and its test scores."""

from pathlib import Path
from typing import Any

import tlstm_keras as tk
from tlstm_keras.corpus import read_treebank

from .common import score, stored, treebank_file


def trained(language: str, release: str = "treebanks", **options: Any) -> Path:
    """The options are those of `tk.train`, but `vectors` is a function that gives the file."""
    trees, dev = (treebank_file(language, split, release) for split in ("train", "dev"))
    vectors = options.pop("vectors", lambda: None)()

    def train(path: Path) -> None:
        tk.train(trees, path, dev=dev, vectors=vectors, **options)

    # A linear model may have any name, and a neural one needs this suffix.
    return stored(f"{language}.keras", train, [trees, dev, vectors, options])


def trained_scores(language: str, release: str, keep_tags: bool, **options: Any) -> dict:
    gold = read_treebank(treebank_file(language, "test", release))
    return score(tk.load(trained(language, release, **options)), gold, keep_tags)
