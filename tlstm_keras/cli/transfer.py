"""`tlstm transfer` trains a parser from a Bible and writes a model file."""

import argparse

from ..workflows.transferring import transfer
from . import projection_options, training_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    projection_options.add_arguments(parser, required=False)
    training_options.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    transfer(
        args.target,
        projection_options.sources(args) or None,
        args.output,
        votes=args.votes,
        decoding=args.decoding,
        blank=args.blank,
        data_dir=args.data_dir,
        **training_options.options(args),
    )
