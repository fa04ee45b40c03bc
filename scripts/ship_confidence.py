"""Prints `CLUE_WEIGHTS` for `parsing/confidence.py`: `python -m scripts.ship_confidence`.

Some source languages get a small transferred parser each, as if they had no treebank. A
logistic regression then learns from their trees which of those parsers' heads are right.
"""

import functools
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import optimize, special

import tlstm_keras as tk
from benchmarks.common import DATA, WORK, bible_file, stored, treebank_file
from benchmarks.leaks import sealed
from benchmarks.targets import sources_for
from benchmarks.validity import bare
from tlstm_keras.corpus.sentence import first_words
from tlstm_keras.parsing.confidence import CLUE_WEIGHTS, arc_probabilities, clues
from tlstm_keras.workflows.first_pass import from_bible
from tlstm_keras.workflows.inputs import Inputs
from tlstm_keras.workflows.learning import learn
from tlstm_keras.workflows.options import Options

# Like most of our users' languages, these are far from the other sources. Hindi has no dev file.
_SPLITS = {"fi": "dev", "hi": "test", "tr": "dev"}
_WORDS_A_LANGUAGE = 8000
# A transfer from so little takes a third of the usual time.
_SOURCES, _BOOKS, _EPOCHS = ("en", "es", "fi", "hi", "tr"), ("LUK", "ACT"), 3


def small_transfer(code: str, output: Path) -> None:
    bible, options = tk.read_bible(bible_file(code)), Options(epochs=_EPOCHS)
    verses = {key: text for key, text in bible.verses.items() if key.startswith(_BOOKS)}
    sources = [source for source in sources_for(code) if source.parser in _SOURCES]
    inputs = Inputs(replace(bible, verses=verses), sources, options.recipe.votes)
    with sealed(code, sources):
        learn(from_bible(inputs, options.recipe, options, WORK / "tfds").lesson, output)


def observations(code: str, model: Path) -> tuple[np.ndarray, np.ndarray]:
    """Gives the `(words, clues)` values, and whether each word's head is right."""
    treebank = list(tk.read_conllu(treebank_file(code, _SPLITS[code])))
    gold = first_words(random.Random(0).sample(treebank, len(treebank)), _WORDS_A_LANGUAGE)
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
    observed = []
    for code in _SPLITS:
        transfer = functools.partial(small_transfer, code)
        observed.append(
            observations(code, stored(f"{code}/small.keras", transfer, [DATA / "bibles"]))
        )
    weights = fitted(*map(np.concatenate, zip(*observed)))
    print(json.dumps(dict(zip(CLUE_WEIGHTS, weights.round(2).tolist())), indent=4))


if __name__ == "__main__":
    main()
