"""The output of each cached stage, against the values that were recorded for its version.

Users' caches are named after these versions, so a changed stage under its old version would go
on giving them old results. The inputs are the example corpus and files in `tests/stored`, which
never change. To record new values:

    TLSTM_RECORD_STAGES=1 pytest -n 0 tests/workflows/test_stages.py
"""

import json
import os
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.corpus import LABELS, TAGS
from tlstm_keras.corpus.bibles import Bible
from tlstm_keras.data.records import as_examples
from tlstm_keras.projection import Settings
from tlstm_keras.support.storage import digest
from tlstm_keras.training import PRESETS
from tlstm_keras.workflows import stages
from tlstm_keras.workflows.parsed_bible import ParsedBible

RECORD = Path(__file__).with_name("stages.json")
STORED = Path(__file__).parents[1] / "stored" / "0.1.0"
VERSES = 120
TO_RECORD = "TLSTM_RECORD_STAGES=1 pytest -n 0 tests/workflows/test_stages.py"


def check_stage(name, values, tolerance):
    """Compares text and whole numbers exactly, and floats within this relative tolerance.

    Processors round differently, and training lets such differences grow.
    """
    version, record = getattr(stages, name), json.loads(RECORD.read_text())
    if os.environ.get("TLSTM_RECORD_STAGES"):
        record[name] = {"version": version, "values": values}
        RECORD.write_text(json.dumps(record, indent=1, sort_keys=True) + "\n")
    if record[name]["version"] != version:
        pytest.fail(f"{name} has a new version, so record its values: {TO_RECORD}")
    expected = {
        key: pytest.approx(value, rel=tolerance) if isinstance(value, float) else value
        for key, value in record[name]["values"].items()
    }
    assert values == expected, (
        f"The output of this stage has changed. If you meant that, raise the first number of "
        f"{name} in tlstm_keras/workflows/stages.py (or SPLITTING_VERSION, if text is split "
        f"otherwise), and then run: {TO_RECORD}"
    )


def total(arrays):
    """A sum of squares with uneven weights, which also changes when values change places."""
    flat = np.concatenate([np.ravel(array) for array in arrays]).astype(np.float64)
    return float(f"{flat**2 @ (1 + np.arange(len(flat)) % 7):.6g}")


def example_bible(code):
    verses = tk.read_bible(shipped.FOLDER / "example" / f"{code}.tsv").verses
    return Bible(code, dict(list(verses.items())[:VERSES]), numbered=True)


@pytest.fixture(scope="module")
def source():
    return tk.Source(example_bible("en"), STORED / "neural.keras")


def test_parses(source):
    parses = ParsedBible(source, source.bible, keep_scores=True).load()
    values = {
        "words": digest(list(parses.text.words), parses.text.sentence_starts.tolist()),
        "tags": digest(parses.tags.tolist()),
        "heads": digest(parses.heads.tolist()),
        "labels": digest(parses.labels.tolist()),
        "arc probabilities": total([parses.arcs.toarray()]),
        "root probabilities": total([parses.roots]),
        "scores": total([parses.scores]),
    }
    check_stage("PARSES", values, tolerance=1e-4)


def test_projection(source):
    values = {}
    for votes in ("probabilities", "scores"):
        projection = tk.project(example_bible("es"), [source], settings=Settings(votes))
        examples = list(as_examples(projection.load("train+validation")))
        values[f"{votes}: words"] = digest([(e.key, e.words) for e in examples])
        values[f"{votes}: coverage"] = total([e.coverage for e in examples])
        for name in ("heads", "tags", "labels"):
            values[f"{votes}: {name}"] = total([e.votes[name] for e in examples])
    check_stage("PROJECTION", values, tolerance=1e-3)


def stored_trees():
    """The stored votes on the Spanish example as trees, with made-up lemmas and features."""
    for _, words, heads, tags, labels in json.loads(
        (STORED / "projected_treebank.json").read_bytes()
    ):
        one_hot = np.eye(len(words) + 1, dtype=np.float32)[heads]
        if tk.trees.edmonds(one_hot).tolist() == heads:
            yield tk.Sentence(
                words,
                [TAGS[tag] for tag in tags],
                heads,
                [LABELS[label] if head else "root" for label, head in zip(labels, heads)],
                lemmas=[word.lower().removesuffix("s") or word for word in words],
                feats=["Number=Plur" if word.endswith("s") else "_" for word in words],
            )


def test_training(tmp_path):
    recipe, trees = PRESETS["default"], list(stored_trees())
    tk.write_conllu(trees, tmp_path / "trees.conllu")
    small = replace(recipe.architecture, buckets=512, embedding_width=12, units=8, arc_width=8)
    options = {"preset": replace(recipe, architecture=small), "epochs": 2}
    parser = tk.train(tmp_path / "trees.conllu", tmp_path / "model.keras", **options)
    description = parser.description
    split = parser.tokenizer.split(" ".join(example_bible("es").verses.values()))
    values = {
        # A source's treebank is trained on by the default recipe, which its cache does not name.
        "recipe": digest(asdict(recipe.architecture), asdict(recipe.optimiser)),
        "inventories": digest(description.to_json()["inventories"], description.ud_rules),
        "splitting": digest([sentence.words for sentence in split]),
    }
    for name, weight in parser.network.named_weights().items():
        part = name.partition(".")[0]
        # Biases start at zero, so their size shows how far training has moved them.
        key = f"{part} {'biases' if weight.ndim == 1 else 'matrices'}"
        values[key] = round(values.get(key, 0.0) + total([weight.numpy()]), 6)
    check_stage("TRAINING", values, tolerance=1e-2)


@pytest.mark.parametrize(
    ("version", "values", "advice"),
    [
        ([1], {"heads": "a", "sum": 2.0}, "raise the first number of PARSES"),
        ([1], {"heads": "b", "sum": 1.0}, "raise the first number of PARSES"),
        ([2], {"heads": "a", "sum": 2.0}, "has a new version, so record"),
    ],
)
def test_a_change_is_told_from_rounding(version, values, advice, tmp_path, monkeypatch):
    monkeypatch.setitem(globals(), "RECORD", tmp_path / "stages.json")
    RECORD.write_text("{}")
    monkeypatch.setattr(stages, "PARSES", [1])
    monkeypatch.setenv("TLSTM_RECORD_STAGES", "1")
    check_stage("PARSES", {"heads": "a", "sum": 1.0}, 1e-3)
    monkeypatch.delenv("TLSTM_RECORD_STAGES")
    check_stage("PARSES", {"heads": "a", "sum": 1.0001}, 1e-3)
    monkeypatch.setattr(stages, "PARSES", version)
    with pytest.raises((AssertionError, pytest.fail.Exception), match=advice):
        check_stage("PARSES", values, 1e-3)
