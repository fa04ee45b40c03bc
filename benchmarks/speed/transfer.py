"""`tlstm transfer` to Haitian Creole from ten shipped parsers, with nothing cached.

The peer is eflomal in both directions on each pair, and then UDPipe 1 trained on the decoded
projected trees. It is given the sources' parses and the voting for nothing.
"""

import itertools
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import tlstm_keras as tk
from tlstm_keras.support.storage import atomic_path, is_intact, seal

from ..common import DATA, WORK
from ..keys import code_key, versions
from ..peers.training import peer_key
from . import options
from .harness import Row, run_function, run_tlstm

TARGET = "ht"
SOURCES = ("en", "fr", "es", "pt", "de", "nl", "no", "sv", "id", "ro")
_TARGET_RATIO = 4
_TINY_VERSES = 60


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        target, sources = _bibles(folder)
        env = {"TLSTM_CACHE": str(folder / "cache"), "TFDS_DATA_DIR": str(folder / "tfds")}
        flags = [word for source in sources for word in ("--source", *source)]
        ours = run_tlstm("transfer", target, *flags, "--output", folder / "model.keras", env=env)

        # The peer needs far longer than this, so it is stopped once the target is met.
        limit = _TARGET_RATIO * ours.seconds
        # The peer learns from trees that our code projects.
        code = code_key(), Path(__file__).parent, versions("eflomal")
        key = peer_key("udpipe", code, target, sources)
        record = WORK / "peers" / f"transfer-{key}.json"
        peer = json.loads(record.read_text()) if is_intact(record) and not options.fresh else None
        reused = peer is not None and (peer["seconds"] >= limit or not peer["stopped"])
        if not reused:
            bitexts = run_function(_write_peer_inputs, target, sources, folder, env=env).result
            peer = _run_peer(bitexts, folder, limit)
            with atomic_path(record) as scratch:
                scratch.write_text(json.dumps(peer))
            seal(record)
    yield Row(
        f"`tlstm transfer` from {len(sources)} ready parsers",
        ours=ours.seconds,
        peer="eflomal and UDPipe 1",
        peer_figure=peer["seconds"],
        unit="s",
        target=_TARGET_RATIO,
        ours_mb=ours.peak_mb,
        peer_mb=peer["peak_mb"],
        note=f"timed in {'an earlier' if reused else 'this'} run, {peer['training']:.0f} s of it "
        "in UDPipe; parsing the sources and voting count for ours only",
        at_least=peer["stopped"],
    )


def _bibles(folder: Path) -> tuple[Path, list[tuple[Path, str]]]:
    def bible(code: str) -> Path:
        whole = DATA / "bibles" / f"{code}.tsv"
        if not options.tiny:
            return whole
        with whole.open("rb") as verses:
            (folder / whole.name).write_bytes(b"".join(itertools.islice(verses, _TINY_VERSES)))
        return folder / whole.name

    return bible(TARGET), [(bible(code), code) for code in SOURCES[: 1 if options.tiny else None]]


def _run_peer(bitexts: list[str], folder: Path, limit: float) -> dict[str, float]:
    runs = [run_function(_train_udpipe, folder, limit=limit)]
    if not runs[0].stopped:
        runs.append(run_function(_align, bitexts, limit=limit - runs[0].seconds))
    return {
        "seconds": sum(run.seconds for run in runs),
        "training": runs[0].seconds,
        "peak_mb": max(run.peak_mb for run in runs),
        "stopped": runs[-1].stopped,
    }


# The rest runs in processes of its own.


def _write_peer_inputs(target: str, pairs: list[tuple[str, str]], folder: str) -> list[str]:
    """Writes the decoded trees and the bitexts, and returns the paths of the bitexts."""
    from tlstm_keras.data.records import as_examples
    from tlstm_keras.projection import Settings
    from tlstm_keras.training.training_set import decoded_tree
    from tlstm_keras.workflows.projecting import write_bitexts

    sources = [tk.Source(*pair) for pair in pairs]
    examples = tk.project(target, sources, settings=Settings(decoding="early")).load("all")
    tk.write_conllu(map(decoded_tree, as_examples(examples)), Path(folder, "trees.conllu"))
    return list(map(str, write_bitexts(target, sources, folder)))


def _align(bitexts: list[str]) -> None:
    from .alignment import eflomal_links

    for bitext in bitexts:
        lines = Path(bitext).read_text(encoding="utf-8").splitlines()
        eflomal_links(*zip(*(line.split(" ||| ") for line in lines)))


def _train_udpipe(folder: str) -> None:
    from ..peers import udpipe_peer

    udpipe_peer.train(Path(folder, "trees.conllu"), None, Path(folder, "udpipe"))
