"""What each command costs before there is work to speak of: its whole run on a tiny input."""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import tlstm_keras as tk
from tlstm_keras.shipped import example

from ..common import treebank_file
from .harness import Row, run_tlstm

_SENTENCES = 60  # A little over the fewest verses that can be matched.
_LONG_SECONDS = 5


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, (note, command) in enumerate(_commands(folder)):
            runs = []
            # The first run of a short command may be the one that fills the disk cache.
            while len(runs) < 3 and sum(run.seconds for run in runs) < _LONG_SECONDS:
                empty = str(folder / f"cache-{number}-{len(runs)}")
                runs.append(run_tlstm(*command, env={"TLSTM_CACHE": empty, "TFDS_DATA_DIR": empty}))
            best = min(runs, key=lambda run: run.seconds)
            yield Row(f"Start `tlstm {command[0]}`", best.seconds, ours_mb=best.peak_mb, note=note)


def _commands(folder: Path) -> list[tuple[str, list[object]]]:
    trees, english, spanish = folder / "trees.conllu", folder / "en.tsv", folder / "es.tsv"
    sentences = tk.read_conllu(treebank_file("en", "dev"))
    tk.write_conllu(itertools.islice(sentences, _SENTENCES), trees)
    for bible in english, spanish:
        verses = Path(example.__file__).with_name(bible.name).read_bytes().splitlines(True)
        bible.write_bytes(b"".join(verses[:_SENTENCES]))

    (sentence := folder / "sentence.txt").write_text("The dog chased a cat.\n", encoding="utf-8")

    few, keras, mst = f"{_SENTENCES} sentences", folder / "model.keras", folder / "model.npz"
    projection, once = [spanish, "--source", english, "en"], ["--epochs", 1, "--output"]
    return [
        ("", ["--help"]),
        (few, ["verses", english]),
        ("one search", ["bibles", "haitian"]),
        (few, ["evaluate", trees, trees]),
        (few, ["show", trees, "--output", folder / "trees.html"]),
        ("one sentence of text", ["parse", "en", sentence]),
        (few, ["parse", "en", trees]),
        (f"{few}, one epoch", ["train", trees, *once, keras]),
        (f"{few}, one epoch, MST", ["train", trees, "--preset", "mst", *once, mst]),
        (f"{few}, MST", ["parse", mst, trees]),
        (few, ["project", *projection]),
        (f"{few}, one epoch", ["transfer", *projection, *once, keras]),
        ("the English parser", ["export", "en", "--output", folder / "serving"]),
    ]
