"""`tlstm verses` prints a Bible's verses as the other commands read them."""

import argparse
import sys

from ..corpus.bibles import read_bible
from ..support.progress import log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "bible",
        metavar="BIBLE",
        help="a file, folder or zip of USFM, USX, USFX, OSIS, CES XML, eBible text, TSV or CSV; "
        "or ebible:ID",
    )


def run(args: argparse.Namespace) -> None:
    bible = read_bible(args.bible)
    if bible.numbered:
        sys.stdout.writelines(f"{key}\t{text}\n" for key, text in bible.verses.items())
    else:
        log.warning("%s: has no verse numbers, and is read as one sentence a line", bible.name)
        sys.stdout.writelines(f"{text}\n" for text in bible.verses.values())
