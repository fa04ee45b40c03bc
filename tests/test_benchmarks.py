import shutil

import pytest

import tlstm_keras as tk
from benchmarks import common, leaks, targets
from tlstm_keras import shipped

EXAMPLE = shipped.FOLDER / "example"
ENGLISH = [tk.Source(EXAMPLE / "en.tsv", "en")]


@pytest.fixture
def folder(tmp_path, toy_treebank, monkeypatch):
    """A data folder with the example corpus, and toy trees that stand in for two treebanks."""
    for module in (common, leaks):
        monkeypatch.setattr(module, "DATA", tmp_path)
    monkeypatch.setattr(targets, "WORK", tmp_path)
    monkeypatch.setattr(shipped, "ISO_639_3", {"en": "eng", "es": "spa"})
    shutil.copytree(EXAMPLE, tmp_path / "bibles")
    trees = list(tk.read_conllu(toy_treebank))
    tk.write_conllu([t for t in trees if len(t) < 10], tmp_path / "treebanks/en/a-ud-train.conllu")
    tk.write_conllu(trees, tmp_path / "treebanks/es/a-ud-test.conllu")
    return tmp_path


def test_the_trees_and_the_parser_of_a_sealed_target_cannot_be_opened(folder):
    gold = folder / "treebanks/es/a-ud-test.conllu"
    with leaks.sealed("es", ENGLISH):
        for leak in (lambda: list(tk.read_conllu(gold)), (shipped.FOLDER / "es.keras").read_bytes):
            with pytest.raises(leaks.Leak):
                leak()
        assert list(tk.read_conllu(folder / "treebanks/en/a-ud-train.conllu"))
    assert list(tk.read_conllu(gold))


def test_a_source_that_knows_the_target_is_a_leak(folder):
    with pytest.raises(leaks.Leak, match="another language"), leaks.sealed("en", ENGLISH):
        pass
    shutil.copy(folder / "treebanks/es/a-ud-test.conllu", folder / "treebanks/en/a-ud-train.conllu")
    with pytest.raises(leaks.Leak, match="trained on sentences"), leaks.sealed("es", ENGLISH):
        pass


def test_an_experiment_makes_the_parser_that_transfer_does(folder):
    options = {"sample": 20, "epochs": 1}
    result = targets.experiment("es", "default", **options)
    ours = tk.load(targets.model_file("es"))
    public = tk.transfer(EXAMPLE / "es.tsv", ENGLISH, folder / "es.keras", **options)
    assert all((a == b).all() for a, b in zip(*(p.network.get_weights() for p in (ours, public))))
    targets.model_file("es").unlink()
    assert targets.experiment("es", "default", **options) == result
    assert not targets.model_file("es").exists()
