"""What a user's corrections are worth: `python -m benchmarks.corrections [ROW[:CODE,...] ...]`.

A row without codes is measured for every language. A repeated command goes on where it stopped.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from ..common import DATA, recorded
from ..field_set import NAMES
from ..results import publish
from ..targets import model_file
from .language import Figures, Language

ROWS = ("transferred", "alone", "among", "plain", "release", "udpipe", "review", "seconds")
_LAS = ("50 among 100", "with translations")
_RIVALS = ("50 alone", "Plain training", "0.1.0", "UDPipe, 500 trees")
# The columns of each table, and the digits after their points.
_TABLES = {
    "corrections by language": ((*_LAS, *_RIVALS), 1),
    "corrections in review": (("Words", "Parsed once", "Review", "Share, %"), 0),
    "confidence": (("Arc probability", "Confidence", "Confidence after 50 trees"), 2),
    "retraining time": (("Words in the trees", "CPU seconds"), 0),
}


def by_language(results: dict[str, Figures], columns: Sequence[str]) -> Iterator[list[object]]:
    """Gives a row for each language that has any of the figures, and the means of full columns."""
    measured = {code: results[code] for code in NAMES if results[code].keys() & set(columns)}
    for code, figures in measured.items():
        yield [NAMES[code], *(figures.get(name, "") for name in columns)]
    values = ([own[name] for own in measured.values() if name in own] for name in columns)
    if len(measured) > 1:
        yield ["mean", *(fmean(own) if len(own) == len(measured) else "" for own in values)]


def comparisons(results: dict[str, Figures]) -> Iterator[list[object]]:
    """Compares the partly corrected file with each rival, on the languages that have both."""
    for rival in ("No trees", *_RIVALS):
        pairs = [
            (own["50 among 100"], own[rival])
            for own in results.values()
            if own.keys() >= {"50 among 100", rival}
        ]
        if pairs:
            gains = [ours - theirs for ours, theirs in pairs]
            means = map(fmean, zip(*pairs))
            yield [rival, len(pairs), *means, f"{fmean(gains):+.1f}", f"{min(gains):+.1f}"]


def publish_tables(results: dict[str, Figures], write: bool) -> None:
    header = ["Against", "Languages", "50 among 100", "Theirs", "Mean gain", "Least gain"]
    publish("corrections", header, comparisons(results), write=write)
    for name, (possible, digits) in _TABLES.items():
        columns = [column for column in possible if any(column in own for own in results.values())]
        rows = by_language(results, columns)
        publish(name, ["", *columns], rows, write=write, digits=digits)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("rows", nargs="*", metavar="ROW[:CODE,...]", help=", ".join(ROWS))
    arguments.add_argument("--first-release", type=Path, help="a checkout of commit 9bbdead")
    arguments.add_argument("--parsers", type=Path, help="a folder of transferred CODE.keras")
    arguments.add_argument("--tuning", action="store_true", help="score the trees for tuning")
    arguments.add_argument("--write", action="store_true", help="put the tables in the docs")
    args = arguments.parse_args()
    if args.write and args.tuning:
        arguments.error("--write takes the reporting trees")
    results: dict[str, Figures] = defaultdict(dict)
    for wanted in args.rows or [row for row in ROWS if row != "release" or args.first_release]:
        row, _, codes = wanted.partition(":")
        if row not in ROWS:
            arguments.error(f"no row {row!r}: choose from {', '.join(ROWS)}")
        for code in codes.split(",") if codes else NAMES:
            start = args.parsers / f"{code}.keras" if args.parsers else model_file(code)
            measure = getattr(Language(code, start, args.first_release, args.tuning), row)
            inputs = [start, DATA / "treebanks" / code, args.tuning]
            results[code] |= (figures := recorded(f"corrections/{code}/{row}", measure, inputs))
            print(code, figures, flush=True)
    publish_tables(results, args.write)


if __name__ == "__main__":
    main()
