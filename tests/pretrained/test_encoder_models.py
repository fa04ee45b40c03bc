"""Parsers with a tiny encoder: transferring, training, joining, storing and exporting them."""

import zipfile
from dataclasses import replace

import numpy as np
import pytest
import tensorflow as tf

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.description import Architecture
from tlstm_keras.models import ParserNetwork
from tlstm_keras.models.joining import Shares, joined
from tlstm_keras.pretrained import identify
from tlstm_keras.training.encoder_start import start_with_encoder
from tlstm_keras.training.presets import DEFAULT
from tlstm_keras.training.training_set import from_trees

EXAMPLE = shipped.FOLDER / "example"
SENTENCE = ["El", "perro", "come", "el", "pan", "."]


@pytest.fixture(scope="module")
def transferred(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("transferred")
    (folder / "story.txt").write_text("El niño zumpa la casa. La mujer compra un blik.", "utf-8")
    (folder / "words.tsv").write_text("zumpa\tVERB\n")
    own = {"text": folder / "story.txt", "lexicon": folder / "words.tsv"}
    source = tk.Source(EXAMPLE / "en.tsv", "en")
    tk.transfer(EXAMPLE / "es.tsv", [source], folder / "es.keras", encoder=tiny, epochs=3, **own)
    return folder / "es.keras"


@pytest.fixture(scope="module")
def parser(transferred):
    return tk.load(transferred)


def test_an_encoder_that_knows_nothing_leaves_the_transferred_parser_right(parser):
    parsed, listed = parser.parse([SENTENCE, ["zumpa"]])
    assert parsed.tags == ("DET", "NOUN", "VERB", "DET", "NOUN", "PUNCT")
    assert parsed.heads == (2, 3, 0, 5, 3, 3)
    assert listed.tags == ("VERB",)


def test_the_file_and_the_report_name_the_encoder(parser, transferred, tiny):
    wanted = identify(tiny)
    with zipfile.ZipFile(transferred) as archive:
        assert wanted.sha256 in archive.read("config.json").decode()
    roles = {item.role: item for item in parser.manifest.trained_on}
    assert (roles["encoder"].name, roles["encoder"].sha256) == ("tiny", wanted.sha256)
    assert {"bible", "text", "lexicon"} <= roles.keys()
    report = transferred.with_suffix(".report.html").read_text("utf-8")
    assert "Pretrained encoder" in report and "--encoder" not in report


def test_an_export_scores_as_the_model_does_even_past_the_window(parser, tmp_path):
    sentences = [tk.Sentence(SENTENCE), tk.Sentence(["Él", "cóme", *SENTENCE * 10])]
    served = tk.load(tk.export(parser, tmp_path / "export"))
    for ours, theirs in zip(parser.analyse(sentences), served.analyse(sentences), strict=True):
        assert ours.sentence.heads == theirs.sentence.heads
        np.testing.assert_allclose(ours.scores, theirs.scores, atol=0.05)


def test_it_learns_corrected_trees_and_keeps_its_encoder(transferred, parser, tiny, tmp_path):
    (tree,) = parser.parse([tk.Sentence(SENTENCE)])
    corrected = replace(tree, labels=("det", "nsubj", "root", "det", "obl:food", "punct"))
    tk.write_conllu([corrected] * 5, tmp_path / "trees.conllu")
    tuned = tk.train(tmp_path / "trees.conllu", tmp_path / "tuned.keras", init=transferred)
    assert tuned.parse([SENTENCE])[0].labels == corrected.labels
    assert tuned.architecture.pretrained == identify(tiny)


def test_training_on_a_treebank(toy_treebank, tiny, tlstm, tmp_path):
    model = tmp_path / "toy.keras"
    assert tlstm("train", toy_treebank, "--output", model, "--encoder", tiny, "--epochs", 3)[0] == 0
    parser, gold = tk.load(model), list(tk.read_conllu(toy_treebank))
    assert tk.evaluate(gold, parser.parse([tree.words for tree in gold])).las > 95
    assert parser.network.encoder.pretrained.projection.kernel.numpy().any()


def test_a_trained_model_takes_on_an_encoder_unharmed(toy_treebank, toy_model, tiny):
    gold, own = list(tk.read_conllu(toy_treebank)), tk.load(toy_model)
    start = start_with_encoder(own, identify(tiny), from_trees(gold, DEFAULT, own.description))
    assert start.architecture.pretrained == identify(tiny)
    assert tk.evaluate(gold, start.parse([tree.words for tree in gold])).las > 95


@pytest.mark.parametrize("preset", ["mst", "paper", "delexicalized"])
def test_a_preset_that_cannot_use_an_encoder_says_so(preset, tiny, tmp_path):
    with pytest.raises(tk.InputError, match=f"the preset {preset} takes no encoder"):
        tk.transfer(EXAMPLE / "es.tsv", [], tmp_path / "x.keras", preset=preset, encoder=tiny)


def test_a_model_cannot_change_its_encoder(transferred, toy_treebank, new_encoder, tmp_path):
    other = new_encoder(tmp_path / "other", seed=1)
    with pytest.raises(tk.InputError, match="es.keras: it has the encoder .*tiny"):
        tk.train(toy_treebank, tmp_path / "x.keras", init=transferred, encoder=other)


def test_a_joined_network_gives_the_weighted_sum_of_its_halves(tiny):
    own = ParserNetwork(Architecture("words", 6, 32, 4, 2, 5, 7, depth=0))
    head = ParserNetwork(Architecture("words", 3, 32, 8, 1, 2, 9, 0, pretrained=identify(tiny)))
    random = np.random.default_rng(0)
    for weight in [*own.trainable_weights, *head.trainable_weights]:
        weight.assign(random.normal(0, 0.5, weight.shape))
    inputs = {
        "words": tf.constant([SENTENCE]),
        "lengths": tf.constant([6]),
        # With these given, neither half depends on what the other has chosen.
        "tags": tf.constant([["NOUN"] * 6]),
        "heads": tf.constant([[2, 3, 0, 5, 3, 3]]),
        "encoded": tf.constant(random.normal(size=(1, 6, 16)), tf.float16),
    }
    shares = Shares(0.2, 0.3, 0.4), Shares(0.9, 0.7, 0.5)
    both, ours, theirs = joined(own, shares[0], head, shares[1])(inputs), own(inputs), head(inputs)
    for name, first, second in zip(Shares._fields, *shares):
        expected = first * ours[name] + second * theirs[name]
        np.testing.assert_allclose(both[name], expected, atol=1e-3, rtol=1e-4)
