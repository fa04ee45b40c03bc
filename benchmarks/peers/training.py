"""Training each peer once, and keeping its best model with a record of what that took."""

import importlib
import itertools
import json
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import tlstm_keras as tk
from tlstm_keras.corpus.conllu_format import parse_conllu
from tlstm_keras.evaluation import Evaluation
from tlstm_keras.support.storage import cached, discard

from ..common import WORK, treebank_file
from ..keys import key_of, versions
from ..speed import options
from ..speed.harness import run_function

Parse = Callable[[str], str]
"""CoNLL-U text in, CoNLL-U text out."""

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
NEAR_BEST_LAS = 0.5
_BRIEF_SENTENCES = 100

# Title, module, and keywords for its `train`.
_PEERS = {
    "spacy": ("spaCy", "spacy_peer", {}),
    "udpipe": ("UDPipe 1", "udpipe_peer", {}),
    "udpipe-parser": ("UDPipe 1's parser", "udpipe_peer", {"tagger": False}),
}
_LIBRARIES = {"spacy_peer": "spacy", "udpipe_peer": "ufal.udpipe"}
_trained_in_this_run: set[str] = set()


@dataclass(frozen=True)
class Peer:
    """A trained peer.

    Attributes:
        las: its best on dev, by our scorer, with its own tags if it has a tagger.
        cpu_seconds, wall_seconds: until it had that model. It trains on one thread, so the CPU
            time is what it would take on a quiet machine.
        near_best_seconds: CPU time until a checkpoint was within `NEAR_BEST_LAS` of the best.
        total_seconds: CPU time until its last checkpoint.
    """

    name: str
    model: Path
    las: float
    cpu_seconds: float
    wall_seconds: float
    near_best_seconds: float
    total_seconds: float
    peak_mb: float

    @property
    def title(self) -> str:
        return _PEERS[self.name][0]

    @property
    def note(self) -> str:
        when = "this" if self.name in _trained_in_this_run else "an earlier"
        return f"its CPU time on its one thread, in {when} run"

    def load(self) -> Parse:
        return load(self.name, self.model)


def trained(name: str, fresh: bool = False) -> Peer:
    """The peer "spacy", "udpipe" or "udpipe-parser", which is given gold columns.

    It is kept in the cache until its library, the treebank or this package's files change, whatever
    happens to our parser. With `--tiny` it is trained only briefly, and kept apart.

    Args:
        fresh: train it again, unless this run already has.
    """
    entry = f"peers/{name}-{peer_key(name, *_treebanks(), options.tiny)}"
    if fresh and name not in _trained_in_this_run:
        discard(WORK / entry)
    folder = cached(f"{WORK.name}/{entry}", lambda scratch: _build(name, scratch))
    record = json.loads((folder / "record.json").read_text())
    return Peer(name, folder / record.pop("model"), **record)


def peer_key(name: str, *inputs: object) -> str:
    """A key for a peer's version, the code that trains it, and these inputs."""
    here, module = Path(__file__), _PEERS[name][1]
    return key_of(here, here.with_stem(module), versions(_LIBRARIES[module]), inputs)


def load(name: str, model: str | Path) -> Parse:
    return _module(name).load(Path(model), **_PEERS[name][2])


def evaluate_parse(parse: Parse, gold: Path) -> Evaluation:
    """Scores a parse of the gold file's words with our scorer."""
    return tk.evaluate(gold, parse_conllu([parse(gold.read_text(encoding="utf-8"))], "<peer>"))


def _module(name: str) -> ModuleType:
    return importlib.import_module(f"{__package__}.{_PEERS[name][1]}")


def _build(name: str, folder: Path) -> None:
    run = run_function(_train, name, folder, options.tiny, env=ONE_THREAD)
    _keep_best(name, folder, run.peak_mb)
    _trained_in_this_run.add(name)


def _treebanks() -> tuple[Path, Path]:
    return treebank_file("wo", "train"), treebank_file("wo", "dev")


def _train(name: str, folder: str, brief: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        train, dev = _treebanks()
        # spaCy's brief run reads all trees, since they decide the size of its layers.
        if brief and name != "spacy":
            first_trees = itertools.islice(tk.read_conllu(train), _BRIEF_SENTENCES)
            tk.write_conllu(first_trees, train := Path(scratch, "train.conllu"))
        _module(name).train(train, dev, Path(folder), brief=brief, **_PEERS[name][2])


def _keep_best(name: str, folder: Path, peak_mb: float) -> None:
    checkpoints = _module(name).checkpoints(folder)
    dev = treebank_file("wo", "dev")
    scores = [evaluate_parse(load(name, folder / model), dev).las for *_, model in checkpoints]
    las = max(scores)
    cpu_seconds, wall_seconds, best = checkpoints[scores.index(las)]
    curve = _module(name).learning_curve(folder, scores)
    near_best = (cpu for cpu, score in curve if score >= las - NEAR_BEST_LAS)
    record = {
        "model": best,
        "las": las,
        "cpu_seconds": cpu_seconds,
        "wall_seconds": wall_seconds,
        "near_best_seconds": next(near_best),
        "total_seconds": curve[-1][0],
        "peak_mb": peak_mb,
    }
    (folder / "record.json").write_text(json.dumps(record, indent=2))
    for *_, model in checkpoints:
        if model != best:
            shutil.rmtree(folder / model)
