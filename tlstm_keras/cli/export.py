"""`tlstm export`."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a .keras file or a shipped parser's code")
    parser.add_argument(
        "-o", "--output", metavar="DIR", required=True, help="the folder that holds the versions"
    )
    parser.add_argument(
        "--version", type=int, metavar="N", help="default: one more than the highest in DIR"
    )


def run(args: argparse.Namespace) -> None:
    from ..serving.exporting import export
    from ..workflows.loading import load

    print(export(load(args.model), args.output, version=args.version))
