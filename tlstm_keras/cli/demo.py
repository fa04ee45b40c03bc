"""`tlstm demo` runs a transfer from English to Spanish on the corpus in the package."""

import argparse
import tempfile
from pathlib import Path

from .. import shipped
from ..corpus import format_conllu
from ..workflows.sources import Source
from ..workflows.transferring import transfer

_NEW_SENTENCE = "La abuela compró pan en el mercado del pueblo."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output",
        metavar="MODEL",
        help="save the model, and its report, under this name (default: keep neither)",
    )


def run(args: argparse.Namespace) -> None:
    example = shipped.FOLDER / "example"
    with tempfile.TemporaryDirectory() as folder:
        output = args.output or Path(folder, "spanish.keras")
        parser = transfer(
            example / "es.tsv", [Source(example / "en.tsv", "en")], output, data_dir=folder
        )
    print(*map(format_conllu, parser.parse(_NEW_SENTENCE)), sep="", end="")
