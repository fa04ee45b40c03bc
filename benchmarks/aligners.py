"""Our aligner and eflomal, by the parser that each leads to: `python -m benchmarks.aligners`."""

import sys

import tlstm_keras as tk

from .common import DATA, WORK, treebank_file
from .speed.alignment import with_eflomal
from .transfer import DEV_FILES

SOURCES = ("en", "fr", "no", "pt")


def main() -> None:
    print("| Target | Aligner | UPOS | UAS | LAS |\n| --- | --- | ---: | ---: | ---: |")
    for code in sys.argv[1:] or ["gv"]:
        gold = list(tk.read_conllu(treebank_file(code, DEV_FILES[code])))
        bible = DATA / "bibles" / f"{code}.tsv"
        ours = [tk.Source(DATA / "bibles" / f"{c}.tsv", c) for c in SOURCES if c != code]
        for name, sources in {"ours": ours, "eflomal": with_eflomal(bible, ours)}.items():
            parser = tk.transfer(bible, sources, WORK / "aligners.keras", data_dir=WORK / "tfds")
            scores = tk.evaluate(gold, parser.parse(gold))
            figures = f"{scores.upos:.1f} | {scores.uas:.1f} | {scores.las:.1f}"
            print(f"| {code} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
