"""`tlstm evaluate` scores a parse against the correct trees."""

import argparse
import json
from collections.abc import Iterable, Sequence

from ..evaluation import METRICS, TABLES, compare, evaluate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a CoNLL-U file with the correct trees")
    parser.add_argument(
        "system", metavar="SYSTEM", help="a CoNLL-U file with a parser's trees of the same text"
    )
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")
    parser.add_argument(
        "--by",
        action="append",
        default=[],
        choices=TABLES,
        help="add a table that breaks the scores down in this way; may be repeated",
    )
    parser.add_argument(
        "--baseline",
        metavar="FILE",
        help="another parse of the text: test whether SYSTEM differs from it by more than chance "
        "(paired bootstrap)",
    )
    parser.add_argument(
        "--samples",
        type=int,
        default=10_000,
        help="the number of random samples for --baseline (default: %(default)s)",
    )
    parser.add_argument(
        "--seed", type=int, default=0, help="the random seed for --baseline (default: %(default)s)"
    )


def run(args: argparse.Namespace) -> None:
    result = evaluate(args.gold, args.system)
    tables = {by: result.table(by) for by in args.by}
    tests = {}
    if args.baseline:
        # A pipe cannot be read twice.
        gold, system = result.gold.sentences, result.system.sentences
        tests = compare(gold, system, args.baseline, samples=args.samples, seed=args.seed)
    if args.json:
        extras = {"by": tables, "bootstrap": {name: vars(test) for name, test in tests.items()}}
        print(json.dumps(result.to_dict() | {k: v for k, v in extras.items() if v}, indent=2))
        return
    _print_table(
        ["Metric", "Precision", "Recall", "F1"],
        ([METRICS[name], s.precision, s.recall, s.f1] for name, s in result.scores.items()),
    )
    for by, table in tables.items():
        print()
        _print_table(
            [TABLES[by], "Gold", "System", "UAS", "LAS", "Precision"],
            ([name, *row.values()] for name, row in table.items()),
        )
    if tests:
        print()
        _print_table(
            ["Bootstrap", "System", "Baseline", "Difference", "95% from", "to", "p"],
            (
                [METRICS[name], t.system, t.baseline, t.difference, t.low, t.high]
                + [f"{t.p_value:.4f}"]
                for name, t in tests.items()
            ),
        )


def _print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [header, *([f"{c:.2f}" if isinstance(c, float) else str(c) for c in r] for r in rows)]
    widths = [max(map(len, column)) for column in zip(*lines)]
    for name, *cells in lines:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
