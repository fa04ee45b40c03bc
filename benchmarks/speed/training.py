"""Training on Wolof until each peer's best and near-best dev LAS is passed, on its own tags.

The peers can only train on one thread, so ours does too, and all are timed in CPU seconds.
"""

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
from .harness import ONE_THREAD, Row, run_function


class _Passed(Exception):
    """Ends training."""


def rows() -> Iterator[Row]:
    trained = [peers.trained(name, options.fresh) for name in options.peers]
    bar = 0 if options.tiny else max(peer.las for peer in trained)
    with tempfile.TemporaryDirectory() as folder:
        # An empty cache, so that there is no stopped run to resume.
        run = run_function(_train_past, bar, folder, env=ONE_THREAD | {"TLSTM_CACHE": folder})
    for peer in trained:
        levels = {
            "the best": (peer.las, peer.cpu_seconds),
            f"{NEAR_BEST_LAS} below the best": (peer.las - NEAR_BEST_LAS, peer.near_best_seconds),
        }
        for name, (level, its_seconds) in levels.items():
            passed = (seconds for seconds, las in run.result if las > level or options.tiny)
            yield Row(
                f"Reach {level:.1f} LAS, {name} of {peer.title}",
                ours=next(passed, math.inf),
                peer=peer.title,
                peer_figure=its_seconds,
                unit="CPU s",
                target=2,
                ours_mb=run.peak_mb,
                peer_mb=peer.peak_mb,
                note=f"{peer.title} ended after {peer.total_seconds:,.0f} s",
            )


def _train_past(bar: float, folder: str) -> list[tuple[float, float]]:
    """Gives the CPU seconds since the process started, and the dev LAS, after each epoch."""
    epochs = []

    def on_epoch(epoch: int, scores: Evaluation) -> None:
        epochs.append((time.process_time(), scores.las))
        if scores.las > bar:
            raise _Passed

    train, dev = treebank_file("wo", "train"), treebank_file("wo", "dev")
    with contextlib.suppress(_Passed):
        tk.train([train], Path(folder, "wo.keras"), dev=dev, on_epoch=on_epoch)
    return epochs
