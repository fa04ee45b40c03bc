"""Table 1 of the 2017 paper, on UD 1.2 with gold tags: `python -m benchmarks.papers.table1`."""

import argparse
from collections.abc import Iterator, Sequence
from typing import Any

from tlstm_keras.workflows.options import Options
from tlstm_keras.workflows.word_vectors import needs_vectors

from ..common import print_table, show_progress
from ..mst import SECOND_ORDER
from ..trained import trained_scores
from .network import FULL, SMALL, vector_file

PUBLISHED = {
    "TurboParser, published": {"en": 83.84, "de": 81.45, "da": 81.82},
    "Tensor-LSTM, published": {"en": 85.81, "de": 82.64, "da": 82.24},
}
SYSTEMS: dict[str, dict[str, Any]] = {
    "our linear parser": SECOND_ORDER,
    "the paper's network, small": {"preset": "paper", "epochs": 2, **SMALL},
    "the paper's network, full size": {"preset": "paper", **FULL},
    "our default": {},
}
# A third of the default's epochs, on the two large treebanks.
_FEWER_EPOCHS = {"en": {"epochs": 8}, "de": {"epochs": 8}}
_VECTOR_LANGUAGES = ("da", "no", "sv", "en", "de", "nl", "fr", "fi")


def cell(language: str, options: dict[str, Any]) -> str:
    options = options or _FEWER_EPOCHS.get(language, {})
    if needs_vectors(Options(preset=options.get("preset")).recipe):
        options = options | {"vectors": lambda: vector_file(language, _VECTOR_LANGUAGES)}
    return "{uas:.2f}/{las:.2f}".format(**trained_scores(language, "ud-1.2", True, **options))


def rows(languages: Sequence[str], full_size: Sequence[str]) -> Iterator[list[object]]:
    for title, figures in PUBLISHED.items():
        yield [title, *map(figures.get, languages)]
    for title, options in SYSTEMS.items():
        wanted = full_size if FULL.items() <= options.items() else languages
        yield [title, *(cell(code, options) if code in wanted else "" for code in languages)]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("codes", nargs="*", default=["en", "de", "da"], metavar="CODE")
    arguments.add_argument(
        "--full-size", nargs="*", default=["da"], metavar="CODE", help="hours each (default: da)"
    )
    args = arguments.parse_args()
    show_progress()
    print_table(["UAS/LAS", *args.codes], rows(args.codes, args.full_size), digits=2)


if __name__ == "__main__":
    main()
