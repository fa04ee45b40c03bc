"""The Tensor-LSTM against stock Keras, on the pair tensors of real Danish sentences.

Both run on one thread, and are timed in CPU seconds.
Prediction is timed twice: with the compiled loops, and as the graph of ops that an export holds.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

import tlstm_keras as tk
from tlstm_keras.parsing.batch_plan import plan_batches

from ..common import treebank_file
from .harness import ONE_THREAD, Row, best_cpu_seconds, run_function

Engine = Literal["compiled", "exportable", "stock"]


class Size(NamedTuple):
    """A stack of Tensor-LSTMs, and the work on which it is timed.

    Attributes:
        features: the width of a word's vector.
        sentences: about how many are timed.
        cells: the budget of one batch.
        target: the least ratio to stock Keras that is good enough.
    """

    depth: int
    width: int
    features: int
    sentences: int
    cells: int
    target: float


_SIZES = (
    # The paper has 500 dimensions and 17 tags.
    Size(depth=4, width=100, features=517, sentences=100, cells=10_000, target=2),
    # The narrow layer gets as many features as the default parser gives it.
    Size(depth=1, width=16, features=16, sentences=1500, cells=30_000, target=3),
)
_BATCH_WORDS = 3000


def rows() -> Iterator[Row]:
    for size in _SIZES:
        for work, training in (("prediction", False), ("training", True)):
            stock = run_function(_measure, "stock", training, size, env=ONE_THREAD)
            for engine in ["compiled"] if training else ["compiled", "exportable"]:
                ours = run_function(_measure, engine, training, size, env=ONE_THREAD)
                name = f"Size {size.depth} × {size.width}, {work}"
                yield Row(
                    name if engine == "compiled" else f"{name} in an export",
                    ours=ours.result,
                    peer="Stock Keras",
                    peer_figure=stock.result,
                    unit="words/s",
                    target=size.target if engine == "compiled" else None,
                    ours_mb=ours.peak_mb,
                    peer_mb=stock.peak_mb,
                )


def _measure(engine: Engine, training: bool, fields: list) -> float:
    """Gives the words in a CPU second."""
    work, lengths = _workload(engine, training, Size(*fields))
    return lengths.sum() / best_cpu_seconds(work)


def _workload(engine: Engine, training: bool, size: Size) -> tuple[Callable, np.ndarray]:
    """Gives a function that runs all batches once, and the lengths of their sentences."""
    import tensorflow as tf

    treebank = tk.corpus.read_treebank(treebank_file("da", "train", "ud-1.2"))
    # The batches are those of the whole treebank, of which an even share is timed.
    lengths = np.array(list(map(len, treebank)))
    plan = plan_batches(lengths, _BATCH_WORDS, size.cells)
    every = max(1, len(treebank) // size.sentences)
    batches = [lengths[indices] for indices in plan[every // 2 :: every]]
    inputs = [
        (tf.random.normal([len(batch), batch.max(), size.features]), tf.sequence_mask(batch))
        for batch in batches
    ]
    score, layers = (_stock if engine == "stock" else _ours)(size.depth, size.width, training)
    score(tf.zeros([1, 2, size.features]), tf.ones([1, 2], tf.bool))
    weights = [weight for layer in layers for weight in layer.trainable_weights]

    @tf.function
    def step(words: tf.Tensor, mask: tf.Tensor) -> object:
        if not training:
            return score(words, mask)
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(score(words, mask) ** 2)
        return tape.gradient(loss, weights)

    with tk.layers.in_process() if engine == "compiled" else contextlib.nullcontext():
        graph = step.get_concrete_function(
            tf.TensorSpec([None, None, size.features]), tf.TensorSpec([None, None], tf.bool)
        )
    return lambda: [graph(*batch) for batch in inputs], np.concatenate(batches)


def _ours(depth: int, width: int, training: bool) -> tuple[Callable, list]:
    import keras

    pairs, dense = tk.layers.PairTensor(factored=True), keras.layers.Dense(1)
    lstms = [tk.layers.TensorLSTM(width) for _ in range(depth)]
    dense.build((None, 4 * width))

    def score(words, mask):
        cells = pairs(words)
        for lstm in lstms:
            readout = dense.kernel.value if lstm is lstms[-1] else None
            present = pairs.compute_mask(words, mask)
            cells = lstm(cells, mask=present, training=training, readout=readout)
        return cells + dense.bias

    return score, [*lstms, dense]


def _stock(depth: int, width: int, training: bool) -> tuple[Callable, list]:
    import keras
    import tensorflow as tf

    from tlstm_keras.layers.time_distributed import time_distributed

    pairs, dense = tk.layers.PairTensor(), keras.layers.Dense(1)
    lstms = [
        keras.layers.Bidirectional(keras.layers.LSTM(width, return_sequences=True))
        for _ in range(2 * depth)
    ]

    def score(words, mask):
        cells, mask = pairs(words), pairs.compute_mask(words, mask)
        for rows, columns in zip(lstms[::2], lstms[1::2]):
            swapped = tf.transpose(cells, [0, 2, 1, 3]), tf.transpose(mask, [0, 2, 1])
            down = tf.transpose(time_distributed(columns, *swapped), [0, 2, 1, 3])
            cells = tf.concat([time_distributed(rows, cells, mask), down], -1)
        return dense(cells)

    return score, [*lstms, dense]
