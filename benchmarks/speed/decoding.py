"""Edmonds' decoder on the shipped English parser's scores for the EWT test set.

Each side gets the scores in its own layout, made beforehand. Ours finds a tree with a single root,
which is the harder problem; the peer has no such option.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import tlstm_keras as tk

from ..common import best_seconds, treebank_file
from .harness import Row, run_function

_PEER = "ufal.chu_liu_edmonds"
_MOST_WORDS = 60
_LONG_WORDS = 1000
_BATCH = 64
_REPEATS = 20


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        bulk, long = Path(folder, "bulk.npz"), Path(folder, "long.npz")
        run_function(_score, bulk, long)
        for work, scores, batched, target in (
            (f"sentences of up to {_MOST_WORDS} words in batches of {_BATCH}", bulk, True, 2),
            ("the same, one call a sentence", bulk, False, None),
            (f"one sentence of {_LONG_WORDS:,} words", long, False, 2),
        ):
            ours, its = run_function(_ours, scores, batched), run_function(_peer, scores)
            yield Row(
                f"Edmonds: {work}",
                ours=ours.result,
                peer=_PEER,
                peer_figure=its.result,
                unit="sentences/s",
                target=target,
                ours_mb=ours.peak_mb,
                peer_mb=its.peak_mb,
            )


def _score(bulk: str, long: str) -> None:
    parser = tk.load("en")
    sentences = list(tk.read_conllu(treebank_file("en", "test")))
    words = [word for sentence in sentences for word in sentence.words][:_LONG_WORDS]
    short = [sentence for sentence in sentences if len(sentence) <= _MOST_WORDS]
    for path, chosen in ((bulk, short), (long, [tk.Sentence(words)])):
        np.savez(path, *(analysis.scores for analysis in parser.analyse(chosen)))


def _load(path: str) -> list[np.ndarray]:
    with np.load(path) as archive:
        return sorted(archive.values(), key=len)


def _ours(path: str, batched: bool) -> float:
    matrices = _load(path)
    batches = [_pad(matrices[start : start + _BATCH]) for start in range(0, len(matrices), _BATCH)]
    if batched:
        seconds = best_seconds(lambda: [tk.trees.decode_batch(*x) for x in batches], _REPEATS)
    else:
        seconds = best_seconds(lambda: list(map(tk.trees.edmonds, matrices)), _REPEATS)
    return len(matrices) / seconds


def _pad(matrices: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    lengths = np.array([len(scores) for scores in matrices])
    batch = np.zeros((len(matrices), lengths.max(), lengths.max() + 1), np.float32)
    for padded, scores in zip(batch, matrices):
        padded[: len(scores), : len(scores) + 1] = scores
    return batch, lengths


def _peer(path: str) -> float:
    from ufal.chu_liu_edmonds import chu_liu_edmonds

    squares = [np.pad(scores.astype(np.float64), ((1, 0), (0, 0))) for scores in _load(path)]
    return len(squares) / best_seconds(lambda: list(map(chu_liu_edmonds, squares)), _REPEATS)
