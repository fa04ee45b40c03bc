import importlib.util
import sys

import pytest

from tlstm_keras.support.jit import compiling_postponed

SOURCE = "from tlstm_keras.support.jit import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def double(tmp_path, monkeypatch):
    """Gives a compiled function anew at each call, as each run of a program has it."""
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TLSTM_CACHE", str(tmp_path / "cache"))
    (tmp_path / "loops.py").write_text(SOURCE)

    def load():
        spec = importlib.util.spec_from_file_location("loops", tmp_path / "loops.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "loops", module)
        spec.loader.exec_module(module)
        return module.double

    return load


@pytest.mark.parametrize(
    ("blocked", "kept"),
    [([], True), (["__pycache__", "home"], True), (["__pycache__", "home", "cache"], False)],
)
def test_machine_code_is_kept_wherever_it_can_be(double, tmp_path, blocked, kept):
    for name in blocked:
        (tmp_path / name).touch()  # Not even root can make a folder where a file is.
    assert double()(2) == 4
    again = double()
    assert again(3) == 6 and bool(again.stats.cache_hits) == kept


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_machine_code_that_was_cut_is_made_again(double, tmp_path, suffix):
    double()(2)
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    assert double()(2) == 4
    mended = double()
    assert mended(2) == 4 and mended.stats.cache_hits


def test_compiling_is_postponed_only_while_there_is_no_machine_code(double):
    first = double()
    with compiling_postponed():
        assert first(2) == 4 and not first.signatures
    assert first(2) == 4 and first.signatures
    again = double()
    with compiling_postponed():
        assert again(2) == 4 and again.stats.cache_hits
