"""`tlstm categories` prints the table that turns names of parts of speech into UPOS tags."""

import argparse
import sys

from ..corpus.lexicon import count_categories
from ..corpus.spreadsheets import write_rows
from . import text_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="list the parts of speech in these texts and lexicons (default: list all known names)",
    )
    text_options.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    layout = text_options.layout(args)
    categories = layout.categories
    if args.files:
        counts = count_categories(args.files, layout).most_common()
        rows = [(name, " ".join(categories.tags(name)), count) for name, count in counts]
        write_rows([("category", "upos", "count"), *rows], sys.stdout)
    else:
        listed = [(name, " ".join(tags)) for name, tags in categories.table().items()]
        write_rows([("category", "upos"), *listed], sys.stdout)
