"""A little text is parsed before anything has been compiled, and just as it is afterwards."""

import os
import subprocess
import sys

import numpy as np
import pytest

import tlstm_keras as tk
from tlstm_keras.corpus import format_conllu
from tlstm_keras.parsing import batched
from tlstm_keras.runtime import tensor_lstm


def test_the_first_parse_compiles_nothing(toy_model, toy_treebank, tmp_path, monkeypatch):
    # Words in a wrong order give the rules of UD something to repair.
    trees = list(tk.read_conllu(toy_treebank))[:30]
    texts = [tree.words[::step] for tree in trees for step in (1, -1)]
    texts += [["é" * size, ",", "Kato"] for size in (2, 6, 12, 24, 48)]
    tk.write_conllu(map(tk.Sentence, texts), source := tmp_path / "words.conllu")
    command = [sys.executable, "-W", "error::RuntimeWarning", "-m", "tlstm_keras", "parse"]
    run = subprocess.run(
        [*command, toy_model, source],
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "numba")},
        capture_output=True,
        encoding="utf-8",
    )
    assert not run.stderr and not list(tmp_path.rglob("*.nbi"))
    monkeypatch.setattr(batched, "_MOST_UNCOMPILED_WORDS", 0)
    compiled = tk.load(toy_model).parse(tk.read_conllu(source))
    assert run.stdout == "".join(map(format_conllu, compiled))


@pytest.mark.parametrize("readout", [None, "readout"])
def test_the_tensor_lstm_is_the_same_before_it_is_compiled(readout, monkeypatch):
    random = np.random.default_rng(0).standard_normal
    units, step = 5, {"kernels": "abcd", "biases": "efgh", "readout": readout}
    shapes = dict.fromkeys(step["kernels"], (6 + units, 4 * units))
    shapes |= dict.fromkeys(step["biases"], 4 * units) | {"readout": (4 * units, 1)}
    weights = {name: random(shape, np.float32) for name, shape in shapes.items()}
    layer, lengths = tensor_lstm.TensorLSTMStep(step, weights), np.array([4, 1, 3])[:, None, None]
    mask = (np.arange(4)[:, None] < lengths) & (np.arange(5) <= lengths)
    parts = [random(shape, np.float32) for shape in [(3, 4, 1, 2), (3, 1, 5, 3), (3, 4, 5, 1)]]
    (compiled,) = layer(mask, *parts)
    monkeypatch.setattr(tensor_lstm, "runs_as_python", lambda function: True)
    np.testing.assert_allclose(layer(mask, *parts)[0], compiled, atol=1e-5)
