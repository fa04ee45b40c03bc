"""What the benchmarks share: the data folder, stored results, scoring and tables."""

import json
import logging
import os
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import tlstm_keras as tk
from tlstm_keras.support.progress import log
from tlstm_keras.support.storage import cache_dir, cached

from .keys import code_key, key_of

DATA = Path(os.environ.get("TLSTM_DATA", Path(__file__).parents[2] / "shared" / "data"))
WORK = cache_dir() / "benchmarks"


def show_progress() -> None:
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)


def treebank_file(language: str, split: str, release: str = "treebanks") -> Path:
    """The first file of that split, in name order."""
    return min((DATA / release / language).glob(f"*-ud-{split}.conllu"))


def bible_file(language: str) -> Path:
    """The language's New Testament, as a table or else in eBible's form of one verse a line."""
    table = DATA / "bibles" / f"{language}.tsv"
    lines = table.with_suffix(".txt")
    return lines if lines.exists() and not table.exists() else table


def stored(name: str, build: Callable[[Path], object], inputs: Sequence[object]) -> Path:
    """The file that `build` writes, which is kept until the code or one of the inputs changes.

    Args:
        inputs: the files and folders that `build` reads, each as a `Path`, and its settings.
    """
    return cached(f"{WORK.name}/{code_key()}/{key_of(*inputs)}/{name}", build)


def recorded(name: str, measure: Callable[[], Any], inputs: Sequence[object] | None = None) -> Any:
    """What `measure` returns, kept as `stored` keeps a file, so that a repeated command goes on.

    Args:
        inputs: by default the whole data folder.
    """

    def write(path: Path) -> None:
        path.write_text(json.dumps(measure()))

    path = stored(f"{name}.json", write, [DATA] if inputs is None else inputs)
    return json.loads(path.read_text())


def score(parser: tk.Parser, gold: Sequence[tk.Sentence], keep_tags: bool = False) -> dict:
    unparsed = (replace(sentence, heads=None, labels=None, deps=None) for sentence in gold)
    scores = tk.evaluate(gold, parser.parse(unparsed, keep_tags=keep_tags))
    return {x: getattr(scores, x) for x in ("upos", "uas", "las", "root", "unlabelled_exact")}


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], digits: int = 1) -> None:
    """Prints Markdown, each row as soon as it is known."""
    for row in chain([header, ["---", *["---:"] * (len(header) - 1)]], rows):
        cells = (f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The fastest of a few runs, which leaves out warming up."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)
