"""`tlstm show` draws trees as HTML or SVG."""

import argparse
import re
import sys

from ..corpus import read_conllu
from ..evaluation import Drawing, draw
from ..support.errors import InputError
from ..support.storage import refuse_to_overwrite


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", help="the CoNLL-U file to draw (default: standard input)"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="the .html or .svg file to write (default: HTML on standard output)",
    )
    parser.add_argument(
        "--gold", metavar="FILE", help="mark the differences from the correct trees in this file"
    )
    parser.add_argument(
        "--errors-only", action="store_true", help="leave out the trees that agree with --gold"
    )
    parser.add_argument(
        "--sentences",
        type=_numbers,
        metavar="N[-M]",
        help="draw only sentence N, or the sentences N to M, counted from 1",
    )


def run(args: argparse.Namespace) -> None:
    if args.output:
        refuse_to_overwrite([args.output], [args.file, args.gold])
    sentences = list(read_conllu(args.file))
    if args.sentences and args.sentences.start > len(sentences):
        raise InputError(f"{args.file or '<stdin>'}: there are only {len(sentences)} sentences")
    drawing = draw(sentences, args.gold, errors_only=args.errors_only)
    if args.sentences:
        drawing = Drawing([tree for tree in drawing.trees if tree.number in args.sentences])
    if args.output:
        drawing.save(args.output)
    else:
        sys.stdout.write(drawing.html())


def _numbers(text: str) -> range:
    match = re.fullmatch(r"([1-9][0-9]*)(?:-([0-9]+))?", text)
    if match and (numbers := range(int(match[1]), int(match[2] or match[1]) + 1)):
        return numbers
    raise argparse.ArgumentTypeError(f"expected a number or a range such as 3-10, got {text!r}")
