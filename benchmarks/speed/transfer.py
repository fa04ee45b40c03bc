"""`tlstm transfer` to Haitian Creole from ten shipped parsers, with nothing cached.

The peer is eflomal in both directions on each pair, and then UDPipe 1 trained on the decoded
projected trees. It is given the sources' parses and the voting for nothing, and runs to its end,
which takes long.
"""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import tlstm_keras as tk

from ..common import DATA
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

        bitexts = run_function(_write_peer_inputs, target, sources, folder, env=env).result
        training, aligning = run_function(_train_udpipe, folder), run_function(_align, bitexts)
    yield Row(
        f"`tlstm transfer` from {len(sources)} ready parsers",
        ours=ours.seconds,
        peer="eflomal and UDPipe 1",
        peer_figure=training.seconds + aligning.seconds,
        target=_TARGET_RATIO,
        ours_mb=ours.peak_mb,
        peer_mb=max(training.peak_mb, aligning.peak_mb),
        note=f"UDPipe takes {training.seconds:,.0f} s of the peer's time",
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
