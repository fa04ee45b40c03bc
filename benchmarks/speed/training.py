"""Training on Wolof until the better peer's best dev LAS is passed, each with its own tags."""

import contextlib
import math
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import tlstm_keras as tk
from tlstm_keras.evaluation import Evaluation

from .. import peers
from ..common import treebank_file
from ..peers.training import NEAR_BEST_LAS
from . import options
from .harness import Row, run_function


class _Passed(Exception):
    """Ends training."""


def rows() -> Iterator[Row]:
    trained = [peers.trained(name, options.fresh) for name in ("spacy", "udpipe")]
    bar = 0 if options.tiny else max(peer.las for peer in trained)
    with tempfile.TemporaryDirectory() as folder:
        # An empty cache, so that there is no stopped run to resume.
        run = run_function(_train_past, bar, folder, time.time(), env={"TLSTM_CACHE": folder})
    seconds, las = run.result[-1]
    outcome = f"ours from process start: {las:.1f} after {len(run.result)} epochs"
    if las <= bar:
        seconds, outcome = math.inf, f"ours never passed it: {max(s for _, s in run.result):.1f}"
    for peer in trained:
        note = f"{outcome}; {peer.note}, until its best, {peer.las:.1f}"
        if peer.total_seconds > peer.cpu_seconds:
            note += f", in {peer.total_seconds:.0f} s of training"
        if peer.near_best_seconds < peer.cpu_seconds:
            note += f" (within {NEAR_BEST_LAS} of it after {peer.near_best_seconds:.0f} s)"
        yield Row(
            f"Train on Wolof past {bar:.1f} dev LAS",
            ours=seconds,
            peer=peer.title,
            peer_figure=peer.cpu_seconds,
            unit="s",
            target=2,
            ours_mb=run.peak_mb,
            peer_mb=peer.peak_mb,
            note=note,
        )


def _train_past(bar: float, folder: str, start: float) -> list[tuple[float, float]]:
    """Seconds since `start` and dev LAS, after each epoch."""
    epochs = []

    def on_epoch(epoch: int, scores: Evaluation) -> None:
        epochs.append((time.time() - start, scores.las))
        if scores.las > bar:
            raise _Passed

    train, dev = treebank_file("wo", "train"), treebank_file("wo", "dev")
    with contextlib.suppress(_Passed):
        tk.train([train], Path(folder, "wo.keras"), dev=dev, on_epoch=on_epoch)
    return epochs
