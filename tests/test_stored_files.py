"""What release 0.1.0 wrote opens, and gives what it gave then. See stored/README.md."""

import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow_datasets as tfds

import tlstm_keras as tk
from tests.serving.model_server import ModelServer
from tests.serving.raw_requests import plain_inputs
from tlstm_keras.corpus import format_conllu
from tlstm_keras.data.records import as_examples
from tlstm_keras.models import NeuralParser
from tlstm_keras.parsing.ud import broken_rules

STORED = Path(__file__).parent / "stored" / "0.1.0"
TEXT = (STORED / "text.txt").read_text("utf-8")
(DATA_SET,) = (f"projected_treebank/{p.name}" for p in (STORED / "projected_treebank").iterdir())


class BestHeadLabels(NeuralParser):
    """Parses as 0.1.0 did: without UD's rules, and with the label of each word's best head."""

    def __init__(self, network):
        super().__init__(network)
        self.description = replace(self.description, ud_rules=False)

    def _predict(self, inputs):
        reply = super()._predict(inputs)
        return reply._replace(labels=lambda _: reply.labels(reply.arrays["scores"].argmax(-1)))


def conllu(sentences):
    """The sentences as 0.1.0 wrote them, which had no marks."""
    return "".join(format_conllu(tk.corpus.marks.without_marks(s)) for s in sentences)


def stored_parse(name):
    return (STORED / f"{name}.conllu").read_text("utf-8")


def without_rules(parser):
    return parser.with_description(replace(parser.description, ud_rules=False))


def assert_valid(parser):
    parsed = parser.parse(TEXT)
    assert len(parsed) == 3 and not any(broken_rules(sentence) for sentence in parsed)
    assert not any(sentence.lemmas or sentence.feats for sentence in parsed)


def assert_same_weights(first, second):
    np.testing.assert_equal(first.get_weights(), second.get_weights())


@pytest.fixture(scope="module")
def export_server():
    with ModelServer.of(STORED / "export" / "1") as server:
        yield server


def test_every_stored_file_is_tried_here():
    tried = Path(__file__).read_text("utf-8")
    assert [path.name for path in STORED.iterdir() if path.stem not in tried] == []


# Keras does not compile a model with a `compile` of its own as it loads, and says so.
@pytest.mark.filterwarnings("ignore:.*was not called as part of model loading")
@pytest.mark.parametrize("name", ["neural", "delexicalized", "paper", "compiled"])
def test_a_neural_model_gives_its_parses_and_is_saved_in_the_new_format(name, tmp_path):
    parser = tk.load(STORED / f"{name}.keras")
    assert conllu(BestHeadLabels(parser.network).parse(TEXT)) == stored_parse(name)
    assert parser.description.ud_rules
    assert_same_weights(
        keras.saving.load_model(STORED / f"{name}.keras", safe_mode=True), parser.network
    )
    parser.save(tmp_path / "new.keras")
    with zipfile.ZipFile(tmp_path / "new.keras") as archive:
        assert json.loads(archive.read("config.json"))["config"]["format_version"] == 3
    again = keras.saving.load_model(tmp_path / "new.keras", safe_mode=True)
    assert_same_weights(again, parser.network)
    assert again.architecture == parser.network.architecture
    assert again.description.to_json() == parser.description.to_json()


def test_a_neural_model_is_trained_further(toy_treebank, tmp_path):
    old, trees = tk.load(STORED / "neural.keras"), list(tk.read_conllu(toy_treebank))
    new = tk.train(toy_treebank, tmp_path / "new.keras", init=STORED / "neural.keras", epochs=1)
    before, after = (tk.evaluate(trees, p.parse([t.words for t in trees])) for p in (old, new))
    assert after.las > before.las + 10
    assert new.network.architecture == old.network.architecture
    assert ("start", "neural.keras") in [(i.role, i.name) for i in new.manifest.trained_on]


def test_a_neural_model_is_exported_and_keeps_to_uds_rules(tmp_path):
    parser = tk.load(STORED / "neural.keras")
    assert_valid(parser)
    assert tk.load(tk.export(parser, tmp_path)).parse(TEXT) == parser.parse(TEXT)


def test_the_linear_model_gives_its_parses_also_in_the_new_format(tmp_path):
    tk.load(STORED / "linear.mst").save(tmp_path / "new.mst")
    for path in (STORED / "linear.mst", tmp_path / "new.mst"):
        parser = tk.load(path)
        assert_valid(parser)
        parser.ud_rules = False
        assert conllu(parser.parse(TEXT)) == stored_parse("linear")


