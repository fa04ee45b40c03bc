"""`tlstm bibles`: the translations that `ebible:ID` can fetch."""

import argparse

from ..corpus.bibles import catalogue
from ..support.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query",
        nargs="*",
        metavar="QUERY",
        help="a three-letter language code, or part of a language's name or an id (default: all)",
    )


def run(args: argparse.Namespace) -> None:
    query = " ".join(args.query)
    found = catalogue.search(query)
    if not found:
        raise InputError(f"no translation in the catalogue matches {query!r}")
    rows = [("BIBLE", "CODE", "NT VERSES", "ALL VERSES", "LICENCE", "LANGUAGE")] + [
        (
            f"ebible:{t.id}",
            t.iso639_3,
            str(t.new_testament_verses),
            str(t.verses),
            t.licence,
            t.language,
        )
        for t in found
    ]
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
