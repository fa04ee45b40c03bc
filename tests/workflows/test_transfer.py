import re

import numpy as np
import pytest
import tensorflow_datasets as tfds

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.corpus.bibles import Bible, read_bible
from tlstm_keras.data.records import as_examples
from tlstm_keras.training import PRESETS
from tlstm_keras.workflows.options import Options
from tlstm_keras.workflows.vote_lessons import lesson_from_votes

EXAMPLE = shipped.FOLDER / "example"
NEW = [["El", "perro", "come", "el", "pan", "."]]


def test_the_demo_ends_with_a_good_parse_and_a_report(tlstm, tmp_path):
    status, output, _ = tlstm("demo", "--output", tmp_path / "es.keras")
    rows = [line.split("\t") for line in output.splitlines() if line[:1].isdigit()]
    assert status == 0
    assert [(row[1], row[3], row[6], row[7]) for row in rows[:3]] == [
        ("La", "DET", "2", "det"),
        ("abuela", "NOUN", "3", "nsubj"),
        ("compró", "VERB", "0", "root"),
    ]
    assert "Alignment quality" in (tmp_path / "es.report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "options",
    [
        {"preset": "mst", "order": 1},
        {"preset": "delexicalized", "epochs": 3},
        {"preset": "paper", "depth": 1, "width": 16, "epochs": 8},
    ],
    ids=lambda options: options["preset"],
)
def test_each_preset_transfers(options, tmp_path):
    source = tk.Source(EXAMPLE / "en.tsv", "en")
    tk.transfer(EXAMPLE / "es.tsv", [source], tmp_path / "es.keras", **options)
    # The corpus has "come" once, which teaches the linear tagger its tag for only some seeds.
    words = [w.replace("come", "comió") for w in NEW[0]] if "order" in options else NEW[0]
    (parsed,) = tk.load(tmp_path / "es.keras").parse([words])
    assert list(parsed.tags) == ["DET", "NOUN", "VERB", "DET", "NOUN", "PUNCT"]
    assert sum(ours == right for ours, right in zip(parsed.heads, [2, 3, 0, 5, 3, 3])) >= 5


def test_it_starts_from_the_source_that_aligns_best_without_its_label_subtypes(
    toy_model, tmp_path, caplog
):
    caplog.set_level("INFO", "tlstm_keras")
    # Spanish spelt backwards aligns word for word, and yet is another text.
    verses = read_bible(EXAMPLE / "es.tsv").verses
    backwards = {key: re.sub(r"\w+", lambda word: word[0][::-1], v) for key, v in verses.items()}
    sources = [tk.Source(EXAMPLE / "en.tsv", "en"), tk.Source(Bible("se", backwards), toy_model)]
    parser = tk.transfer(EXAMPLE / "es.tsv", sources, tmp_path / "es.keras", sample=2, epochs=1)
    assert "Starting from the parser of" in caplog.text
    # One step of Adam moves a weight by the learning rate at most.
    ours, theirs = (p.network.named_weights() for p in (parser, tk.load(toy_model)))
    rates = {"featuriser.subwords.table": 0.02, "encoder.lstm_0.forward_kernel": 0.005}
    for name, rate in (rates | {"arcs.roles.kernel": 0.005}).items():
        np.testing.assert_allclose(ours[name].numpy(), theirs[name].numpy(), atol=1.01 * rate)
    assert parser.network.labels == tk.corpus.LABELS


def test_the_linear_parser_needs_early_decoding(tmp_path):
    with pytest.raises(tk.InputError, match="needs early decoding"):
        tk.transfer(EXAMPLE / "es.tsv", [], tmp_path / "es.mst", preset="mst", decoding="late")


def test_shipped_parsers_keep_to_their_size():
    sizes = {code: (shipped.FOLDER / f"{code}.keras").stat().st_size for code in shipped.codes()}
    assert sizes["en"] <= 4e6 and sum(sizes.values()) <= 40e6


def test_the_shipped_english_parser_is_accurate(data):
    gold = list(tk.read_conllu(data / "treebanks/en/en_ewt-ud-dev.conllu"))
    scores = tk.evaluate(gold, tk.load("en").parse(gold))
    assert scores.uas > 88 and scores.las > 84.5


def test_manx_from_three_gospels(data, tmp_path, tlstm):
    bibles, gold = data / "bibles", data / "treebanks/gv/gv_cadhan-ud-train.conllu"
    sources = [part for c in ("en", "fr") for part in ("--source", bibles / f"{c}.tsv", c)]
    model, output = tmp_path / "manx.keras", tmp_path / "out.conllu"
    assert tlstm("transfer", bibles / "gv.tsv", *sources, "--epochs", 1, "--output", model)[0] == 0
    assert tlstm("parse", model, gold, "--output", output)[0] == 0
    assert tk.evaluate(gold, output).uas > 42


def test_tfds_and_fit_follow_the_same_recipe_as_transfer(tmp_path):
    sources, options = [tk.Source(EXAMPLE / "en.tsv", "en")], {"sample": 20, "epochs": 1}
    parser = tk.transfer(EXAMPLE / "es.tsv", sources, tmp_path / "es.keras", **options)
    projection = tk.project(EXAMPLE / "es.tsv", sources)
    examples, info = tfds.load(
        projection.name, split="train+validation", data_dir=projection.data_dir, with_info=True
    )
    training = tk.prepare(examples, info.metadata, **options)
    training.network.fit(training.batches, epochs=training.epochs, shuffle=False, verbose=0)
    assert all(map(np.array_equal, training.network.get_weights(), parser.network.get_weights()))
    assert training.network.description.manifest == parser.manifest

    # A model keeps its tokeniser on a Bible of its own language, and not on another.
    for code, words in {"es": ("de", "el", "pan"), "sv": ("del", "pan")}.items():
        lesson = lesson_from_votes(
            list(as_examples(examples)),
            info.metadata,
            PRESETS["default"],
            Options(init=code),
            parsers=[],
        )
        assert next(lesson.training_set.description.tokenizer.split("del pan")).words == words
