"""Rebuilds the parsers that come with the package: `python -m scripts.ship_parsers [CODE ...]`.

It reads the treebanks in `$TLSTM_DATA`, and keeps each full-precision model in the cache.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import tlstm_keras as tk
from benchmarks.common import WORK, show_progress
from benchmarks.keys import code_key, key_of
from benchmarks.results import publish
from benchmarks.validity import bare
from tlstm_keras import shipped
from tlstm_keras.support.storage import cached

from .source_treebanks import SourceTreebank, source_treebank

# The parsers of the other languages see at most this many words, counting each epoch.
_TRAINING_WORDS, _FEWEST_EPOCHS = 520_000, 5
# Rounding is what makes weights compress. Dense ones are rounded to a share of their spread.
_TABLE_STEP, _DENSE_SHARE = 1 / 32, 0.12


def trained(code: str) -> Path:
    """The file of the parser, with its weights not yet rounded."""
    treebank = source_treebank(code)

    def train(path: Path) -> None:
        words = sum(map(len, treebank.trees))
        epochs = None if treebank.dev else max(_FEWEST_EPOCHS, round(_TRAINING_WORDS / words))
        with tempfile.TemporaryDirectory() as folder:
            tk.write_conllu(treebank.trees, trees := Path(folder, f"{code}.conllu"))
            tk.train(trees, path, dev=treebank.dev, epochs=epochs)

    # What this script writes must not be part of the key, or no second run could use the cache.
    key = key_of(code_key(without=(shipped.FOLDER,)), Path(__file__), treebank.files, treebank.dev)
    return cached(f"{WORK.name}/shipped/{code}-{key}.keras", train)


def round_weights(network: tk.models.ParserNetwork) -> None:
    for weight in network.trainable_weights:
        values = weight.numpy()
        if values.size > 1000:
            # A power of two leaves most bytes of its multiples at zero.
            step = 2.0 ** np.round(np.log2(_DENSE_SHARE * values.std()))
            if weight is network.embedding.table:
                step = _TABLE_STEP
            weight.assign(np.round(values / step) * step + 0.0)


def credit(network: tk.models.ParserNetwork, treebank: SourceTreebank) -> None:
    """Puts the titles and licences in the manifest. Training knows only the joined file."""
    manifest = replace(network.description.manifest, trained_on=treebank.ingredients())
    network.description = replace(network.description, manifest=manifest)


def ship(code: str) -> None:
    parser = tk.load(trained(code))
    round_weights(parser.network)
    credit(parser.network, source_treebank(code))
    parser.save(shipped.FOLDER / f"{code}.keras", compression=9)


def card(code: str) -> list[object]:
    """What the shipped parser learnt from, and its scores on the held-out trees."""
    treebank, parser = source_treebank(code), tk.load(code)
    scores = tk.evaluate(treebank.held_out, parser.parse(map(bare, treebank.held_out)))
    titles = dict.fromkeys(item.title.removeprefix("UD ") for item in treebank.ingredients())
    figures = [scores.upos, scores.uas, scores.las, scores.lemmas, scores.ufeats]
    return [f"`{code}`", ", ".join(titles), f"{sum(map(len, treebank.trees)):,}", *figures]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("codes", nargs="*", default=shipped.codes(), metavar="CODE")
    show_progress()
    for code in arguments.parse_args().codes:
        ship(code)
    header = ["Code", "Treebanks and releases", "Words", "UPOS", "UAS", "LAS", "Lemmas", "Features"]
    publish("shipped parsers", header, map(card, shipped.codes()), write=True)


if __name__ == "__main__":
    main()
