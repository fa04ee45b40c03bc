"""`tlstm bibles` lists the translations that `ebible:ID` can fetch."""

import argparse

from ..corpus.bibles import catalogue
from ..support.errors import InputError

# The title comes last, since a terminal cannot align what follows a script of another width.
# fmt: off
_HEADER = (
    "BIBLE", "CODE", "NT VERSES", "ALL VERSES", "LICENCE", "YEAR", "SCRIPT", "LANGUAGE", "TITLE",
)
# fmt: on


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query",
        nargs="*",
        metavar="QUERY",
        help="what to search for: a three-letter language code, or part of a language's name or "
        "of a Bible's id (default: list all Bibles)",
    )


def run(args: argparse.Namespace) -> None:
    query = " ".join(args.query)
    found = catalogue.search(query)
    if not found:
        raise InputError(f"no translation in the catalogue matches {query!r}")
    rows = [_HEADER, *map(_row, found)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _row(translation: catalogue.Translation) -> tuple[str, ...]:
    return (
        f"ebible:{translation.id}",
        translation.iso639_3,
        str(translation.new_testament_verses),
        str(translation.verses),
        translation.licence,
        translation.year or "?",
        translation.script or "?",
        translation.language,
        translation.title or "?",
    )
