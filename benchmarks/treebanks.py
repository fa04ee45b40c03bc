"""Accuracy with a treebank, and the loop that builds one: `python -m benchmarks.treebanks [NAME]`.

All parsers get gold tokens and predict their own tags, on the test files.
"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

import tlstm_keras as tk

from .common import WORK, print_table, show_progress, treebank_file
from .leaks import refuse_seen
from .targets import gold_trees, model_file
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
    yield row("English EWT, shipped", "en", "en")
    yield row("English EWT", trained("en"), "en")


def danish() -> Rows:
    yield row("Danish", trained("da"), "da")


def wolof() -> Rows:
    yield row("Wolof", trained("wo"), "wo")


def accurate() -> Rows:
    yield row("English EWT, `accurate`", trained("en", preset="accurate"), "en")
    yield row("Wolof, `accurate`", trained("wo", preset="accurate"), "wo")


def manx() -> Rows:
    yield row("Manx, transferred", model_file("gv"), "gv")
    trees = list(tk.read_conllu(treebank_file("gv", "train")))
    for count in (50, 200):
        few, model = WORK / f"gv-{count}.conllu", WORK / "gv-few.keras"
        tk.write_conllu(random.Random(0).sample(trees, count), few)
        for how, start in {"alone": None, "with `--init`": model_file("gv")}.items():
            tk.train(few, model, init=start)
            yield row(f"Manx, {count} trees {how}", model, "gv")


def main() -> None:
    show_progress()
    jobs = {"en": english, "da": danish, "wo": wolof, "gv": manx, "accurate": accurate}
    print_table(HEADER, (row for name in sys.argv[1:] or jobs for row in jobs[name]()))


if __name__ == "__main__":
    main()
