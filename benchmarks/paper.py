"""The 2017 network at full size on Danish UD 1.2 with gold tags: `python -m benchmarks.paper`."""

from pathlib import Path

import tlstm_keras as tk
from tlstm_keras.corpus.storage import cached
from tlstm_keras.projection.text import Text
from tlstm_keras.projection.vectors import verse_vectors

from .common import DATA, WORK, show_progress, treebank_file

PUBLISHED_UAS = 82.24
_VECTOR_LANGUAGES = ("da", "no", "sv", "en", "de", "nl", "fr", "fi")


def _write_vectors(path: Path) -> None:
    bibles = [tk.read_bible(DATA / "bibles" / f"{code}.tsv") for code in _VECTOR_LANGUAGES]
    texts = [Text.tokenize({k: v.lower() for k, v in b.verses.items()}).verses() for b in bibles]
    lines = (
        f"{word} {' '.join(f'{x:.4f}' for x in row)}\n"
        for word, row in zip(*verse_vectors(texts)[0])
    )
    path.write_text("".join(lines), "utf-8")


def vectors() -> Path:
    return cached("benchmarks/da.vec", _write_vectors)


def main() -> None:
    show_progress()
    train, dev, test = (treebank_file("da", split, "ud-1.2") for split in ("train", "dev", "test"))
    model = WORK / "paper-da.keras"
    if not model.exists():
        tk.train(train, model, dev=dev, preset="paper", vectors=vectors())
    gold = list(tk.read_conllu(test))
    scores = tk.evaluate(gold, tk.load(model).parse(gold, keep_tags=True))
    print(f"UAS {scores.uas:.2f} (published: {PUBLISHED_UAS}), LAS {scores.las:.2f}")


if __name__ == "__main__":
    main()
