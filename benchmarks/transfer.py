"""The 2017 paper's ten targets: `python -m benchmarks.transfer [--dev] [CODE ...]`.

Each target learns from its New Testament and the shipped parsers of all other languages, and is
scored with gold tokens and its own tags.
"""

import argparse
from collections.abc import Iterator, Sequence
from statistics import fmean

from .common import print_table, show_progress
from .targets import DEV_FILES, PAPER_TARGETS, experiment

_SCORES = ("upos", "uas", "las")


def rows(codes: Sequence[str], dev: bool) -> Iterator[list[object]]:
    results = []
    for code in codes:
        results.append(experiment(code, "default", dev=dev))
        yield [code, *(results[-1][name] for name in _SCORES)]
    yield ["mean", *(fmean(result[name] for result in results) for name in _SCORES)]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("codes", nargs="*", metavar="CODE")
    arguments.add_argument("--dev", action="store_true", help="score the files for tuning")
    args = arguments.parse_args()
    show_progress()
    codes = args.codes or list(DEV_FILES if args.dev else PAPER_TARGETS)
    print_table(["Target", "UPOS", "UAS", "LAS"], rows(codes, args.dev))


if __name__ == "__main__":
    main()
