import subprocess
import sys
from pathlib import Path

import tlstm_keras as tk
from tlstm_keras import shipped


def run_example(name, *arguments):
    script = Path(__file__).parents[1] / "examples" / name
    run = subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_fit_projected_treebank(tlstm, tmp_path):
    example = shipped.FOLDER / "example"
    _, name, _ = tlstm("project", example / "es.tsv", "--source", example / "en.tsv", "en")
    output = run_example("fit_projected_treebank.py", name.strip(), tmp_path, "El perro come pan.")
    assert "1\tEl\t_\tDET\t_\t_\t2\tdet" in output
    assert "val_loss" in (tmp_path / "history.csv").read_text()
    assert tk.load(tmp_path / "best.keras").parse("El perro come.")[0].heads[0] == 2


def test_own_model(toy_treebank):
    heads = run_example("own_model.py", toy_treebank).splitlines()[-1]
    assert list(map(int, heads.split())) == list(next(tk.read_conllu(toy_treebank)).heads)
