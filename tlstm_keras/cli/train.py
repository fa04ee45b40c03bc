"""`tlstm train`: from a treebank to a model file."""

import argparse

from ..workflows.training import train
from . import training_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "treebanks", nargs="+", metavar="TREEBANK", help="a CoNLL-U file, or a folder of them"
    )
    parser.add_argument("--dev", metavar="FILE", help="trees on which to pick the best epoch")
    training_options.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    train(args.treebanks, args.output, dev=args.dev, **training_options.options(args))
