"""`tlstm words` writes a table of the words whose tags would teach a parser the most."""

import argparse
import sys
from pathlib import Path

from ..corpus.lexicon import write_word_table
from ..corpus.reading import read_texts
from ..support.errors import InputError
from ..support.storage import atomic_path, refuse_to_overwrite
from ..workflows.loading import load, model_files
from ..workflows.word_list import words_to_tag
from . import input_options, text_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    input_options.add_arguments(parser)
    parser.add_argument(
        "--count",
        type=int,
        default=100,
        metavar="N",
        help="the number of words to list (default: %(default)s)",
    )
    parser.add_argument(
        "--output",
        metavar="FILE",
        help="a new .tsv or .csv file to write (default: standard output)",
    )


def run(args: argparse.Namespace) -> None:
    if args.output:
        refuse_to_overwrite([args.output], [*model_files(args.model), *args.files, args.categories])
        if Path(args.output).is_file():
            raise InputError(f"{args.output}: it may hold your tags, so name a new file")
    parser = load(args.model)
    sentences = read_texts(
        args.files, args.input_format, parser.tokenizer, text_options.layout(args)
    )
    rows = words_to_tag(parser, sentences, args.count)
    if not args.output:
        write_word_table(rows, sys.stdout)
        return
    delimiter = "," if Path(args.output).suffix.lower() == ".csv" else "\t"
    with atomic_path(args.output) as scratch, scratch.open("w", encoding="utf-8") as file:
        write_word_table(rows, file, delimiter)
