"""Rebuilds the parsers that come with the package: `python -m scripts.ship_parsers [CODE ...]`.

It reads the treebanks in `$TLSTM_DATA`, and keeps each full-precision model in the cache.
"""

import argparse

import numpy as np

import tlstm_keras as tk
from benchmarks.common import WORK, show_progress, treebank_file
from benchmarks.leaks import shipped_training_files
from tlstm_keras import shipped

# The parsers of the other languages see at most this many words, counting each epoch.
_TRAINING_WORDS = 420_000
# Rounding is what makes weights compress. Dense ones are rounded to a share of their spread.
_TABLE_STEP, _DENSE_SHARE = 1 / 32, 0.12


def trained(code: str) -> tk.models.NeuralParser:
    path = WORK / "shipped" / f"{code}.keras"
    if path.exists():
        return tk.load(path)
    files = shipped_training_files(code)
    if code == "en":
        return tk.train(files, path, dev=treebank_file("en", "dev"))
    words = sum(map(len, tk.corpus.read_treebank(*files)))
    return tk.train(files, path, epochs=min(25, max(5, round(_TRAINING_WORDS / words))))


def round_weights(network: tk.models.ParserNetwork) -> None:
    for weight in network.trainable_weights:
        values = weight.numpy()
        if values.size > 1000:
            # A power of two leaves most bytes of its multiples at zero.
            step = 2.0 ** np.round(np.log2(_DENSE_SHARE * values.std()))
            if weight is network.embedding.table:
                step = _TABLE_STEP
            weight.assign(np.round(values / step) * step + 0.0)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("codes", nargs="*", default=shipped.codes(), metavar="CODE")
    show_progress()
    for code in arguments.parse_args().codes:
        parser = trained(code)
        round_weights(parser.network)
        parser.save(shipped.FOLDER / f"{code}.keras", compression=9)


if __name__ == "__main__":
    main()
