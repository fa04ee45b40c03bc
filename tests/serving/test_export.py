import errno
import json
import os
import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

import tlstm_keras as tk
from tlstm_keras.corpus import TAGS, InputError, Sentence
from tlstm_keras.corpus.spelling import APOSTROPHES, DOUBLE_QUOTES
from tlstm_keras.models import NeuralParser, ParserNetwork
from tlstm_keras.serving import exporting

from .model_server import Failure, ModelServer
from .raw_requests import scoring_inputs


@pytest.fixture
def quick_write(monkeypatch):
    """For tests of the version folders, which need no graph in them."""

    def write(parser, folder):
        folder.mkdir()
        (folder / "saved_model.pb").write_text("new")

    monkeypatch.setattr(exporting, "_write", write)
    return write


def test_every_architecture_gives_the_parses_that_it_gives_in_process(each_export, sentences):
    parser, _, servable = each_export
    with ModelServer({1: servable}) as server:
        served = tk.load(server.grpc)
        predicted, kept = served.parse(sentences), served.parse(sentences, keep_tags=True)
    assert predicted == parser.parse(sentences)
    assert kept == parser.parse(sentences, keep_tags=True)
    assert [s.heads for s in kept] != [s.heads for s in predicted]


def test_the_graph_has_only_ops_that_a_stock_server_runs(each_export):
    graph = each_export.servable.meta_graph.graph_def
    nodes = [*graph.node, *(node for f in graph.library.function for node in f.node_def)]
    ops = {node.op for node in nodes}
    assert "StringToHashBucketFast" in ops
    assert not [op for op in ops if any(s in op for s in ("PyFunc", "Xla", "Cudnn", ">", "Random"))]
    assert not [n for n in [*nodes, *graph.library.function] if "_XlaMustCompile" in n.attr]
    assert not [node.device for node in nodes if "GPU" in node.device]


def test_the_signatures_are_the_documented_ones(exported):
    def shapes(tensors):
        return {name: [d.size for d in t.tensor_shape.dim] for name, t in tensors.items()}

    signatures = exported.servable.signatures
    inputs = {"words": [-1, -1], "lengths": [-1]}
    assert shapes(signatures["serving_default"].inputs) == inputs
    assert shapes(signatures["with_tags"].inputs) == inputs | {"tags": [-1, -1]}
    outputs = {"scores": [-1, -1, -1], "tags": [-1, -1], "labels": [-1, -1]}
    outputs |= {"feats": [-1, -1], "lemma_rules": [-1, -1], "ud_rules": [-1]}
    assert shapes(signatures["serving_default"].outputs) == outputs
    assert shapes(signatures["with_tags"].outputs) == outputs | {"kept_tags": [-1, -1]}
    given = {"tags": [-1, -1], "tag_weights": [-1, -1, 17], "heads": [-1, -1]}
    assert shapes(signatures["scores"].inputs) == inputs | given
    scored = {"scores", "heads", "tag_scores", "label_scores"}
    scored |= {"feats_classes", "feats_scores", "lemmas_classes", "lemmas_scores"}
    assert set(signatures["scores"].outputs) == scored
    manual = (Path(__file__).parents[2] / "docs/serving.md").read_text("utf-8")
    for name in ("serving_default", "with_tags", "scores", "describe"):
        tensors = [*signatures[name].inputs, *signatures[name].outputs]
        assert [word for word in (name, *tensors) if f"`{word}`" not in manual] == []


def test_the_asset_and_the_signature_describe_the_parser(exported):
    asset = (exported.folder / "assets" / "description.json").read_bytes()
    description = exported.parser.description
    assert json.loads(asset) == json.loads(json.dumps(description.to_json())) | {
        "format_version": 2,
        "signatures": ["serving_default", "with_tags", "scores", "describe"],
        "tags": list(TAGS),
        "labels": ["root", "nsubj", "obl:été", "obj", "conj", "amod"],
        "tokenizer": json.loads(json.dumps(exported.parser.tokenizer.get_config())),
    }
    assert list(exported.servable.run("describe", {"rows": [0, 0]})["description"]) == [asset] * 2


def test_the_warm_up_requests_are_real_messages_that_run(exported):
    path = exported.folder / "assets.extra" / "tf_serving_warmup_requests"
    signatures = set()
    for record in tf.data.TFRecordDataset(str(path)).as_numpy_iterator():
        request = PredictionLog.FromString(record).predict_log.request
        inputs = {name: tf.make_ndarray(tensor) for name, tensor in request.inputs.items()}
        reply = exported.servable.run(request.model_spec.signature_name, inputs)
        assert reply["scores"].shape[:2] == inputs["words"].shape
        signatures.add(request.model_spec.signature_name)
    assert signatures == {"serving_default", "with_tags", "scores"}


letters = st.sampled_from(APOSTROPHES + DOUBLE_QUOTES + "aB'") | st.characters(codec="utf-8")
nfc_words = st.text(letters, min_size=1, max_size=4).map(lambda w: unicodedata.normalize("NFC", w))


