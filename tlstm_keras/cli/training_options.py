"""The options that `train` and `transfer` share."""

import argparse
import dataclasses
from typing import Any

from ..support.storage import refuse_to_overwrite
from ..training import PRESETS
from ..trees import DECODERS
from ..workflows.options import Options
from . import text_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", required=True, metavar="MODEL", help="the file to write")
    own = parser.add_argument_group("your own material; each may be repeated")
    for name, summary in {
        "text": "stories in any format that `parse` reads, with their translations and glosses",
        "lexicon": "LIFT, MDF, or a table of word, tag and optionally lemma",
        "spelling": "a table of your letters and the ones that the Bible has for them",
    }.items():
        own.add_argument(f"--{name}", action="append", default=[], metavar="FILE", help=summary)
    text_options.add_arguments(parser)
    group = parser.add_argument_group("training")
    group.add_argument("--preset", choices=PRESETS, help="the kind of parser")
    group.add_argument("--init", metavar="MODEL", help="a neural model to go on from")
    group.add_argument(
        "--encoder",
        metavar="NAME_OR_FOLDER",
        help="add a pretrained encoder, such as FacebookAI/xlm-roberta-base",
    )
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
    """The keywords of `train` and `transfer`."""
    refuse_to_overwrite([args.output], [args.categories])
    names = ["text", "lexicon", "spelling", *(field.name for field in dataclasses.fields(Options))]
    return {name: getattr(args, name) for name in names} | {"layout": text_options.layout(args)}
