"""The 2006 paper's comparison of its systems, on UD 1.2: `python -m benchmarks.mst [--write]`.

A cell has UAS/LAS. All rows but the last are given the gold UPOS, with the lemmas and features
where the training file has them (English only).
"""

import argparse
from typing import Any

from .common import show_progress
from .results import publish
from .trained import trained_scores

LANGUAGES = {"da": "Danish", "en": "English"}
SECOND_ORDER = {"preset": "mst", "order": 2}
SYSTEMS = {
    "joint labels, first order": {"preset": "mst", "order": 1, "joint_labels": True},
    "two stages, first order": {"preset": "mst", "order": 1},
    "two stages, second order": SECOND_ORDER,
}


def row(title: str, options: dict[str, Any], gold_tags: bool) -> list[str]:
    scores = (trained_scores(code, "ud-1.2", gold_tags, **options) for code in LANGUAGES)
    return [title, *(f"{own['uas']:.2f}/{own['las']:.2f}" for own in scores)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="put the table in the docs")
    args = parser.parse_args()
    show_progress()
    rows = [row(title, options, gold_tags=True) for title, options in SYSTEMS.items()]
    rows.append(row("the same with its own tags, from bare words", SECOND_ORDER, gold_tags=False))
    publish("mst", ["System", *LANGUAGES.values()], rows, write=args.write)


if __name__ == "__main__":
    main()
