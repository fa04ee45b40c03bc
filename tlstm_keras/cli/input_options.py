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
        help="plain text, CoNLL-U, or a file from FLEx, ELAN or Toolbox (default: standard input)",
    )
    add_format(parser)


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        metavar="MODEL",
        help="the parser: a model file, the language code of a parser that comes with tlstm (such "
        "as en), a SavedModel folder or a server's URL",
    )


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--input-format",
        choices=INPUT_FORMATS,
        help="the format of the input; tokens means one sentence a line, with spaces between all "
        "words and punctuation marks (default: detected from the file's name and content)",
    )
    text_options.add_arguments(parser)
