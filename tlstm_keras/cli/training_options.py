"""The options that `train` and `transfer` share."""

import argparse
import dataclasses
from typing import Any

from ..trees import DECODERS
from ..workflows.options import PRESETS, Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", required=True, metavar="MODEL", help="the file to write")
    group = parser.add_argument_group("training")
    group.add_argument("--preset", choices=PRESETS, default="default", help="the kind of parser")
    group.add_argument("--init", metavar="MODEL", help="a neural model to go on from")
    group.add_argument("--seed", type=int, default=0, help="the same seed gives the same model")
    for name, summary in {
        "epochs": "passes over the data (default: by preset and size)",
        "sample": "train on so many sentences only",
        "depth": "Tensor-LSTM layers",
        "width": "units in each direction of a Tensor-LSTM",
    }.items():
        group.add_argument(f"--{name}", type=int, metavar="N", help=summary)
    group.add_argument("--vectors", metavar="FILE", help="paper: word2vec or fastText text file")
    group.add_argument("--order", type=int, choices=(1, 2), help="mst: 2 scores siblings (default)")
    group.add_argument("--decoder", choices=DECODERS, help="mst: the model's decoder")
    group.add_argument(
        "--joint-labels", action="store_const", const=True, help="mst: label in the first stage"
    )


def options(args: argparse.Namespace) -> dict[str, Any]:
    return {field.name: getattr(args, field.name) for field in dataclasses.fields(Options)}
