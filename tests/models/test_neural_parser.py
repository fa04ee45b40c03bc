import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import h5py
import numpy as np
import pytest

import tlstm_keras as tk
from tlstm_keras.internals.keras_registry import KERAS_CLASSES
from tlstm_keras.parsing.batched import network_inputs
from tlstm_keras.runtime.weights import TABLE_ROWS


@pytest.fixture(scope="module")
def parser(toy_model):
    return tk.load(toy_model)


def python(code, *arguments):
    run = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_it_learns_tags_heads_and_labels_from_words_alone(parser):
    (sentence,) = parser.parse([["ta", "redi", "kato", "eatu", "ta", "fiso", "."]])
    assert sentence.tags == ("DET", "ADJ", "NOUN", "VERB", "DET", "NOUN", "PUNCT")
    assert sentence.heads == (3, 3, 4, 0, 6, 4, 4)
    assert sentence.labels == ("det", "amod", "nsubj", "root", "det", "obj:thing", "punct")


def test_a_right_parse_equals_the_tree_that_was_read(parser, toy_treebank):
    gold = next(tk.read_conllu(toy_treebank))
    assert parser.parse([replace(gold, tags=None, heads=None, labels=None)]) == [gold]


def test_scores_do_not_depend_on_the_batch(parser, toy_treebank):
    sentences = [
        *list(tk.read_conllu(toy_treebank))[:20],
        tk.Sentence(["x"]),
        tk.Sentence("y" * 70),
    ]
    for sentence, together in zip(sentences, parser.analyse(sentences), strict=True):
        (alone,) = parser.analyse([sentence])
        np.testing.assert_allclose(alone.scores, together.scores, atol=1e-3)
        assert [label == "root" for label in alone.sentence.labels] == [
            head == 0 for head in alone.sentence.heads
        ]
        assert alone.sentence.heads.count(0) == 1


def test_the_inputs_annotation_is_used_only_when_tags_are_kept(parser):
    bare = tk.Sentence(["ta", "kato", "seeu"])
    tagged = replace(bare, tags=["VERB", "ODD", "DET"], heads=[0, 1, 1])
    (plain, ignored), (kept,) = (
        parser.analyse([bare, tagged]),
        parser.analyse([tagged], keep_tags=True),
    )
    np.testing.assert_allclose(plain.scores, ignored.scores, atol=1e-5)
    assert kept.sentence.tags == tagged.tags
    assert not np.allclose(plain.scores, kept.scores, atol=1e-2)


def test_unicode_forms_and_quotes_parse_alike(parser):
    one, other = parser.analyse([tk.Sentence(["“", "café’s"]), tk.Sentence(['"', "cafe\u0301's"])])
    np.testing.assert_allclose(one.scores, other.scores, atol=1e-5)
    assert other.sentence.words[1] == "cafe\u0301's"


def test_keras_opens_the_file_in_safe_mode_after_a_bare_import(toy_model):
    code = "import sys, tlstm_keras, keras; print(keras.saving.load_model(sys.argv[1]).labels[-1])"
    assert python(code, toy_model) == "obj:thing\n"


def test_every_keras_class_is_announced():
    import keras

    assert tk.models and tk.layers
    ours = {name for name in keras.saving.get_custom_objects() if name.startswith("tlstm_keras>")}
    assert ours == {f"tlstm_keras>{n}" for names in KERAS_CLASSES.values() for n in names.split()}


def test_each_weight_is_stored_once_under_its_name(parser, toy_model):
    named = parser.network.named_weights()
    assert sorted(map(id, named.values())) == sorted(map(id, parser.network.weights))
    with zipfile.ZipFile(toy_model) as archive:
        stored = h5py.File(io.BytesIO(archive.read("model.weights.h5")))
    assert list(stored) == ["vars"] and set(stored["vars"]) == {*named, TABLE_ROWS}
    np.testing.assert_array_equal(stored["vars/encoder.tagger.bias"], named["encoder.tagger.bias"])


def test_a_label_belongs_to_the_arc_that_is_decoded(parser):
    sentence = tk.Sentence(["ta", "kato", "eatu", "ta", "fiso", "."])
    reply = parser._predict(network_inputs([sentence], [], parser.description.orthography))
    best, other = np.array([[2, 3, 0, 5, 3, 3]]), np.array([[2, 5, 0, 5, 3, 3]])
    changed = np.abs(reply.labels(best) - reply.labels(other)).max(2)[0] > 1e-3
    assert changed.tolist() == [False, True, False, False, False, False]


def rewritten(model, path, name, change):
    with zipfile.ZipFile(model) as old, zipfile.ZipFile(path, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return path


def test_newer_and_damaged_files_get_a_clear_message(toy_model, tmp_path):
    def newer(config):
        config = json.loads(config)
        config["config"]["format_version"] += 1
        return json.dumps(config)

    path = tmp_path / "bad.keras"
    with pytest.raises(tk.InputError, match=r"bad.keras: .*format 4.*upgrade"):
        tk.load(rewritten(toy_model, path, "config.json", newer))
    with pytest.raises(tk.InputError, match="bad.keras: the model file is damaged"):
        tk.load(rewritten(toy_model, path, "model.weights.h5", lambda data: data[:5000]))
    path.write_bytes(toy_model.read_bytes()[:5000])
    with pytest.raises(tk.InputError, match="bad.keras: .*cut short"):
        tk.load(path)


def test_a_failed_save_leaves_the_old_file(parser, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "old.keras").write_text("old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        parser.save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_fit_under_mirrored_strategy(toy_treebank):
    code = """
import sys, tensorflow as tf, tlstm_keras as tk
cpu, = tf.config.list_physical_devices("CPU")
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
strategy = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
# The long sentence has a batch to itself, so one replica gets an empty share.
trees = [*tk.read_conllu(sys.argv[1]), tk.Sentence(["ta"] * 50, heads=range(50))]
with strategy.scope():
    network = tk.models.ParserNetwork(tk.models.Architecture(units=16, buckets=256))
    network.compile(tk.models.LazyAdam(0.01), metrics={"heads": tk.models.UAS()})
history = network.fit(tk.data.batches(trees, max_words=60), epochs=4, verbose=0, shuffle=False)
same = all((v.value.values[0] == v.value.values[1]).numpy().all() for v in network.weights)
print(strategy.num_replicas_in_sync, same, history.history["heads_uas"][-1])
"""
    replicas, same, uas = python(code, toy_treebank).split()
    assert (replicas, same) == ("2", "True") and float(uas) > 0.8
