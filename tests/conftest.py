import contextlib
import logging
import os
import resource
import sys
from pathlib import Path
from random import Random

import pytest
from hypothesis import settings

from tlstm_keras.cli.main import main
from tlstm_keras.corpus import Sentence, write_conllu
from tlstm_keras.support.progress import log

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TLSTM_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("TFDS_DATA_DIR", data_dir := str(tmp_path_factory.mktemp("tfds")))
        # TFDS reads the variable as it is imported, which collecting the tests may have done.
        if constants := sys.modules.get("tensorflow_datasets.core.constants"):
            patch.setattr(constants, "DATA_DIR", data_dir)
        yield


@pytest.fixture(autouse=True)
def private_logger():
    """The command points the logger at the standard error of the test that ran it."""
    yield
    log.handlers, log.propagate = [], True
    log.setLevel(logging.NOTSET)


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


@pytest.fixture
def small_disk():
    """Gives a block in which no file can grow past so many bytes, as if the disk were full."""

    @contextlib.contextmanager
    def limited(size):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited


@pytest.fixture(scope="session")
def toy_treebank(tmp_path_factory):
    """150 trees of a made-up language that a parser learns in seconds."""
    random = Random(0)

    def phrase(noun_at, label, verb_at):
        adjectives = [(random.choice(["bigi", "redi", "oldi"]), "ADJ", "amod")] * random.randint(
            0, 2
        )
        noun = noun_at + len(adjectives) + 1
        before = [(w, tag, noun, lab) for w, tag, lab in [("ta", "DET", "det"), *adjectives]]
        return [*before, (random.choice(["kato", "dogo", "fiso", "boko"]), "NOUN", verb_at, label)]

    def sentence():
        subject = phrase(1, "nsubj", None)
        verb = len(subject) + 1
        subject[-1] = (*subject[-1][:2], verb, "nsubj")
        rest = phrase(verb + 1, "obj:thing", verb) if random.random() < 0.7 else []
        head = (random.choice(["seeu", "eatu"]), "VERB", 0, "root")
        return Sentence(*zip(*subject, head, *rest, (".", "PUNCT", verb, "punct")))

    path = tmp_path_factory.mktemp("toy") / "toy.conllu"
    write_conllu([sentence() for _ in range(150)], path)
    return path


@pytest.fixture(scope="session")
def toy_model(toy_treebank):
    path = toy_treebank.with_suffix(".keras")
    assert main(["train", str(toy_treebank), "--epochs", "3", "--output", str(path)]) == 0
    return path
