"""The model and the texts that `parse`, `words` and `review` take."""

import argparse

from ..corpus import INPUT_FORMATS
from . import text_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="text, CoNLL-U, or a file of FLEx, ELAN or Toolbox (default: stdin)",
    )
    add_format(parser)


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        metavar="MODEL",
        help="a model file, a shipped parser's code, a SavedModel folder or a server's URL",
    )


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--input-format",
        choices=INPUT_FORMATS,
        help="tokens is one tokenised sentence a line (default: by the suffix and the content)",
    )
    text_options.add_arguments(parser)
