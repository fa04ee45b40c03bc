"""`tlstm export`."""

import argparse

from ..workflows.exporting import export


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a .keras file or a shipped parser's code")
    parser.add_argument(
        "-o", "--output", metavar="DIR", required=True, help="the folder that holds the versions"
    )
    parser.add_argument(
        "--version", type=int, metavar="N", help="default: one more than the highest in DIR"
    )


def run(args: argparse.Namespace) -> None:
    print(export(args.model, args.output, version=args.version))
