"""The whole way from files to a TFDS data set."""

import errno
import json
import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import tlstm_keras as tk
from tlstm_keras.corpus import LABELS, TAGS, InputError
from tlstm_keras.corpus.bibles import Bible, read_bible
from tlstm_keras.description import Architecture, Description, ModelConfig
from tlstm_keras.projection import Settings
from tlstm_keras.workflows.inputs import Inputs


def examples_of(projection, split="train+validation"):
    return list(projection.load(split).as_numpy_iterator())


def accuracy(toy, examples):
    """The shares of true heads, tags and labels."""
    truth = {tuple(s.words): s for verse in toy.target.values() for s in verse}
    hits = []
    for example in examples:
        gold = truth[tuple(token.decode() for token in example["tokens"])]
        hits += zip(
            example["scores"].argmax(1) == gold.heads,
            np.array(TAGS)[example["tag_votes"].argmax(1)] == gold.tags,
            np.array(LABELS)[example["label_votes"].argmax(1)] == gold.labels,
        )
    return np.mean(hits, axis=0)


@pytest.fixture(scope="module")
def projected(toy):
    return tk.project(toy.target_path, [tk.Source(toy.source_path, toy.parser)])


def write_model(path, weights):
    """A file with a model's configuration, which is all that is read before parsing."""
    config = ModelConfig(Architecture(), Description()).to_json()
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("config.json", json.dumps({"config": config}))
        archive.writestr("weights", weights)


@pytest.fixture
def model(toy, tmp_path, monkeypatch):
    """A file that loads as the toy's parser, with a cache of its own. `loads` lists the calls."""
    monkeypatch.setenv("TLSTM_CACHE", str(tmp_path / "cache"))
    path = tmp_path / "toy.keras"
    write_model(path, "weights")
    loads.clear()
    monkeypatch.setattr(
        "tlstm_keras.workflows.sources.load", lambda p: loads.append(p) or toy.parser
    )
    return path


loads = []


def test_the_votes_are_the_true_trees(toy, projected):
    examples = examples_of(projected)
    assert len(examples) == projected.summary["examples"] == 375
    assert (accuracy(toy, examples) > 0.97).all()
    assert projected.summary["verses"] == 300
    assert projected.summary["words"] == sum(len(example["tokens"]) for example in examples)
    [source] = projected.summary["sources"]
    assert (source["verses"], source["weight"]) == (300, 1) and source["quality"] > 0.85


def test_no_iterator_has_a_tuner_to_wait_for(projected):
    for dataset in (projected.load(), tk.data.batches(projected.load())):
        assert dataset.options().autotune.enabled is False


def test_a_verse_keeps_its_split_whatever_else_is_there(toy, projected, tmp_path):
    lines = toy.target_path.read_text().splitlines(keepends=True)
    (tmp_path / "half.tsv").write_text("".join(lines[:150]))
    half = tk.project(tmp_path / "half.tsv", [tk.Source(toy.source_path, toy.parser)])
    train, validation, half_validation = (
        {example["key"].decode() for example in examples_of(*where)}
        for where in [(projected, "train"), (projected, "validation"), (half, "validation")]
    )
    assert not train & validation and 0 < len(validation) < 30
    assert half_validation == validation & set(list(toy.target)[:150])


def test_text_without_verse_numbers_works(toy, tmp_path):
    lines = [line.split("\t")[1] for line in toy.target_path.read_text().splitlines()]
    (tmp_path / "plain.txt").write_text("\n".join(lines[:100] + lines[103:]))
    result = tk.project(tmp_path / "plain.txt", [tk.Source(toy.source_path, toy.parser)])
    assert result.summary["verses"] == 297
    assert (accuracy(toy, examples_of(result)) > 0.97).all()


def test_the_papers_votes_keep_verses_whole(toy):
    settings = Settings("scores", "early")
    result = tk.project(
        toy.target_path, [tk.Source(toy.source_path, toy.parser)], settings=settings
    )
    examples = examples_of(result)
    assert len(examples) == 300 and 0.05 < result.summary["missing"] < 0.5
    assert all(set(example["scores"].flat) == {0, 1} for example in examples)
    single = [example for example in examples if len(toy.target[example["key"].decode()]) == 1]
    assert (accuracy(toy, single) > 0.95).all()


