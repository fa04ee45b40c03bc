"""A parser trained on a treebank of the data folder, kept on disk, and its test scores."""

from pathlib import Path
from typing import Any

import tlstm_keras as tk
from tlstm_keras.corpus import read_treebank
from tlstm_keras.support.storage import cached

from .common import WORK, score, treebank_file


def trained(language: str, release: str = "treebanks", **options: Any) -> Path:
    """The options are those of `tk.train`, but `vectors` is a function that gives the file."""
    vectors = options.pop("vectors", lambda: None)

    def train(path: Path) -> None:
        trees, dev = (treebank_file(language, split, release) for split in ("train", "dev"))
        tk.train(trees, path, dev=dev, vectors=vectors(), **options)

    name = "-".join([language, *(f"{key}={value}" for key, value in sorted(options.items()))])
    suffix = "mst" if options.get("preset") == "mst" else "keras"
    return cached(f"{WORK.name}/trained/{release}/{name}.{suffix}", train)


def trained_scores(language: str, release: str, keep_tags: bool, **options: Any) -> dict:
    gold = read_treebank(treebank_file(language, "test", release))
    return score(tk.load(trained(language, release, **options)), gold, keep_tags)
