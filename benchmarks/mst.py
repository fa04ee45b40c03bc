"""The linear parser's accuracy on UD 1.2 test sets: `python -m benchmarks.mst`.

"Gold tags" are UPOS, with lemmas and features where the training file has them (English only).
Punctuation counts, and labels count without their subtypes.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import tlstm_keras as tk
from tlstm_keras.corpus import read_treebank
from tlstm_keras.corpus.storage import cached
from tlstm_keras.evaluation import Evaluation
from tlstm_keras.mst import MstParser, model_file

from .common import WORK, treebank_file

# UAS in Table 1 of Schlichtkrull & Søgaard (2017).
TURBOPARSER = {"da": 81.82, "en": 83.84, "de": 81.45}
SYSTEMS = {
    "joint, first order": {"order": 1, "joint_labels": True},
    "two stages, first order": {"order": 1},
    "two stages, second order": {"order": 2},
}


def trained(language: str, system: str) -> MstParser:
    def train(path: Path) -> None:
        train, dev = (read_treebank(treebank_file(language, x, "ud-1.2")) for x in ("train", "dev"))
        MstParser.train(train, dev=dev, **SYSTEMS[system]).save(path)

    name = "-".join([language, *system.replace(",", "").split(), str(model_file.VERSION)])
    return MstParser.load(cached(f"{WORK.name}/mst/{name}.mst", train))


def score(language: str, system: str, split: str, keep_tags: bool = True) -> Evaluation:
    gold = read_treebank(treebank_file(language, split, "ud-1.2"))
    unparsed = (replace(sentence, heads=None, labels=None, deps=None) for sentence in gold)
    return tk.evaluate(gold, trained(language, system).parse(unparsed, keep_tags=keep_tags))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.mst", description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--fresh", action="store_true", help="train the models again")
    args = parser.parse_args()
    for path in (WORK / "mst").glob("*.mst") if args.fresh else ():
        path.unlink()

    print("| Language | UAS, gold tags | TurboParser (test) | LAS | UPOS/UAS/LAS from bare words |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for language, published in TURBOPARSER.items():
        gold, bare = (
            score(language, "two stages, second order", args.split, keep) for keep in (True, False)
        )
        print(
            f"| {language} | {gold.uas:.2f} | {published} | {gold.las:.2f} "
            f"| {bare.upos:.2f}/{bare.uas:.2f}/{bare.las:.2f} |",
            flush=True,
        )

    print("\n| Language | System, gold tags | UAS | LAS | Root F | Whole sentences, unlabelled |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    for language in ("da", "en"):
        for system in SYSTEMS:
            result = score(language, system, args.split)
            figures = result.uas, result.las, result.root, result.unlabelled_exact
            cells = " | ".join(f"{figure:.2f}" for figure in figures)
            print(f"| {language} | {system} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
