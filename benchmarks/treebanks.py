"""Accuracy with a treebank: `python -m benchmarks.treebanks [NAME ...] [--write]`.

All parsers get gold tokens and predict their own tags, on the test files.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

import tlstm_keras as tk

from .common import show_progress, treebank_file
from .leaks import refuse_seen
from .results import publish
from .targets import gold_trees
from .trained import trained
from .validity import bare

HEADER = (
    "Parser",
    "UPOS",
    "UAS",
    "LAS",
    "Lemmas",
    "Features",
    "Confidence AUC",
    "Errors in the least sure fifth",
)
Rows = Iterator[list[object]]


def row(title: str, model: Path | str, language: str) -> list[object]:
    refuse_seen(model, treebank_file(language, "test"))
    gold = gold_trees(language)
    parsed = tk.load(model).parse(map(bare, gold), confidence=True)
    scores = tk.evaluate(gold, parsed)
    right = np.array([a == b for g, p in zip(gold, parsed) for a, b in zip(g.heads, p.heads)])
    confidence = np.array([float(misc.rpartition("=")[2]) for p in parsed for misc in p.misc])
    pairs = right.sum() * (~right).sum()
    auc = mannwhitneyu(confidence[right], confidence[~right]).statistic / pairs
    least_sure = np.argsort(confidence, kind="stable")[: len(right) // 5]
    found = (~right[least_sure]).sum() / (~right).sum()
    columns = [
        score if any(getattr(sentence, name) for sentence in parsed) else ""
        for name, score in {"lemmas": scores.lemmas, "feats": scores.ufeats}.items()
    ]
    return [title, scores.upos, scores.uas, scores.las, *columns, f"{auc:.2f}", f"{found:.0%}"]


def english() -> Rows:
    yield row("English EWT", trained("en"), "en")


def danish() -> Rows:
    yield row("Danish", trained("da"), "da")


def wolof() -> Rows:
    yield row("Wolof", trained("wo"), "wo")


def accurate() -> Rows:
    yield row("English EWT, `accurate`", trained("en", preset="accurate"), "en")
    yield row("Wolof, `accurate`", trained("wo", preset="accurate"), "wo")


def main() -> None:
    jobs = {"en": english, "da": danish, "wo": wolof, "accurate": accurate}
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("names", nargs="*", default=["en", "da", "wo"], metavar="NAME")
    arguments.add_argument("--write", action="store_true", help="update the docs")
    args = arguments.parse_args()
    show_progress()
    rows = (row for name in args.names for row in jobs[name]())
    publish("treebanks", HEADER, rows, write=args.write)


if __name__ == "__main__":
    main()
