"""Prints `CLUE_WEIGHTS` for `parsing/confidence.py`: `python -m scripts.ship_confidence`.

Some source languages get a transferred parser each, as if they had no treebank. A logistic
regression then learns from their trees which of those parsers' heads are right.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy import optimize, special

import tlstm_keras as tk
from benchmarks.targets import gold_trees, model_file
from benchmarks.validity import bare
from tlstm_keras.corpus.sentence import first_words
from tlstm_keras.parsing.confidence import CLUE_WEIGHTS, arc_probabilities, clues

# These are the source languages on whose dev files settings may be chosen.
_CODES = ("da", "de", "en", "fa", "fi")
_WORDS_A_LANGUAGE = 8000


def observations(model: Path, gold: list[tk.Sentence]) -> tuple[np.ndarray, np.ndarray]:
    """Gives the `(words, clues)` values, and whether each word's head is right."""
    values, right = [], []
    for tree, (parse, scores) in zip(gold, tk.load(model).analyse(map(bare, gold))):
        own = clues(parse, arc_probabilities(parse, scores))
        values.append(np.column_stack([own[name] for name in CLUE_WEIGHTS]))
        right.append(np.equal(tree.heads, parse.heads))
    return np.concatenate(values), np.concatenate(right)


def fitted(values: np.ndarray, right: np.ndarray) -> np.ndarray:
    def loss(weights: np.ndarray) -> float:
        return -special.log_expit(np.where(right, 1, -1) * (values @ weights)).mean()

    return optimize.minimize(loss, np.zeros(values.shape[1])).x


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--parsers", type=Path, help="a folder of transferred CODE.keras")
    folder = arguments.parse_args().parsers
    observed = [
        observations(
            folder / f"{code}.keras" if folder else model_file(code),
            first_words(gold_trees(code, dev=True), _WORDS_A_LANGUAGE),
        )
        for code in _CODES
    ]
    weights = fitted(*map(np.concatenate, zip(*observed)))
    print(json.dumps(dict(zip(CLUE_WEIGHTS, weights.round(2).tolist())), indent=4))


if __name__ == "__main__":
    main()
