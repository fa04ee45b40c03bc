"""`tlstm train` trains a parser on a treebank and writes a model file."""

import argparse

from ..workflows.training import train
from . import training_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "treebanks", nargs="+", metavar="TREEBANK", help="a CoNLL-U file, or a folder of them"
    )
    parser.add_argument(
        "--dev",
        metavar="FILE",
        help="other correct trees, used only to pick the best pass over the data (epoch)",
    )
    training_options.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    train(args.treebanks, args.output, dev=args.dev, **training_options.options(args))
