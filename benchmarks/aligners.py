"""Our aligner and eflomal, by the parser that each leads to: `python -m benchmarks.aligners`."""

import functools
import sys

import tlstm_keras as tk

from .common import DATA, WORK, bible_file, print_table, recorded, score
from .speed.alignment import eflomal_key, with_eflomal
from .targets import gold_trees

SOURCES = ("en", "fr", "no", "pt")


def measure(code: str, aligner: str) -> list[float]:
    sources = [tk.Source(bible_file(source), source) for source in SOURCES if source != code]
    if aligner == "eflomal":
        sources = with_eflomal(bible_file(code), sources)
    parser = tk.transfer(bible_file(code), sources, WORK / "aligners.keras", data_dir=WORK / "tfds")
    scores = score(parser, gold_trees(code, dev=True))
    return [scores[name] for name in ("upos", "uas", "las")]


def scores_with(code: str, aligner: str) -> list[float]:
    inputs = [DATA, eflomal_key() if aligner == "eflomal" else None]
    return recorded(f"{code}/links-{aligner}", functools.partial(measure, code, aligner), inputs)


def main() -> None:
    rows = (
        [code, name, *scores_with(code, name)]
        for code in sys.argv[1:] or ["gv"]
        for name in ("ours", "eflomal")
    )
    print_table(["Target", "Aligner", "UPOS", "UAS", "LAS"], rows)


if __name__ == "__main__":
    main()
