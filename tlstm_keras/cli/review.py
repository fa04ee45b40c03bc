"""`tlstm review` lets the user correct a parser's trees in the browser."""

import argparse

from ..review import serve
from ..review.session import RETRAIN_EVERY
from . import input_options, text_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    input_options.add_model(parser)
    parser.add_argument(
        "file",
        metavar="FILE",
        help="the text to review: CoNLL-U, plain text, or a file from FLEx, ELAN or Toolbox",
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
        help="a file of other checked trees for the parser to learn from too; may be repeated",
    )
    parser.add_argument(
        "--retrain-every",
        type=int,
        default=RETRAIN_EVERY,
        metavar="N",
        help="retrain the parser after every N checked trees; with 0, only when you ask "
        f"(default: {RETRAIN_EVERY})",
    )
    parser.add_argument(
        "--port", type=int, default=0, help="the port of the page's address (default: any free one)"
    )
    parser.add_argument(
        "--no-browser",
        action="store_true",
        help="print the page's address, and do not open a browser",
    )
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
