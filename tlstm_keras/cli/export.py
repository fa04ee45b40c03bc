"""`tlstm export` writes a model as a SavedModel for TF Serving."""

import argparse

from ..workflows.exporting import export


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a .keras file or a shipped parser's code")
    parser.add_argument(
        "-o",
        "--output",
        metavar="DIR",
        required=True,
        help="the folder to write to, which gets a numbered subfolder for each version",
    )
    parser.add_argument(
        "--version",
        type=int,
        metavar="N",
        help="the number of this version (default: one more than the highest in DIR)",
    )


def run(args: argparse.Namespace) -> None:
    print(export(args.model, args.output, version=args.version))
