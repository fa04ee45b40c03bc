"""The 2017 paper's ten targets: `python -m benchmarks.transfer [--dev] [CODE ...]`.

Each target learns from its New Testament and the shipped parsers of all other languages, and is
scored with gold tokens and its own tags.
"""

import argparse
from collections.abc import Iterator, Sequence
from statistics import fmean

from .common import show_progress
from .results import publish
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
    arguments.add_argument("--write", action="store_true", help="update the docs")
    args = arguments.parse_args()
    if args.write and (args.dev or args.codes):
        arguments.error("--write takes all ten targets and their test files")
    show_progress()
    codes = args.codes or list(DEV_FILES if args.dev else PAPER_TARGETS)
    header = ["Target", "UPOS", "UAS", "LAS"]
    publish("ten targets", header, rows(codes, args.dev), write=args.write)


if __name__ == "__main__":
    main()
