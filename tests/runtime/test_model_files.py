"""Opening model files without TensorFlow, and going on from them with it."""

import io
import json
import subprocess
import sys
import zipfile

import h5py
import keras
import numpy as np
import pytest

import tlstm_keras as tk
from tlstm_keras.models import NeuralParser
from tlstm_keras.runtime.weights import TABLE

WORDS = [["ta", "redi", "kato", "eatu", "ta", "fiso", "."], ["kato", "seeu"]]


def scores(parser):
    return next(parser.analyse([tk.Sentence(WORDS[0])])).scores


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def written(path, contents):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def with_graph(model, path, change):
    contents = members(model)
    graph = json.loads(contents["graph.json"])
    change(graph)
    return written(path, contents | {"graph.json": json.dumps(graph)})


def with_weights(model, path, change):
    contents = members(model)
    with h5py.File(buffer := io.BytesIO(contents["model.weights.h5"]), "r+") as file:
        change(file["vars"])
    return written(path, contents | {"model.weights.h5": buffer.getvalue()})


def test_a_saved_model_and_one_seen_before_parse_without_tensorflow(toy_model, tmp_path):
    keras.saving.load_model(toy_model).save(plain := tmp_path / "plain.keras")
    assert "graph.json" not in members(plain)
    expected = tk.load(plain).parse(WORDS)[0].heads
    code = f"""
import os, sys, tlstm_keras as tk
for path in sys.argv[1:]:
    print(tk.load(path).parse({WORDS})[0].heads)
print("tensorflow" in sys.modules, os.environ["ORT_DISABLE_TELEMETRY"])
"""
    command = [sys.executable, "-c", code, toy_model, plain]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.stdout.splitlines() == [str(expected), str(expected), "False 1"], run.stderr


def test_parses_are_those_of_keras_until_the_network_is_changed(toy_model, toy_treebank, tmp_path):
    parser = tk.load(copy := written(tmp_path / "copy.keras", members(toy_model)))
    copy.unlink()
    words = [sentence.words for sentence in tk.read_conllu(toy_treebank)][:40]
    parses, before = parser.parse(words), scores(parser)
    twin = parser.with_description(parser.description)
    network = parser.network
    assert parser.network is network and twin.network is network
    assert parser.parse(words) == parses
    np.testing.assert_allclose(scores(parser), before, atol=1e-3)

    network.arcs.root.assign_add(np.ones(network.arcs.root.shape))
    assert not np.allclose(scores(twin), before, atol=1e-2)
    parser.save(copy)
    np.testing.assert_allclose(scores(tk.load(copy)), scores(parser), atol=1e-3)


def test_saving_and_copying_leave_the_parser_in_the_runtime(toy_model, tmp_path):
    parser = tk.load(toy_model)
    before, copy = scores(parser), parser.copy_network()
    copy.embedding.table.assign(np.round(copy.embedding.table.numpy() * 32) / 32)
    parser.save(tmp_path / "same.keras")
    assert parser._engine.runtime is not None
    np.testing.assert_array_equal(scores(tk.load(tmp_path / "same.keras")), before)

    NeuralParser(copy).save(rounded := tmp_path / "rounded.keras")
    stored = h5py.File(io.BytesIO(members(rounded)["model.weights.h5"]))["vars"][TABLE]
    assert stored.dtype == np.float16 and len(stored) < len(copy.embedding.table.numpy())
    for network in tk.load(rounded).network, keras.saving.load_model(rounded):
        assert all(map(np.array_equal, network.get_weights(), copy.get_weights()))


def test_the_graph_runs_the_weights_that_lie_beside_it(toy_model, tmp_path):
    def silence(stored):
        stored[TABLE][...] = 0

    parser = tk.load(with_weights(toy_model, tmp_path / "other.keras", silence))
    first, second = parser.analyse([tk.Sentence(["ta", "kato"]), tk.Sentence(["eatu", "."])])
    np.testing.assert_allclose(first.scores, second.scores, atol=1e-5)


@pytest.mark.parametrize("origin", [{"version": 99}, {"classes": "others"}])
def test_a_graph_of_another_version_or_network_is_made_again(toy_model, tmp_path, origin):
    path = with_graph(toy_model, tmp_path / "x.keras", lambda g: g.update(origin, functions={}))
    np.testing.assert_array_equal(scores(tk.load(path)), scores(tk.load(toy_model)))


def test_a_graph_can_only_do_arithmetic_of_the_right_shape(toy_model, tmp_path):
    def loop(graph):
        graph["functions"]["score"]["steps"][0]["nodes"][0]["operation"] = "Loop"

    def wrong_scores(graph):
        outputs = graph["functions"]["score"]["outputs"]
        outputs["scores"] = outputs["roles"]

    with pytest.raises(tk.InputError, match="x.keras: .*damaged.*operation 'Loop'"):
        tk.load(with_graph(toy_model, tmp_path / "x.keras", loop))
    with pytest.raises(tk.InputError, match="damaged"):
        tk.load(with_graph(toy_model, tmp_path / "x.keras", wrong_scores)).parse(WORDS)


@pytest.mark.parametrize("way", ["link", "storage", "shape"])
def test_weights_must_lie_in_the_file_and_fit(toy_model, tmp_path, way):
    (other := tmp_path / "other").write_bytes(bytes(1000))

    def change(stored):
        name = "encoder.tagger.bias"
        shape = stored[name].shape
        del stored[name]
        if way == "link":
            stored[name] = h5py.ExternalLink(str(other), "/bias")
        elif way == "storage":
            stored.create_dataset(name, shape, "float32", external=[(other, 0, 1000)])
        else:
            stored[name] = np.zeros(1, np.float32)

    with pytest.raises(tk.InputError, match="x.keras: .*damaged.*encoder.tagger.bias"):
        tk.load(with_weights(toy_model, tmp_path / "x.keras", change))
