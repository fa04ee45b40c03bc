"""`tlstm project` prepares the projected treebank and prints its TFDS name."""

import argparse
import json
import shlex

from ..workflows.projecting import project, write_bitexts
from . import projection_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    projection_options.add_arguments(parser)
    parser.add_argument("--seed", type=int, default=0, help="the random seed for --blank")
    parser.add_argument(
        "--beam",
        nargs="?",
        const=[],
        type=shlex.split,
        metavar="FLAGS",
        help="align and vote on Apache Beam, as in --beam='--runner=FlinkRunner'",
    )
    outputs = parser.add_mutually_exclusive_group()
    outputs.add_argument(
        "--json", action="store_true", help="print the name, the folder and a summary as JSON"
    )
    outputs.add_argument(
        "--write-bitexts",
        metavar="DIR",
        help="only write each source's tokenised verse pairs to DIR, for another word aligner",
    )


def run(args: argparse.Namespace) -> None:
    sources = projection_options.sources(args)
    if args.write_bitexts:
        print(*write_bitexts(args.target, sources, args.write_bitexts), sep="\n")
        return
    settings = projection_options.settings(args)
    result = project(
        args.target, sources, settings=settings, data_dir=args.data_dir, beam_options=args.beam
    )
    described = {"name": result.name, "data_dir": result.data_dir, **result.summary}
    print(json.dumps(described, indent=2, ensure_ascii=False) if args.json else result.name)
