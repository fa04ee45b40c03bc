"""The Tensor-LSTM against stock Keras, on the pair tensors of real Danish sentences.

Ours has the threads that our workflows set. Stock Keras has the better of those and its defaults.
"""

from collections.abc import Callable, Iterator

import numpy as np

import tlstm_keras as tk
from tlstm_keras.description import Architecture
from tlstm_keras.parsing.batch_plan import plan_batches
from tlstm_keras.workflows.threads import limit_op_threads

from ..common import best_seconds, treebank_file
from .harness import Row, run_function

# Depth, width, features a word, sentences, cells a batch and the target ratio. The paper has 500
# dimensions and 17 tags; the narrow layer gets what the default parser gives it.
_SIZES = ((4, 100, 517, 100, 10_000, 2), (1, 16, 16, 1500, 30_000, 2.5))
_PEAK_SIDE = 3072


def rows() -> Iterator[Row]:
    peak = run_function(_peak_flops).result
    for *size, target in _SIZES:
        for training in (False, True):
            ours = run_function(_measure, True, training, *size, True)
            stocks = (run_function(_measure, False, training, *size, x) for x in (True, False))
            stock = max(stocks, key=lambda run: run.result[0])
            rate, flops = ours.result
            yield Row(
                f"Tensor-LSTM {size[0]} × {size[1]}, {'training' if training else 'prediction'}",
                ours=rate,
                peer="stock `Bidirectional(LSTM)`",
                peer_figure=stock.result[0],
                unit="words/s",
                target=target,
                ours_mb=ours.peak_mb,
                peer_mb=stock.peak_mb,
                note=f"{flops / peak:.0%} of the matrix-product peak of {peak / 1e9:.0f} GFLOP/s",
            )


def _peak_flops() -> float:
    import tensorflow as tf

    matrix = tf.random.normal([_PEAK_SIDE] * 2)
    return 2 * _PEAK_SIDE**3 / best_seconds(lambda: matrix @ matrix, 5)


def _measure(
    fused: bool,
    training: bool,
    depth: int,
    width: int,
    features: int,
    sentences: int,
    cells: int,
    our_threads: bool,
) -> tuple[float, float]:
    """Words a second, and useful floating-point operations a second, which omit the padding."""
    if our_threads:
        limit_op_threads(Architecture("paper" if depth > 1 else "words"))
    import tensorflow as tf

    treebank = tk.corpus.read_treebank(treebank_file("da", "train", "ud-1.2"))
    # Batches as they are in the whole treebank, of which an even share is timed.
    lengths = np.array(list(map(len, treebank)))
    plan = plan_batches(lengths, 3000, cells)
    every = max(1, len(treebank) // sentences)
    batches = [lengths[indices] for indices in plan[every // 2 :: every]]
    inputs = [(tf.random.normal([len(b), b.max(), features]), tf.sequence_mask(b)) for b in batches]
    score, layers = (_ours if fused else _stock)(depth, width, training)
    score(*inputs[-1])
    weights = [weight for layer in layers for weight in layer.trainable_weights]

    @tf.function(
        input_signature=[tf.TensorSpec([None, None, features]), tf.TensorSpec([None, None], "bool")]
    )
    def step(words: tf.Tensor, mask: tf.Tensor) -> object:
        if not training:
            return score(words, mask)
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(score(words, mask) ** 2)
        return tape.gradient(loss, weights)

    seconds = best_seconds(lambda: [step(*batch) for batch in inputs], 2)
    timed = np.concatenate(batches)
    per_cell = 4 * 8 * width * (width + (depth - 1) * 5 * width)
    per_word = 4 * 8 * width * (2 * features + 1)
    flops = (per_cell * timed * (timed + 1) + per_word * timed).sum() * (3 if training else 1)
    return timed.sum() / seconds, flops / seconds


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