def test_the_name_follows_content_and_settings(toy, model, tmp_path):
    source = Path(shutil.copy(toy.source_path, tmp_path / "copy.tsv"))

    def name(bible=source, links=None, **settings):
        return Inputs(toy.target_path, [tk.Source(bible, model, links)], Settings(**settings)).name

    names = [name()]
    assert name(toy.source_path) == name(seed=1) == names[0]
    names += [
        name(votes="scores"),
        name(decoding="early"),
        name(blank=0.1),
        name(blank=0.1, seed=1),
    ]
    for content in ("0-0", "0-1"):
        (tmp_path / "links").write_text(content)
        names.append(name(links=tmp_path / "links"))
    write_model(model, "other weights")
    names.append(name())
    source.write_text(source.read_text().replace("the", "a", 1))
    names.append(name())
    assert len(set(names)) == len(names) and not loads


def test_the_command_prints_the_name_and_parses_a_source_once(toy, model, tlstm, tmp_path):
    command = "project", toy.target_path, "--source", toy.source_path, model, "--data-dir", tmp_path
    status, name, _ = tlstm(*command)
    assert status == 0 and (tmp_path / name.strip()).is_dir() and name.count("\n") == 1
    again = json.loads(tlstm(*command, "--json")[1])
    assert (again["name"], again["verses"]) == (name.strip(), 300)
    assert tlstm(*command, "--decoding", "early")[1] not in ("", name)
    assert len(loads) == 1


def test_a_treebank_is_trained_on_once(toy, model, tmp_path, monkeypatch):
    trained = []

    def train(files, output, **options):
        trained.append(files)
        write_model(output, "weights")

    monkeypatch.setattr("tlstm_keras.workflows.sources.train", train)
    tk.write_conllu(toy.source["XXA.1.1"], tmp_path / "bank" / "a.conllu")
    first = tk.Source(toy.source_path, tmp_path / "bank").ready_parser()
    assert tk.Source(toy.source_path, tmp_path / "bank" / "a.conllu").ready_parser() == first
    tk.write_conllu(toy.source["XXA.1.2"], tmp_path / "bank" / "b.conllu")
    assert tk.Source(toy.source_path, tmp_path / "bank").ready_parser() != first
    assert [len(files) for files in trained] == [1, 2]


def test_a_users_own_links_are_followed(toy, model, tlstm, tmp_path):
    command = "project", toy.target_path, "--source", toy.source_path, model
    bitext = Path(tlstm(*command, "--write-bitexts", tmp_path)[1].strip())
    pairs = [
        [side.split() for side in line.split("|||")] for line in bitext.read_text().splitlines()
    ]
    (tmp_path / "links").write_text("".join(f"{len(source) - 1}-0\n" for source, _ in pairs))
    result = json.loads(tlstm(*command, "--alignments", tmp_path / "links", "--json")[1])
    assert result["sources"][0]["quality"] == pytest.approx(300 / sum(len(t) for _, t in pairs))


@pytest.mark.parametrize(
    ("bible", "parser", "message"),
    [
        ("absent.tsv", "toy.keras", "absent.tsv"),
        ("other.tsv", "absent.keras", "absent.keras"),
        ("other.tsv", "toy.keras", "other.tsv"),
        ("same.tsv", "bad.conllu", "bad.conllu:1"),
    ],
)
def test_a_fault_in_the_last_source_is_found_before_any_parsing(
    toy, model, tlstm, tmp_path, bible, parser, message
):
    (tmp_path / "other.tsv").write_text("XXB.1.1\tA verse.\n")
    (tmp_path / "bad.conllu").write_text("1\tword\n\n")
    shutil.copy(toy.source_path, tmp_path / "same.tsv")
    sources = "--source", toy.source_path, model, "--source", tmp_path / bible, tmp_path / parser
    status, output, errors = tlstm("project", toy.target_path, *sources)
    assert (status, output, loads) == (1, "", []) and message in errors


def test_too_little_to_project_is_refused(toy):
    with pytest.raises(InputError, match="at least one source"):
        tk.project(toy.target_path, [])
    target, source = (
        Bible("line", {"1": read_bible(path).verses["XXA.1.1"]}, numbered=False)
        for path in (toy.target_path, toy.source_path)
    )
    with pytest.raises(InputError, match="at least two verses"):
        tk.project(target, [tk.Source(source, toy.parser)])


