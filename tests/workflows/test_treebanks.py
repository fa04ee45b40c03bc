"""Which files and columns `train` learns from, and which files it may write."""

import shutil
from dataclasses import replace

import pytest

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.support.storage import file_checksum
from tlstm_keras.workflows.treebanks import held_out, split_files

EXAMPLE = shipped.FOLDER / "example"


@pytest.mark.parametrize(
    ("names", "train", "dev"),
    [
        ("x-ud-train x-ud-dev x-ud-test", "x-ud-train", "x-ud-dev"),
        ("x-ud-train-a x-ud-train-b TEST", "x-ud-train-a x-ud-train-b", ""),
        ("x-ud-dev x-ud-test", "x-ud-dev", ""),
        ("devil new-testament x_test-ud-train", "devil new-testament x_test-ud-train", ""),
    ],
)
def test_a_folder_is_split_as_its_names_say(names, train, dev, tmp_path, caplog):
    caplog.set_level("INFO", "tlstm_keras")
    for name in names.split():
        (tmp_path / f"{name}.conllu").touch()
    splits = split_files([tmp_path])
    assert [" ".join(file.stem for file in files) for files in splits] == [train, dev]
    assert ("left out" in caplog.text) == names.lower().endswith("test")


def test_a_test_file_is_learnt_only_if_it_is_named(tmp_path):
    (test := tmp_path / "x-ud-test.conllu").touch()
    with pytest.raises(tk.InputError, match="only test files"):
        split_files([tmp_path])
    assert split_files([test]).train == [test]


def test_dev_trees_that_are_trained_on_are_not_scored():
    trees = [tk.Sentence([str(number)]) for number in range(20)]
    assert held_out(trees[8:], trees[:10], "dev") == trees[10:]
    with pytest.raises(tk.InputError, match="dev: 10 of its 10 sentences are trained on"):
        held_out(trees[:10], trees, "dev")


def test_untaught_columns_stay_empty_and_the_manifest_names_the_trees(toy_treebank, tmp_path):
    trees = [replace(tree, tags=None, labels=None) for tree in tk.read_conllu(toy_treebank)]
    tk.write_conllu(trees, path := tmp_path / "heads.conllu")
    (tmp_path / "README.md").write_text("License: CC BY 4.0\nContributors: A. Writer\n")
    tk.train(path, tmp_path / "m.keras", epochs=3)
    parser = tk.load(tmp_path / "m.keras")
    (parsed,) = parser.parse([["ta", "kato", "seeu", "."]])
    assert (parsed.tags, parsed.lemmas, parsed.feats) == (None, None, None)
    assert (parsed.heads, parsed.labels) == ((2, 3, 0, 3), ("dep", "dep", "root", "dep"))
    (used,) = parser.manifest.trained_on
    assert (used.name, used.sha256) == ("heads.conllu", file_checksum(path))
    assert (used.licence, used.holder) == ("CC BY 4.0", "A. Writer")
    assert (parser.manifest.recipe["name"], parser.manifest.options["epochs"]) == ("default", 3)


def test_names_that_ud_lacks_are_listed_with_their_lines(toy_treebank, tmp_path, tlstm):
    text = toy_treebank.read_text().replace("nsubj", "nsujb", 1).replace("VERB", "VERB ")
    (tmp_path / "typo.conllu").write_text(text)
    line = text[: text.index("nsujb")].count("\n") + 1
    arguments = "--preset", "mst", "--order", 1, "--epochs", 1, "--output", tmp_path / "m.mst"
    status, _, errors = tlstm("train", tmp_path / "typo.conllu", *arguments)
    assert status == 0 and f"typo.conllu:{line}" in errors and "nsubj" in errors
    assert "VERB" not in errors


@pytest.mark.parametrize(
    "command",
    [
        "train toy.conllu --preset mst --output toy.conllu",
        "train trees --preset mst --output trees/toy.conllu",
        "train toy.conllu --dev trees/toy.conllu --preset mst --output link",
        "transfer es.tsv --source en.tsv en --preset mst --output es.tsv",
        "transfer es.tsv --source en.tsv en --preset mst --output en.tsv",
        "transfer es.tsv --source en.tsv m.keras --output m.keras",
        "transfer es.tsv --source en.tsv en --text a.report.html --output a.keras",
        "parse m.keras toy.conllu --output m.keras",
        "parse m.keras toy.conllu es.tsv --output toy.conllu",
        "parse m.keras story.flextext --output story.flextext",
        "words m.keras toy.conllu --output toy.conllu",
        "words m.keras toy.conllu --output es.tsv",
    ],
)
def test_no_command_writes_over_an_input(command, toy_treebank, tmp_path, tlstm, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLE, tmp_path / "work"))
    (tmp_path / "work/trees").mkdir()
    for name in ("toy.conllu", "trees/toy.conllu", "a.report.html"):
        shutil.copy(toy_treebank, name)
    shutil.copy(shipped.FOLDER / "sv.keras", "m.keras")
    (tmp_path / "work/link").symlink_to("trees/toy.conllu")
    (tmp_path / "work/story.flextext").write_text("<document><interlinear-text/></document>")

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = contents()
    status, _, errors = tlstm(*command.split())
    assert status == 1 and "name a" in errors and contents() == before
