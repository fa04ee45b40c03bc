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
    parser.add_argument("--output", required=True, metavar="MODEL", help="the model file to write")
    own = parser.add_argument_group("your own material; each may be repeated")
    for name, summary in {
        "text": "stories in any format that `parse` reads, with their translations and glosses",
        "lexicon": "a LIFT or MDF dictionary, or a table of word, tag and optionally lemma",
        "spelling": "a table of your letters and the ones that the Bible has for them",
    }.items():
        own.add_argument(f"--{name}", action="append", default=[], metavar="FILE", help=summary)
    text_options.add_arguments(parser)
    group = parser.add_argument_group("training")
    group.add_argument("--preset", choices=PRESETS, help="the kind of parser")
    group.add_argument(
        "--init", metavar="MODEL", help="continue training this model, and do not start anew"
    )
    group.add_argument(
        "--encoder",
        metavar="NAME_OR_FOLDER",
        help="add a pretrained encoder, such as FacebookAI/xlm-roberta-base",
    )
    group.add_argument(
        "--seed", type=int, default=0, help="the random seed; the same seed gives the same model"
    )
    for name, summary in {
        "epochs": "the number of passes over the data (default: set by the preset and the data)",
        "sample": "train on only N sentences",
        "depth": "the number of Tensor-LSTM layers",
        "width": "the number of units in each direction of a Tensor-LSTM",
    }.items():
        group.add_argument(f"--{name}", type=int, metavar="N", help=summary)
    group.add_argument(
        "--vectors",
        metavar="FILE",
        help="for the preset paper: word vectors, in the text format of word2vec or fastText",
    )
    group.add_argument(
        "--order",
        type=int,
        choices=(1, 2),
        help="for the preset mst: 1 scores single arcs, and 2 (default) also pairs of siblings",
    )
    group.add_argument(
        "--decoder",
        choices=DECODERS,
        help="for the preset mst: the algorithm that picks the best tree",
    )
    group.add_argument(
        "--joint-labels",
        action="store_const",
        const=True,
        help="for the preset mst: choose the labels together with the tree",
    )


def options(args: argparse.Namespace) -> dict[str, Any]:
    """Gives the keyword arguments for `train` and `transfer`."""
    refuse_to_overwrite([args.output], [args.categories])
    names = ["text", "lexicon", "spelling", *(field.name for field in dataclasses.fields(Options))]
    return {name: getattr(args, name) for name in names} | {"layout": text_options.layout(args)}