def test_an_interrupted_build_is_not_taken_for_a_finished_one(toy, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    sources = [tk.Source(toy.source_path, toy.parser)]
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("tlstm_keras.data.builder.summarise", interrupt)
        tk.project(toy.target_path, sources, data_dir=tmp_path)
    assert not list(tmp_path.glob("projected_treebank/*/1.0.0"))
    assert len(examples_of(tk.project(toy.target_path, sources, data_dir=tmp_path))) == 375


@pytest.mark.parametrize(
    "pattern",
    [
        "*train.tfrecord*",
        "*validation.tfrecord*",
        "dataset_info.json",
        "f*.json",
        "m*.json",
        ".seal",
    ],
)
def test_a_data_set_with_a_file_cut_in_half_is_built_again(toy, projected, tmp_path, pattern):
    folder = shutil.copytree(Path(projected.data_dir, projected.name), tmp_path / projected.name)
    (file,) = (folder / "1.0.0").glob(pattern)
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    again = tk.project(toy.target_path, [tk.Source(toy.source_path, toy.parser)], data_dir=tmp_path)
    assert (again.name, again.summary) == (projected.name, projected.summary)
    np.testing.assert_equal(examples_of(again), examples_of(projected))


def test_a_full_disk_gives_one_line_with_the_path_and_no_data_set(
    toy, model, tlstm, small_disk, tmp_path
):
    command = "project", toy.target_path, "--source", toy.source_path, model, "--data-dir"
    name = tlstm(*command, tmp_path / "roomy")[1].strip()
    with small_disk(20_000):
        status, output, errors = tlstm(*command, tmp_path / "full")
    folder = tmp_path / "full" / name / "1.0.0"
    assert (status, output) == (1, "") and "Traceback" not in errors and not folder.exists()
    assert errors.endswith(f"tlstm: error: {folder}: {os.strerror(errno.EFBIG)}\n")
    assert tlstm(*command, tmp_path / "full")[:2] == (0, f"{name}\n")


def test_two_runs_share_a_data_dir(toy, projected, tmp_path):
    def run(_):
        sources = [tk.Source(toy.source_path, toy.parser)]
        return tk.project(toy.target_path, sources, data_dir=tmp_path)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(run, range(2))
    assert first == second and first.summary == projected.summary
    np.testing.assert_equal(examples_of(first), examples_of(projected))


def test_a_new_process_loads_it_offline_without_our_package(projected):
    script = (
        "import socket, sys\n"
        "socket.socket.connect = sys.modules['tlstm_keras'] = None\n"
        "import tensorflow_datasets as tfds\n"
        "data, info = tfds.load(sys.argv[1], split='train+validation', with_info=True)\n"
        "print(len(list(data)), info.metadata['verses'])"
    )
    output = subprocess.check_output([sys.executable, "-c", script, projected.name], text=True)
    assert output == "375 300\n"


@pytest.mark.parametrize("through_command", [False, True])
def test_tfds_build_makes_the_same_data_set(toy, toy_model, tmp_path, monkeypatch, through_command):
    source = tk.Source(toy.source_path, toy_model)
    ours = tk.project(toy.target_path, [source], settings=Settings(decoding="early"))
    recipe = {
        "target": str(toy.target_path),
        "sources": [[str(toy.source_path), str(toy_model)]],
        "settings": {"decoding": "early"},
    }
    folder = Path(__file__).parents[2] / "datasets" / "projected_treebank"
    if through_command:
        if not (find_spec("apache_beam") and find_spec("mlcroissant")):
            pytest.skip("the tfds command needs the beam extra")
        tfds = [sys.executable, "-m", "tensorflow_datasets.scripts.cli.main"]
        options = ["--config", json.dumps(recipe), "--data_dir", tmp_path / "built"]
        subprocess.run([*tfds, "build", folder, *options], check=True)
    else:
        from tensorflow_datasets.core.community import builder_cls_from_module

        monkeypatch.syspath_prepend(folder)
        kind = builder_cls_from_module("projected_treebank_dataset_builder")
        config = kind.builder_config_cls(**recipe)
        kind(config=config, data_dir=tmp_path / "built").download_and_prepare()
    theirs = replace(ours, data_dir=str(tmp_path / "built"))
    np.testing.assert_equal(examples_of(theirs), examples_of(ours))


def test_beam_on_two_processes_gives_the_same_examples(toy, tmp_path):
    pytest.importorskip("apache_beam")
    lines = toy.source_path.read_text().splitlines(keepends=True)
    (tmp_path / "part.tsv").write_text("".join(lines[40:]))
    bibles = toy.source_path, tmp_path / "part.tsv", toy.source_path
    inputs = toy.target_path, [tk.Source(bible, toy.parser) for bible in bibles]
    flags = ["--direct_num_workers=2", "--direct_running_mode=multi_processing"]
    plain = tk.project(*inputs, settings=Settings(blank=0.1))
    beamed = tk.project(
        *inputs, settings=Settings(blank=0.1), data_dir=tmp_path, beam_options=flags
    )
    assert (beamed.name, beamed.summary) == (plain.name, plain.summary)
    for split in ("train", "validation"):
        np.testing.assert_equal(examples_of(beamed, split), examples_of(plain, split))
