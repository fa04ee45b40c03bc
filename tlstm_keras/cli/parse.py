"""`tlstm parse`: texts in, CoNLL-U out."""

import argparse
import sys

from ..corpus import format_conllu, write_conllu
from ..support.progress import progress
from ..trees import DECODERS
from ..workflows.loading import load
from ..workflows.parsing import check_parse_output, parse_files
from . import input_options, text_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    input_options.add_arguments(parser)
    parser.add_argument("--output", metavar="FILE", help="may be the input (default: stdout)")
    parser.add_argument(
        "--keep-tags", action="store_true", help="use the input's UPOS, and predict only its gaps"
    )
    parser.add_argument(
        "--keep-arcs",
        action="store_true",
        help="keep the input's HEAD and DEPREL, and complete each tree around them",
    )
    parser.add_argument(
        "--afresh",
        action="store_true",
        help="parse the bare words, even of checked trees, in order to score the model on them",
    )
    parser.add_argument("--decoder", choices=DECODERS, help="in place of the model's own")
    parser.add_argument(
        "--confidence", action="store_true", help="put each arc's probability in MISC"
    )


def run(args: argparse.Namespace) -> None:
    if args.output:
        check_parse_output(
            args.output,
            args.model,
            args.files,
            args.input_format,
            args.categories,
            afresh=args.afresh,
        )
    parsed = parse_files(
        load(args.model),
        args.files,
        input_format=args.input_format,
        layout=text_options.layout(args),
        afresh=args.afresh,
        keep_tags=args.keep_tags,
        keep_arcs=args.keep_arcs,
        decoder=args.decoder,
        confidence=args.confidence,
    )
    if args.output:
        write_conllu(progress(parsed, "Parsing", unit=" sentences"), args.output)
    else:
        sys.stdout.writelines(map(format_conllu, parsed))
