"""`tlstm review`: correct a parser's trees in the browser."""

import argparse

from ..review import serve
from ..review.session import RETRAIN_EVERY
from . import input_options, text_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    input_options.add_model(parser)
    parser.add_argument(
        "file", metavar="FILE", help="CoNLL-U, text, or a file of FLEx, ELAN or Toolbox"
    )
    parser.add_argument(
        "--output",
        metavar="FILE",
        help="the CoNLL-U file that holds your work (default: FILE, or its name with .conllu)",
    )
    parser.add_argument(
        "--trees",
        action="append",
        metavar="FILE",
        help="other checked trees, which each retraining learns too; may be repeated",
    )
    parser.add_argument(
        "--retrain-every",
        type=int,
        default=RETRAIN_EVERY,
        metavar="N",
        help=f"retrain after N new trees, or with 0 only when asked (default: {RETRAIN_EVERY})",
    )
    parser.add_argument("--port", type=int, default=0, help="(default: any free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    input_options.add_format(parser)


def run(args: argparse.Namespace) -> None:
    serve(
        args.model,
        args.file,
        output=args.output,
        trees=args.trees,
        retrain_every=args.retrain_every,
        input_format=args.input_format,
        layout=text_options.layout(args),
        port=args.port,
        browser=not args.no_browser,
    )
