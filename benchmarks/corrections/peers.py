"""What release 0.1.0 and UDPipe 1 make of a user's trees.

Their results are kept whatever happens to today's code. The release is run by its own commands,
from a checkout of commit 9bbdead.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import tlstm_keras as tk
from tlstm_keras.support.storage import cached, digest

from ..common import WORK, bible_file
from ..keys import versions
from ..peers import udpipe_peer
from ..targets import sources_for
from ..validity import bare

Trees = Sequence[tk.Sentence]
_RELEASE = "first-release"


def first_release_parses(checkout: Path, code: str, trees: Trees, gold: Trees) -> Trees:
    """Parses the gold words with the release's transferred parser, once it has learnt any trees."""

    def parse(output: Path) -> None:
        model = _transferred(checkout, code)
        with tempfile.TemporaryDirectory() as name:
            learnt, words = _written(Path(name), trees, gold)
            if trees:
                start, model = model, Path(name, "tuned.keras")
                _run(checkout, "train", learnt, "--init", start, "--output", model)
            _run(checkout, "parse", model, words, "--output", output)

    entry = f"{WORK.name}/{_RELEASE}/{code}-{_key(trees, gold)}.conllu"
    return list(tk.read_conllu(cached(entry, parse)))


def udpipe_parses(trees: Trees, gold: Trees) -> Trees:
    """Tags and parses the gold words with UDPipe 1, once it has learnt the trees."""

    def parse(output: Path) -> None:
        with tempfile.TemporaryDirectory() as name:
            learnt, words = _written(Path(name), trees, gold)
            udpipe_peer.train(learnt, None, Path(name, "udpipe"))
            (model,) = Path(name, "udpipe").glob("*.udpipe")
            output.write_text(udpipe_peer.load(model)(words.read_text("utf-8")), "utf-8")

    key = digest(_key(trees, gold), versions("ufal.udpipe"))
    return list(tk.read_conllu(cached(f"{WORK.name}/peers/udpipe-{key}.conllu", parse)))


def _transferred(checkout: Path, code: str) -> Path:
    def transfer(output: Path) -> None:
        sources = [("--source", bible_file(s.parser), s.parser) for s in sources_for(code)]
        options = [option for source in sources for option in source]
        folder = ["--data-dir", WORK / _RELEASE / "tfds"]
        _run(checkout, "transfer", bible_file(code), *options, *folder, "--output", output)

    return cached(f"{WORK.name}/{_RELEASE}/{code}.keras", transfer)


def _run(checkout: Path, *arguments: object) -> None:
    own = {"PYTHONPATH": str(checkout.resolve()), "TLSTM_CACHE": str(WORK / _RELEASE / "cache")}
    command = [sys.executable, "-m", "tlstm_keras", *map(str, arguments)]
    subprocess.run(command, cwd=checkout, env=os.environ | own, check=True)


def _written(folder: Path, trees: Trees, gold: Trees) -> tuple[Path, Path]:
    tk.write_conllu(trees, folder / "trees.conllu")
    tk.write_conllu(map(bare, gold), folder / "words.conllu")
    return folder / "trees.conllu", folder / "words.conllu"


def _key(*treebanks: Trees) -> str:
    return digest([[(t.words, t.tags, t.heads, t.labels) for t in trees] for trees in treebanks])
