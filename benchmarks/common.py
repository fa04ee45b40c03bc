"""What the benchmarks share: the data folder, a work folder and the shape of a speed result."""

import logging
import os
import time
from collections.abc import Callable
from pathlib import Path

from tlstm_keras.corpus.progress import log
from tlstm_keras.corpus.storage import cache_dir

DATA = Path(os.environ.get("TLSTM_DATA", Path(__file__).parents[2] / "shared" / "data"))
WORK = cache_dir() / "benchmarks"


def show_progress() -> None:
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)


def treebank_file(language: str, split: str, release: str = "treebanks") -> Path:
    """The first file of that split, in name order."""
    return min((DATA / release / language).glob(f"*-ud-{split}.conllu"))


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The fastest of a few runs, which leaves out warming up."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)