@pytest.mark.parametrize("way", ["folder", "rest", "grpc"])
def test_the_export_gives_its_parses(export_server, way):
    parser = tk.load(STORED / "export" if way == "folder" else getattr(export_server, way))
    assert conllu(without_rules(parser).parse(TEXT)) == stored_parse("export")
    assert_valid(parser)
    tagged = [tk.Sentence(("The", "old", "bread"), ("_", "NOUN", "_"))]
    in_process = BestHeadLabels(tk.load(STORED / "neural.keras").network)
    expected = in_process.parse(tagged, keep_tags=True)
    assert without_rules(parser).parse(tagged, keep_tags=True) == expected


def test_a_raw_reply_of_the_export_is_decoded_as_before(export_server):
    trees = list(tk.read_conllu(STORED / "export.conllu"))
    reply = export_server.servables[1].run("serving_default", plain_inputs(trees))
    bare = [replace(tree, tags=None, heads=None, labels=None) for tree in trees]
    assert conllu(tk.serving.decode(reply, bare)) == stored_parse("export")


def test_the_client_of_an_old_export_refuses_a_name_that_it_lacks(export_server):
    answer = {"scores": [[[0, 0]]], "tags": [["NEW"]], "labels": [["root"]]}
    export_server.faults = [json.dumps({"outputs": answer}).encode()]
    with pytest.raises(tk.serving.ServingError, match="NEW.*load it again"):
        tk.load(export_server.rest).parse([["a"]])


def test_the_data_set_has_its_examples_and_is_batched():
    records = tfds.load(DATA_SET, split="all", data_dir=STORED)
    found = [
        [example.key, list(example.words)]
        + [example.votes[name].argmax(1).tolist() for name in ("heads", "tags", "labels")]
        for example in as_examples(records)
    ]
    assert sorted(found) == sorted(json.loads((STORED / "projected_treebank.json").read_bytes()))
    batched = sum(inputs["lengths"].numpy().sum() for inputs, _ in tk.data.batches(records))
    assert batched == sum(len(words) for _, words, *_ in found)


def test_the_data_set_is_trained_on_by_the_recipe():
    records, info = tfds.load(DATA_SET, split="train", data_dir=STORED, with_info=True)
    training = tk.prepare(records, info.metadata, init=STORED / "neural.keras", epochs=3)
    history = training.network.fit(training.batches, epochs=3, verbose=0, shuffle=False).history
    assert history["loss"][-1] < history["loss"][0]


def _newer_model(path, change):
    with zipfile.ZipFile(STORED / "neural.keras") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "config.json":
                stored = json.loads(content)
                stored["config"] |= change
                content = json.dumps(stored)
            new.writestr(name, content)


@pytest.mark.parametrize("change", [{"format_version": 99}, {"tokenizer": '{"version": 99}'}])
def test_a_newer_neural_model_or_tokeniser_is_refused(change, toy_treebank, tmp_path):
    _newer_model(path := tmp_path / "newer.keras", change)
    with pytest.raises(tk.InputError, match=f"{path}: .*format 99.*upgrade"):
        tk.load(path)
    with pytest.raises(tk.InputError, match=f"{path}: .*format 99.*upgrade"):
        tk.train(toy_treebank, tmp_path / "further.keras", init=path)


def test_a_newer_linear_model_is_refused(tmp_path):
    content = (STORED / "linear.mst").read_bytes()
    (path := tmp_path / "newer.mst").write_bytes(content.replace(b"model 1\n", b"model 99\n", 1))
    with pytest.raises(tk.InputError, match=f"{path}: .*format 99.*upgrade"):
        tk.load(path)


def test_a_newer_export_is_refused(tmp_path):
    folder = shutil.copytree(STORED / "export" / "1", tmp_path / "1")
    (folder / "assets" / "description.json").write_text('{"format_version": 99}')
    with pytest.raises(tk.InputError, match=f"{folder}.*format 99.*upgrade"):
        tk.load(folder)


def test_a_newer_data_set_is_refused():
    with pytest.raises(tk.InputError, match="format 99.*upgrade"):
        tk.prepare([], {"format_version": 99, "settings": {"not yet known": 1}})
