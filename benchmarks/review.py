"""How long the review page waits for a correction: `python -m benchmarks.review`.

A correction is timed from the request to the reply, over loopback, with the new parse, the check
of UD's rules, the drawing and the write to the disk. Beside it stands the least that any editor
needs to save the same file safely.
"""

import argparse
import itertools
import os
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import urllib3

import tlstm_keras as tk
from tlstm_keras.support.storage import atomic_path

from .results import ROOT, publish

HEADER = (
    "Sentences",
    "Words in the sentence",
    "Correction, CPU ms",
    "Correction, wall ms",
    "Saving alone, wall ms",
    "Accepting, CPU ms",
    "Opening, CPU s",
    "Load",
)
_REPEATS = 15
# The example's verses have ten words, and a sentence of a treebank has about twenty.
_VERSES_IN_A_SENTENCE = 2
_LENGTHS = (20, 80)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="es")
    parser.add_argument("--sentences", type=int, nargs="+", default=[100, 10_000])
    parser.add_argument("--write", action="store_true", help="put the table in the docs")
    args = parser.parse_args()
    rows = [row for size in args.sentences for row in measure(args.model, size)]
    publish("review", HEADER, rows, write=args.write)


def measure(model: str, size: int) -> Iterator[list[str]]:
    """Gives a row for each length of sentence, in a file of so many sentences."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "text.conllu")
        write_parsed_text(model, size, file)
        start = time.process_time()
        with tk.review.open_session(model, file, retrain_every=0) as session:
            server = tk.review.ReviewServer(session)
            threading.Thread(target=server.run).start()
            try:
                page = Page(server.url)
                page.act("next")
                opening = time.process_time() - start
                for position, length in enumerate(_LENGTHS):
                    times = _times(page, position, file)
                    milliseconds = [f"{1000 * seconds:.0f}" for seconds in times]
                    load = f"{os.getloadavg()[0]:.0f}"
                    yield [f"{size:,}", str(length), *milliseconds, f"{opening:.1f}", load]
            finally:
                server.stop()


def write_parsed_text(model: str, size: int, file: Path) -> None:
    """Writes the example's verses over and over, after one sentence of each of `_LENGTHS`."""
    parser = tk.load(model)
    verses = tk.read_bible(ROOT / "datasets/example/es.tsv").verses.values()
    tokens = [[w for s in parser.tokenizer.split(verse) for w in s.words] for verse in verses]
    starts = range(0, len(tokens), _VERSES_IN_A_SENTENCE)
    texts = [sum(tokens[start : start + _VERSES_IN_A_SENTENCE], []) for start in starts]
    timed = parser.parse([sum(tokens, [])[:length] for length in _LENGTHS], confidence=True)
    others = itertools.cycle(parser.parse(texts, confidence=True))
    tk.write_conllu([*timed, *itertools.islice(others, size - len(timed))], file)


class Page:
    """Makes the requests that the browser would."""

    def __init__(self, url: str) -> None:
        self._url = url
        self.version: int | None = None

    def act(self, action: str, **details: Any) -> None:
        request = {"action": action, "version": self.version, **details}
        reply = urllib3.request("POST", f"{self._url}act", json=request).json()
        if "error" in reply:
            raise RuntimeError(reply["error"])
        self.version = reply["sentence"]["version"]


def _times(page: Page, position: int, file: Path) -> tuple[float, float, float, float]:
    """Gives the seconds for the columns of `HEADER` that are in milliseconds."""
    page.act("open", value=position)
    # Each word in turn is hung from the next, which is seldom where the parser had it.
    correction, cpu = _medians(lambda word: page.act("heads", word=word, value=word + 2))
    content = file.read_bytes()

    def save(_: int) -> None:
        with atomic_path(file.with_name("copy")) as scratch:
            scratch.write_bytes(content)

    saving, _ = _medians(save)
    _, accepting = _medians(lambda _: page.act("accept"), repeats=3, pause=2.0)
    return cpu, correction, saving, accepting


def _medians(
    step: Callable[[int], None], repeats: int = _REPEATS, pause: float = 0.1
) -> tuple[float, float]:
    """Gives a step's median wall and CPU seconds. The pause stands for a very quick reader."""
    walls, cpus = [], []
    for number in range(repeats):
        time.sleep(pause)
        wall, cpu = time.perf_counter(), time.process_time()
        step(number)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return statistics.median(walls), statistics.median(cpus)


if __name__ == "__main__":
    main()
