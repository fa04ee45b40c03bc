"""The 2006 paper's comparison of its systems, on UD 1.2: `python -m benchmarks.mst`.

"Gold tags" are UPOS, with lemmas and features where the training file has them (English only).
"""

from collections.abc import Iterator

from .common import print_table, show_progress
from .trained import trained_scores

SECOND_ORDER = {"preset": "mst", "order": 2}
SYSTEMS = {
    "joint labels, first order": {"preset": "mst", "order": 1, "joint_labels": True},
    "two stages, first order": {"preset": "mst", "order": 1},
    "two stages, second order": SECOND_ORDER,
}


def rows(language: str) -> Iterator[list[object]]:
    runs = [(title, options, True) for title, options in SYSTEMS.items()]
    for title, options, gold_tags in [*runs, ("the same from bare words", SECOND_ORDER, False)]:
        result = trained_scores(language, "ud-1.2", gold_tags, **options)
        yield [title, *(result[name] for name in ("uas", "las", "root", "unlabelled_exact"))]


def main() -> None:
    show_progress()
    for language in ("da", "en"):
        header = [language, "UAS", "LAS", "Root F", "Whole sentences, unlabelled"]
        print_table(header, rows(language), digits=2)


if __name__ == "__main__":
    main()
