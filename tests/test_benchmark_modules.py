"""The benchmarks and scripts take hours to run, but must at least find what they import."""

import importlib
import pkgutil

import pytest

import benchmarks
import scripts

MODULES = [
    module.name
    for package in (benchmarks, scripts)
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
]
BENCH_EXTRA = {"eflomal", "matplotlib", "psutil", "spacy", "ufal"}


@pytest.mark.parametrize("name", MODULES)
def test_a_module_can_be_imported(name):
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name.partition(".")[0] not in BENCH_EXTRA:
            raise
        pytest.skip(f"needs {error.name}, from the bench extra")
    assert module.__doc__
