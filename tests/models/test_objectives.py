import keras
import numpy as np
import pytest
import tensorflow as tf

import tlstm_keras as tk
from tlstm_keras.models import UAS, CrossEntropy, LazyAdam, NoisyRMSprop, SquaredError

NAN = np.nan
TARGETS = np.array([[[1, NAN, 0], [0, 0.5, NAN]]], "float32")
SCORES = np.array([[[1, 9, 0], [2, 0, 9]]], "float32")


def padded(array, value):
    return np.pad(array, [(0, 0), (0, 2), (0, 2)], constant_values=value)


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (CrossEntropy, (np.log1p(np.exp(-1)) + 0.5 * np.log1p(np.exp(2))) / 2),
        (lambda: CrossEntropy(True), np.log1p(np.exp(-1)) + 0.5 * np.log1p(np.exp(2))),
        (SquaredError, (0 + (4 + 0.25) / 2) / 2),
        (UAS, 0.5),
    ],
)
def test_values_with_and_without_padding(make, expected):
    restored = keras.saving.deserialize_keras_object(keras.saving.serialize_keras_object(make()))
    assert float(restored(TARGETS, SCORES)) == pytest.approx(expected, 1e-5)
    assert float(make()(padded(TARGETS, NAN), padded(SCORES, 50))) == pytest.approx(expected, 1e-5)


def test_batches_mark_padding_and_self_arcs():
    trees = [
        tk.Sentence(["a’"], ["X"], [0], ["root"]),
        tk.Sentence("bc", None, [2, 0], ["obl:x", "root"]),
    ]
    ((inputs, targets),) = tk.data.batches(trees, reveal_tags=1).as_numpy_iterator()
    assert inputs["words"].tolist() == [[b"b", b"c"], [b"a'", b""]]
    assert inputs["tags"].tolist() == [[b"", b""], [b"X", b""]]
    expected = [[[0, NAN, 1], [1, 0, NAN]], [[1, NAN, NAN], [NAN, NAN, NAN]]]
    np.testing.assert_array_equal(targets["heads"], expected)
    assert tk.corpus.LABELS[targets["labels"][0, 0].argmax()] == "obl"


def test_self_trust_shifts_split_votes_to_what_the_model_believes():
    logits = np.log([[[0.8, 0.2]]]).astype("float32")
    trusting, plain = CrossEntropy(self_trust=0.5), CrossEntropy()
    for votes, shifted in ([0.3, 0.3], [0.4, 0.2]), ([0.0, 1.0], [0.0, 1.0]):
        ours, expected = trusting(np.array([[votes]]), logits), plain(np.array([[shifted]]), logits)
        np.testing.assert_allclose(ours, expected, 1e-5)


def test_lazy_optimisers_match_the_stock_ones_on_used_rows_and_leave_the_others():
    def run(optimizer, gradient):
        variable = keras.Variable(np.ones((3, 2), "float32"))
        for step in (1.0, -0.3, 2.0):
            optimizer.apply([gradient(step)], [variable])
        return variable.numpy()

    def dense(step):
        return step * tf.constant([[2.0, 2], [0, 0], [1, 1]])

    def sparse(step):
        return tf.IndexedSlices(step * tf.ones((3, 2)), tf.constant([0, 2, 0]), tf.constant([3, 2]))

    stock = run(keras.optimizers.Adam(0.1, beta_2=0.95), dense)
    assert stock[0, 0] < 0.9
    np.testing.assert_allclose(run(LazyAdam(0.1), dense), stock, atol=1e-5)
    np.testing.assert_allclose(run(LazyAdam(0.1), sparse), stock, atol=1e-5)
    stock = run(keras.optimizers.RMSprop(0.1), dense)
    np.testing.assert_allclose(run(NoisyRMSprop(0.1), sparse), stock, atol=1e-5)


def test_gradient_noise_has_the_papers_variance_after_clipping():
    def mean_square(gradient, step, noise):
        optimizer = NoisyRMSprop(noise=noise, rho=0.0)
        optimizer.build([variable := keras.Variable(np.zeros(20_000, "float32"))])
        optimizer.iterations.assign(step)
        optimizer.apply([tf.fill([20_000], gradient)], [variable])
        return optimizer.variables[-1].numpy().mean()

    assert mean_square(0.0, 99, 2.0) == pytest.approx(2 / 100**0.55, 0.05)
    assert mean_square(7.0, 0, 0.0) * 20_000 == pytest.approx(15**2, 1e-3)
