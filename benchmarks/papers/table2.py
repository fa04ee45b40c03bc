"""Table 2 of the 2017 paper, with no target treebank: `python -m benchmarks.papers.table2`."""

import argparse
from collections.abc import Iterator, Sequence
from statistics import fmean

from tlstm_keras.projection import Settings

from ..common import print_table, show_progress
from ..targets import PAPER_TARGETS, experiment
from .network import FULL, VERSES, transferred

FULL_VERSES = 2000
_EARLY_SCORES = Settings("scores", "early")
_LINEAR = {"preset": "mst", "order": 1, "sample": VERSES}
# In an order that counts each kind of votes once.
SYSTEMS = {
    "projection, linear parser": lambda code: experiment(code, "linear", _EARLY_SCORES, **_LINEAR),
    "Tensor-LSTM, early": lambda code: transferred(code, "early"),
    "Tensor-LSTM, late": lambda code: transferred(code, "late"),
    "delexicalised": lambda code: experiment(
        code, "delexicalised", preset="delexicalized", sample=VERSES, epochs=2
    ),
    "our default, early": lambda code: experiment(code, "early", Settings(decoding="early")),
    "our default, late": lambda code: experiment(code, "default"),
}
PUBLISHED = {
    "projection, linear parser": "43.81 54.87 52.52 46.08 45.83 51.79 58.90 14.88 52.89 43.31",
    "Tensor-LSTM, early": "42.58 54.93 52.91 43.98 55.06 54.87 59.60 46.47 26.17 43.21",
    "Tensor-LSTM, late": "41.54 54.15 52.90 45.26 53.83 53.85 57.81 48.60 31.41 46.09",
    "delexicalised": "40.99 49.65 48.08 41.18 48.97 49.36 47.60 28.93 19.06 21.03",
}


def rows(codes: Sequence[str]) -> Iterator[list[object]]:
    results = [{title: run(code)["uas"] for title, run in SYSTEMS.items()} for code in codes]
    for title in SYSTEMS:
        ours = [result[title] for result in results]
        yield [title, *ours, fmean(ours)]
        if title in PUBLISHED:
            theirs = [float(PUBLISHED[title].split()[PAPER_TARGETS.index(code)]) for code in codes]
            yield ["*published*", *(f"*{uas:.1f}*" for uas in [*theirs, fmean(theirs)])]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("codes", nargs="*", default=PAPER_TARGETS, metavar="CODE")
    arguments.add_argument(
        "--full-size", nargs="*", default=["da"], metavar="CODE", help="4 × 100 (default: da)"
    )
    arguments.add_argument(
        "--verses", type=int, default=FULL_VERSES, help="for --full-size; the paper has 10,000"
    )
    args = arguments.parse_args()
    show_progress()
    print_table(["UAS", *args.codes, "mean"], rows(args.codes))
    full = (
        [c, *(transferred(c, d, shape=FULL, verses=args.verses)["uas"] for d in ("early", "late"))]
        for c in args.full_size
    )
    print_table([f"4 × 100, {args.verses} verses", "early", "late"], full)


if __name__ == "__main__":
    main()
