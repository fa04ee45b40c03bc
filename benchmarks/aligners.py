"""Our aligner and eflomal, by the parser that each leads to: `python -m benchmarks.aligners`."""

import argparse
import functools

import tlstm_keras as tk

from .common import DATA, WORK, bible_file, recorded, score
from .results import publish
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=["gv"], metavar="CODE")
    parser.add_argument("--write", action="store_true", help="put the table in the docs")
    args = parser.parse_args()
    rows = (
        [code, name, *scores_with(code, name)]
        for code in args.targets
        for name in ("ours", "eflomal")
    )
    publish("aligners", ["Target", "Aligner", "UPOS", "UAS", "LAS"], rows, write=args.write)


if __name__ == "__main__":
    main()
