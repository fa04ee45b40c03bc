"""`tlstm parse` parses texts and writes CoNLL-U."""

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
    parser.add_argument(
        "--output",
        metavar="FILE",
        help="the CoNLL-U file to write, which may be the input file (default: standard output)",
    )
    parser.add_argument(
        "--keep-tags",
        action="store_true",
        help="keep the input's part-of-speech tags (UPOS), and predict only the missing ones",
    )
    parser.add_argument(
        "--keep-arcs",
        action="store_true",
        help="keep the input's heads and labels (HEAD and DEPREL), and predict only the rest",
    )
    parser.add_argument(
        "--afresh",
        action="store_true",
        help="ignore all annotation, even checked trees, so that you can score the model on them",
    )
    parser.add_argument(
        "--decoder",
        choices=DECODERS,
        help="the algorithm that picks the best tree (default: the model's own)",
    )
    parser.add_argument(
        "--confidence",
        action="store_true",
        help="write how sure the parser is of each head, from 0 to 1, in the MISC column",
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