@given(st.lists(nfc_words, min_size=1, max_size=5), st.lists(nfc_words, max_size=3))
def test_raw_words_with_any_padding_score_as_in_process(exported, words, padding):
    n = len(words)
    reply = exported.servable.run("serving_default", {"words": [words + padding], "lengths": [n]})
    expected = next(exported.parser.analyse([Sentence(words)])).scores
    np.testing.assert_allclose(reply["scores"][0, :n, : n + 1], expected, atol=1e-4)
    assert not reply["scores"][0, n:].any() and not reply["scores"][0, :, n + 1 :].any()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lengths": [3]}, "each length"),
        ({"lengths": [0]}, "each length"),
        ({"lengths": [2, 2]}, "one length for each row"),
        ({"tags": [["X"]]}, "shape of words"),
        ({"words": [["a"] * 2001], "tags": [[""] * 2001]}, "from 1 to 4002000"),
    ],
)
def test_the_graph_says_what_is_wrong_with_a_request(exported, change, message):
    inputs = {"words": [["a", "b"]], "lengths": [2], "tags": [["", ""]]} | change
    with pytest.raises(Failure, match=message):
        exported.servable.run("with_tags", inputs)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"heads": [[0, 3]]}, "no head may be above"),
        ({"heads": [[0]]}, "heads must have the shape"),
        ({"tag_weights": np.zeros((2, 2, 17))}, "tag_weights must have the shape"),
    ],
)
def test_the_graph_says_what_is_wrong_with_a_request_for_scores(exported, change, message):
    with pytest.raises(Failure, match=message):
        exported.servable.run("scores", scoring_inputs([Sentence(["a", "b"])]) | change)


def test_the_command_exports_a_file_and_the_folder_parses(exported, sentences, tlstm, tmp_path):
    exported.parser.save(tmp_path / "model.keras")
    base = tmp_path / "my modèls"
    (base / "9").mkdir(parents=True)
    assert tlstm("export", tmp_path / "model.keras", "--output", base)[:2] == (0, f"{base}/10\n")
    local = tk.load(base)
    for options in ({}, {"keep_tags": True}, {"decoder": "eisner"}, {"confidence": True}):
        assert local.parse(sentences, **options) == exported.parser.parse(sentences, **options)
    with pytest.raises(InputError, match="an export already"):
        tk.export(local, tmp_path / "again")


def test_versions_count_up_and_none_is_overwritten(exported, quick_write, tmp_path):
    (tmp_path / "007").mkdir()
    (tmp_path / "notes").touch()
    assert tk.export(exported.parser, tmp_path) == tmp_path / "8"
    assert tk.export(exported.parser, tmp_path, version=3) == tmp_path / "3"
    for version, message in [(7, "007: this version exists"), (8, "exists"), (-1, "from 0")]:
        with pytest.raises(InputError, match=message):
            tk.export(exported.parser, tmp_path, version=version)
    with pytest.raises(InputError, match="folder above"):
        tk.export(exported.parser, tmp_path / "8")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["007", "3", "8", "notes"]


def test_a_version_that_appears_meanwhile_is_kept(exported, quick_write, monkeypatch, tmp_path):
    def write_and_lose(parser, folder):
        quick_write(parser, folder)
        assert not (tmp_path / "1").exists()
        (tmp_path / "1").mkdir()
        (tmp_path / "1" / "saved_model.pb").write_text("theirs")

    monkeypatch.setattr(exporting, "_write", write_and_lose)
    with pytest.raises(InputError, match="exists already"):
        tk.export(exported.parser, tmp_path)
    assert (tmp_path / "1" / "saved_model.pb").read_text() == "theirs"


def test_an_interrupted_export_leaves_nothing(exported, quick_write, monkeypatch, tmp_path):
    def write_and_stop(parser, folder):
        quick_write(parser, folder)
        raise KeyboardInterrupt

    monkeypatch.setattr(exporting, "_write", write_and_stop)
    with pytest.raises(KeyboardInterrupt):
        tk.export(exported.parser, tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_full_disk_gives_one_line_with_the_path(
    exported, tlstm, small_disk, monkeypatch, tmp_path
):
    # Keras would need room to unpack a model's file.
    monkeypatch.setattr("tlstm_keras.workflows.exporting.load", lambda _: exported.parser)
    with small_disk(2000):
        status, _, errors = tlstm("export", "en", "--output", tmp_path / "out")
    assert (status, errors) == (1, f"tlstm: error: {tmp_path}/out/1: {os.strerror(errno.EFBIG)}\n")
    assert not list((tmp_path / "out").iterdir())


def test_the_linear_parser_is_refused_with_the_reason(tlstm, tmp_path):
    tree = Sentence(("a", "b"), ("DET", "NOUN"), (2, 0), ("det", "root"))
    tk.mst.MstParser.train([tree] * 4, order=1, epochs=1).save(tmp_path / "model.mst")
    status, _, errors = tlstm("export", tmp_path / "model.mst", "--output", tmp_path / "out")
    assert status == 1 and "has no TensorFlow graph" in errors
    with pytest.raises(InputError, match="linear parser"):
        tk.export(tmp_path / "model.mst", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_model_that_would_answer_nan_is_refused(exported, tmp_path):
    network = ParserNetwork.from_config(exported.parser.network.get_config())
    network.weights[-1].assign(np.full(network.weights[-1].shape, np.nan))
    with pytest.raises(InputError, match="not finite"):
        tk.export(NeuralParser(network), tmp_path)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("assets/description.json", '{"format_version": 3}', "format 3.*upgrade"),
        ("assets/description.json", "[", "not the description"),
        ("saved_model.pb", "cut", "damaged"),
    ],
)
def test_a_folder_that_cannot_be_read_is_named(exported, tmp_path, file, content, message):
    with pytest.raises(InputError, match="no SavedModel"):
        tk.load(tmp_path)
    folder = shutil.copytree(exported.folder, tmp_path / "1")
    (folder / file).write_text(content)
    with pytest.raises(InputError, match=f"{folder}.*{message}"):
        tk.load(folder)
