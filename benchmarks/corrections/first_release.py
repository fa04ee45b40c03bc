"""Release 0.1.0, which is run by its own commands from a checkout of commit 9bbdead."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import tlstm_keras as tk
from tlstm_keras.support.storage import cached

from ..common import WORK, bible_file
from ..targets import sources_for
from ..validity import bare

# The checkout never changes, so what it makes is kept whatever happens to today's code.
_FOLDER = "first-release"


def transferred(checkout: Path, code: str) -> Path:
    """Gives the file of the parser that the release makes of the Bible and the usual sources."""

    def transfer(output: Path) -> None:
        sources = [("--source", bible_file(s.parser), s.parser) for s in sources_for(code)]
        options = [option for source in sources for option in source]
        folder = ["--data-dir", WORK / _FOLDER / "tfds"]
        _run(checkout, "transfer", bible_file(code), *options, *folder, "--output", output)

    return cached(f"{WORK.name}/{_FOLDER}/{code}.keras", transfer)


def parses(
    checkout: Path, code: str, trees: Sequence[tk.Sentence], gold: Sequence[tk.Sentence]
) -> list[tk.Sentence]:
    """Lets the release's transferred parser learn the trees, and then parse the gold words."""
    with tempfile.TemporaryDirectory() as name:
        learnt, words, parsed = (Path(name, f"{n}.conllu") for n in ("trees", "words", "parsed"))
        model = Path(name, "tuned.keras")
        tk.write_conllu(trees, learnt)
        tk.write_conllu(map(bare, gold), words)
        _run(checkout, "train", learnt, "--init", transferred(checkout, code), "--output", model)
        _run(checkout, "parse", model, words, "--output", parsed)
        return list(tk.read_conllu(parsed))


def _run(checkout: Path, *arguments: object) -> None:
    own = {"PYTHONPATH": str(checkout), "TLSTM_CACHE": str(WORK / _FOLDER / "cache")}
    command = [sys.executable, "-m", "tlstm_keras", *map(str, arguments)]
    subprocess.run(command, cwd=checkout, env=os.environ | own, check=True)
