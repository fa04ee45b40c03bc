import os
from pathlib import Path

import pytest
from hypothesis import settings

from tlstm_keras.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TLSTM_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("TFDS_DATA_DIR", str(tmp_path_factory.mktemp("tfds")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real Bibles and treebanks, which the repository does not hold."""
    folder = Path(os.environ.get("TLSTM_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs real Bibles and treebanks: set TLSTM_DATA")
    return folder


@pytest.fixture
def tlstm(capsys):
    """Runs the command in this process and returns its exit status, output and errors."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
