"""Accuracy with a treebank, and the loop that builds one: `python -m benchmarks.treebanks [NAME]`.

`en` scores the shipped parser, `wo` trains the default one, and `gv` goes on from the parser that
`benchmarks.transfer` made. All have gold tokens and the model's own tags, on the test files.
"""

import random
import sys

import numpy as np
from scipy.stats import mannwhitneyu

import tlstm_keras as tk

from .common import WORK, treebank_file
from .speed.parsing import wolof_model


def report(title: str, parser: tk.Parser, language: str) -> None:
    gold = list(tk.read_conllu(treebank_file(language, "test")))
    parsed = parser.parse(gold, confidence=True)
    scores = tk.evaluate(gold, parsed)
    right = np.array([a == b for g, p in zip(gold, parsed) for a, b in zip(g.heads, p.heads)])
    confidence = np.array([float(misc.rpartition("=")[2]) for p in parsed for misc in p.misc])
    pairs = right.sum() * (~right).sum()
    auc = mannwhitneyu(confidence[right], confidence[~right]).statistic / pairs
    least_sure = np.argsort(confidence, kind="stable")[: len(right) // 5]
    found = (~right[least_sure]).sum() / (~right).sum()
    figures = f"{scores.upos:.1f} | {scores.uas:.1f} | {scores.las:.1f} | {auc:.2f} | {found:.0%}"
    print(f"| {title} | {figures} |", flush=True)


def manx() -> None:
    transferred = WORK / "transfer" / "gv.keras"
    report("Manx, transferred", tk.load(transferred), "gv")
    trees = list(tk.read_conllu(treebank_file("gv", "train")))
    for count in (50, 200):
        few, model = WORK / f"gv-{count}.conllu", WORK / "gv-few.keras"
        tk.write_conllu(random.Random(0).sample(trees, count), few)
        report(f"Manx, {count} trees alone", tk.train(few, model), "gv")
        report(f"Manx, {count} trees with `--init`", tk.train(few, model, init=transferred), "gv")


def main() -> None:
    print("| Parser | UPOS | UAS | LAS | Confidence AUC | Errors in the least sure fifth |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    jobs = {
        "en": lambda: report("English EWT, shipped", tk.load("en"), "en"),
        "wo": lambda: report("Wolof", tk.load(wolof_model()), "wo"),
        "gv": manx,
    }
    for name in sys.argv[1:] or jobs:
        jobs[name]()


if __name__ == "__main__":
    main()
