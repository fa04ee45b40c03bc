import json
import subprocess
import sys
from dataclasses import replace

import keras
import numpy as np
import pytest

import tlstm_keras as tk
from tlstm_keras.support.storage import cache_dir
from tlstm_keras.training.checkpoint import Checkpoint


def same_weights(one, other):
    return all(map(np.array_equal, one.network.get_weights(), other.network.get_weights()))


def test_a_killed_run_resumes_to_the_model_that_its_seed_gives(
    toy_treebank, tmp_path, tmp_path_factory
):
    seen = []
    dev = tk.Sentence(["kato", "seeu"], ["NOUN", "VERB"], [2, 0], ["nsubj", "root"])
    tk.write_conllu([dev], dev_file := tmp_path_factory.mktemp("dev") / "dev.conllu")

    def kill_once(epoch, scores):
        seen.append(epoch)
        if seen == [1]:
            raise KeyboardInterrupt

    def train(name, **options):
        return tk.train(toy_treebank, tmp_path / name, dev=dev_file, epochs=2, sample=30, **options)

    with pytest.raises(KeyboardInterrupt):
        train("resumed.keras", on_epoch=kill_once)
    assert not list(tmp_path.iterdir())
    resumed = train("resumed.keras", on_epoch=kill_once)
    assert seen == [1, 2]
    assert not list((cache_dir() / "checkpoints").iterdir())
    assert same_weights(resumed, train("unbroken.keras"))
    assert same_weights(resumed, tk.load(tmp_path / "resumed.keras"))
    assert not same_weights(resumed, train("other.keras", seed=1))


def test_a_checkpoint_that_is_cut_short_is_not_used(tmp_path, caplog):
    variable = keras.Variable(np.ones((3, 2), "float32"))
    Checkpoint(path := tmp_path / "state", [variable], {"loss": [1.0]}).save()
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    (state := Checkpoint(path, [variable])).restore()
    assert state.epochs == 0 and "damaged" in caplog.text


def test_a_few_trees_leave_a_good_parser_as_it_was(data, tmp_path):
    trees = list(tk.read_conllu(data / "treebanks/en/en_ewt-ud-dev.conllu"))
    tk.write_conllu(trees[1::100], tmp_path / "few.conllu")
    tuned, others = tk.train(tmp_path / "few.conllu", tmp_path / "m.keras", init="en"), trees[::2]
    before, after = (tk.evaluate(others, p.parse(others)).las for p in (tk.load("en"), tuned))
    assert after > before - 1
    assert tuned.parse("I don't know Ana's dog.")[0].words[1:6] == (
        "do",
        "n't",
        "know",
        "Ana",
        "'s",
    )


def test_init_keeps_what_was_learnt_and_takes_new_labels(toy_model, toy_treebank, tmp_path):
    trees = list(tk.read_conllu(toy_treebank))
    few = [s for s in trees if "bigi" not in s.words][:20]
    few = [replace(s, labels=[x.replace("nsubj", "nsubj:new") for x in s.labels]) for s in few]
    tk.write_conllu(few, tmp_path / "few.conllu")
    parser = tk.train(tmp_path / "few.conllu", tmp_path / "m.keras", init=toy_model, epochs=10)
    (parsed,) = parser.parse([["ta", "bigi", "kato", "seeu", "."]])
    assert parsed.tags[1] == "ADJ" and parsed.labels[2] == "nsubj:new"


def test_the_accurate_preset_counts_its_words_and_keeps_the_counts(toy_treebank, tmp_path):
    tk.train(toy_treebank, tmp_path / "m.keras", preset="accurate", epochs=4)
    parser, trees = tk.load(tmp_path / "m.keras"), list(tk.read_conllu(toy_treebank))
    assert tk.evaluate(trees, parser.parse(trees)).las > 90
    assert parser.network.embedding.counts.numpy().sum() == 12 * sum(map(len, trees))


def test_the_paper_preset_parses_like_any_other(toy_treebank, tmp_path, tlstm):
    (tmp_path / "own.vec").write_text("2 3\nkato 1 0 0\nseeu 0 1 0\n")
    shape = "--depth", 2, "--width", 8, "--vectors", tmp_path / "own.vec", "--epochs", 8
    model, output = tmp_path / "paper.keras", tmp_path / "out.conllu"
    assert tlstm("train", toy_treebank, "--preset", "paper", *shape, "--output", model)[0] == 0
    assert tlstm("parse", model, toy_treebank, "--output", output)[0] == 0
    assert json.loads(tlstm("evaluate", toy_treebank, output, "--json")[1])["las"] > 90
    network = tk.load(model).network
    assert [lstm.units for lstm in network.arcs.stack.lstms] == [8, 8]
    assert sorted(network.featuriser.word_vectors.table.numpy().tolist()) == [[0, 1, 0], [1, 0, 0]]


def test_the_linear_parser_and_evaluate_never_import_tensorflow(toy_treebank, tmp_path):
    code = """
import sys
from tlstm_keras.cli.main import main
gold, model, output = sys.argv[1:]
assert main(["train", gold, "--preset", "mst", "--order", "1", "--output", model]) == 0
assert main(["parse", model, gold, "--output", output]) == 0
assert main(["evaluate", gold, output, "--json"]) == 0
for command in ("transfer", "project", "train", "parse", "export", "demo"):
    try:
        sys.stdout = None
        main([command, "--help"])
    except SystemExit:
        assert "tensorflow" not in sys.modules, command
"""
    paths = toy_treebank, tmp_path / "toy.mst", tmp_path / "out.conllu"
    run = subprocess.run([sys.executable, "-c", code, *paths], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout)["las"] > 99


def test_parse_reads_standard_input_and_prints_no_noise(toy_model):
    command = [sys.executable, "-m", "tlstm_keras", "parse", toy_model, "--input-format", "tokens"]
    run = subprocess.run(command, input="ta kato seeu .\n", capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert "2\tkato\t_\tNOUN\t_\t_\t3\tnsubj\t_\t_\n" in run.stdout


def test_the_output_may_be_the_input(toy_model, toy_treebank, tmp_path, tlstm):
    path = tmp_path / "same.conllu"
    tk.write_conllu((tk.Sentence(s.words) for s in tk.read_conllu(toy_treebank)), path)
    assert tlstm("parse", toy_model, path, "--output", path)[0] == 0
    assert tk.evaluate(toy_treebank, path).las > 95


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train TOY --output m.h5", "m.h5: the name of a neural model must end in .keras"),
        ("train TOY --output empty.conllu/m.keras", "cannot write a file there"),
        ("train TOY --output m.keras --order 1", "the preset default takes no order"),
        ("train TOY --output m.keras --epochs 0", "epochs must be at least 1"),
        ("train missing.conllu --output m.keras", "missing.conllu: No such file"),
        ("train empty.conllu --output m.keras", "empty.conllu: found no CoNLL-U sentences"),
        ("train TOY --output m.keras --init none.keras", "none.keras: no such model"),
        ("transfer TOY --output m.keras --preset accurate", "accurate is for treebanks"),
        ("train TOY --dev TOY --output m.keras", "150 of its 150 sentences are trained on"),
        ("parse xx TOY", "xx: no such model file"),
        ("parse TOY TOY", "not a model file"),
    ],
)
def test_a_mistake_gets_one_line(arguments, message, toy_treebank, tmp_path, tlstm, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.conllu").touch()
    status, output, errors = tlstm(*[toy_treebank if a == "TOY" else a for a in arguments.split()])
    assert (status, output) == (1, "")
    assert message in errors and errors.count("\n") == 1
