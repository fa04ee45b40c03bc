"""Accuracy with no target treebank: `python -m benchmarks.transfer [--dev] [CODE ...]`.

Each target learns from its New Testament and the shipped parsers of all other languages, and is
scored with gold tokens and its own tags.
"""

import argparse

import tlstm_keras as tk
from tlstm_keras import shipped

from .common import DATA, WORK, show_progress, treebank_file

PAPER_TARGETS = ("cs", "da", "en", "fi", "fr", "de", "es", "fa", "he", "hi")
LOW_RESOURCE_TARGETS = ("gv", "ht", "quc")
DEV_FILES = {"da": "dev", "de": "dev", "en": "dev", "fa": "dev", "fi": "dev", "gv": "train"}


def sources_for(target: str) -> list[tk.Source]:
    """A shipped parser has seen its own language alone, so leaving the target's out ends leaks."""
    return [tk.Source(DATA / "bibles" / f"{c}.tsv", c) for c in shipped.codes() if c != target]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("codes", nargs="*", metavar="CODE")
    arguments.add_argument("--dev", action="store_true", help="score the files for tuning")
    args = arguments.parse_args()
    show_progress()
    print("| Target | UPOS | UAS | LAS |\n| --- | ---: | ---: | ---: |")
    for code in args.codes or (DEV_FILES if args.dev else PAPER_TARGETS + LOW_RESOURCE_TARGETS):
        gold = list(tk.read_conllu(treebank_file(code, DEV_FILES[code] if args.dev else "test")))
        bible, model = DATA / "bibles" / f"{code}.tsv", WORK / "transfer" / f"{code}.keras"
        parser = tk.transfer(bible, sources_for(code), model, data_dir=WORK / "tfds")
        scores = tk.evaluate(gold, parser.parse(gold))
        print(f"| {code} | {scores.upos:.1f} | {scores.uas:.1f} | {scores.las:.1f} |", flush=True)


if __name__ == "__main__":
    main()
