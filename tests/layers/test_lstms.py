import doctest

import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from tlstm_keras import layers
from tlstm_keras.layers import MatrixLSTM, PairTensor, TensorLSTM, TimeDistributed
from tlstm_keras.layers.compiled import op


@pytest.fixture(scope="module", params=["compiled", "graph"])
def both_engines(request):
    """Runs a test with the compiled loops, and with the ops that exports and GPUs use."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(op, "is_traced_to_run_elsewhere", lambda: request.param == "graph")
        yield


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape).astype("float32")


def randomised(layer, shape):
    layer.build(shape)
    layer.set_weights([normal(*w.shape, seed=k) / 2 for k, w in enumerate(layer.weights)])
    return layer


def paper_lstm(matrix, kernel, bias):
    h = c = np.zeros(len(bias) // 4)
    rows = []
    for x in matrix:
        i, g, f, o = np.split(np.r_[x, h] @ kernel + bias, 4)
        c = c / (1 + np.exp(-f)) + np.tanh(g) / (1 + np.exp(-i))
        h = np.tanh(c) / (1 + np.exp(-o))
        rows.append(h)
    return np.reshape(rows, (len(matrix), len(h)))


def paper_matrix_lstm(matrix, mask, weights):
    forward = paper_lstm(matrix[mask], *weights[:2])
    backward = paper_lstm(matrix[mask][::-1], *weights[2:4])[::-1]
    result = np.zeros((len(matrix), 2 * forward.shape[1]))
    result[mask] = np.c_[forward, backward]
    return result


def paper_tensor_lstm(tensor, mask, weights):
    rows = np.stack([paper_matrix_lstm(m, k, weights) for m, k in zip(tensor, mask)])
    if len(weights) == 4:
        return rows
    columns = paper_tensor_lstm(tensor.swapaxes(0, 1), mask.T, weights[4:]).swapaxes(0, 1)
    return np.concatenate([rows, columns], -1)


@pytest.mark.usefixtures("both_engines")
@settings(max_examples=8)
@given(
    st.integers(1, 5), st.integers(1, 5), st.sampled_from([2, 4]), st.booleans(), st.integers(0, 99)
)
def test_tensor_lstm_follows_the_papers_equations_under_masks(a, b, directions, fused, seed):
    x, mask = normal(2, a, b, 3, seed=seed), normal(2, a, b, seed=seed + 1) > -0.7
    if fused:
        mask = (np.arange(a)[:, None] >= [[[0]], [[seed % 2]]]) & (np.arange(b) <= seed % 5)
    layer = randomised(TensorLSTM(4, directions, fused), x.shape)
    expected = [paper_tensor_lstm(*one, layer.get_weights()) for one in zip(x, mask)]
    np.testing.assert_allclose(layer(x, mask=mask), expected, atol=1e-5)


@pytest.mark.parametrize(("directions", "fused"), [(2, True), (4, True), (4, False)])
@pytest.mark.usefixtures("both_engines")
def test_a_readout_multiplies_the_states(directions, fused):
    x, readout = normal(2, 3, 4, 5), tf.constant(normal(directions * 3, 2))
    layer = randomised(TensorLSTM(3, directions, fused), x.shape)
    np.testing.assert_allclose(layer(x, readout=readout), layer(x) @ readout, atol=1e-5)


@pytest.mark.usefixtures("both_engines")
def test_the_fused_layer_refuses_a_gap_that_it_would_get_wrong():
    with pytest.raises(tf.errors.InvalidArgumentError, match="gap inside"):
        TensorLSTM(2)(normal(1, 1, 3, 2), mask=np.array([[[True, False, True]]]))


@pytest.mark.usefixtures("both_engines")
def test_both_ways_of_the_matrix_lstm_have_the_same_gradients():
    x, mask = tf.constant(normal(3, 6, 2)), normal(3, 6) > -0.5
    layer = randomised(MatrixLSTM(4), x.shape)

    def gradients(training):
        with tf.GradientTape() as tape:
            tape.watch(x)
            loss = tf.reduce_sum(layer(x, mask=mask, training=training) * normal(3, 6, 8))
        return tape.gradient(loss, [x, *layer.weights])

    for ours, stock in zip(gradients(True), gradients(False), strict=True):
        np.testing.assert_allclose(ours, stock, atol=1e-5)


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.usefixtures("both_engines")
def test_matrix_lstm_follows_the_papers_equations(training):
    x, mask = normal(4, 6, 2), np.arange(6) < np.array([[6], [2], [0], [5]])
    mask[3, [0, 2]] = False
    layer = randomised(MatrixLSTM(3), x.shape)
    expected = [paper_matrix_lstm(*one, layer.get_weights()) for one in zip(x, mask)]
    np.testing.assert_allclose(layer(x, mask=mask, training=training), expected, atol=1e-5)


def test_tensor_lstm_equals_stock_keras_on_static_shapes():
    x = normal(2, 3, 4, 5)
    ours = randomised(TensorLSTM(2), x.shape)

    def stock_layout(kernel, bias):
        gates = [0, 1, 4, 5, 2, 3, 6, 7]
        return kernel[:5, gates], kernel[5:, gates], bias[gates]

    def stock(tensor, weights):
        lstm = keras.layers.Bidirectional(keras.layers.LSTM(2, return_sequences=True))
        layer = keras.layers.TimeDistributed(lstm)
        layer.build(tensor.shape)
        forward, backward = weights[:2], weights[2:]
        layer.set_weights([*stock_layout(*forward), *stock_layout(*backward)])
        return layer(tensor).numpy()

    rows = stock(x, ours.get_weights()[:4])
    columns = stock(x.swapaxes(1, 2), ours.get_weights()[4:]).swapaxes(1, 2)
    np.testing.assert_allclose(ours(x), np.concatenate([rows, columns], -1), atol=1e-5)
    composed = randomised(TimeDistributed(MatrixLSTM(2)), x.shape)
    np.testing.assert_allclose(composed(x), rows, atol=1e-5)


def test_pair_tensor_holds_word_then_head_then_is_root():
    pairs = PairTensor()(np.array([[[1.0], [2.0]]])).numpy()
    assert pairs.tolist() == [
        [[[1, 0, 1], [1, 1, 0], [1, 2, 0]], [[2, 0, 1], [2, 1, 0], [2, 2, 0]]]
    ]


@pytest.mark.parametrize("with_cells", [False, True])
@pytest.mark.parametrize("training", [False, True])
def test_fused_outputs_and_gradients_equal_the_definitions(with_cells, training, monkeypatch):
    words, cells = tf.constant(normal(3, 4, 2)), tf.constant(normal(3, 4, 5, 3))
    mask = PairTensor().compute_mask(None, np.arange(4) < np.array([[4], [2], [1]]))

    def run(fused, compiled=False):
        monkeypatch.setattr(op, "is_traced_to_run_elsewhere", lambda: not compiled)
        layer = randomised(TensorLSTM(3, fused=fused), (None, None, None, 5 + 3 * with_cells))
        pairs = PairTensor(factored=True)

        @tf.function(
            input_signature=[tf.TensorSpec([None, None, 2]), tf.TensorSpec([None] * 3 + [3])]
        )
        def step(words, cells):
            with tf.GradientTape() as tape:
                tape.watch([words, cells])
                outputs = layer(pairs(words) + [cells] * with_cells, mask=mask, training=training)
                loss = tf.reduce_sum(outputs * normal(3, 4, 5, 12))
            sources = [words, *[cells] * with_cells, *layer.weights]
            return [outputs, *map(tf.convert_to_tensor, tape.gradient(loss, sources))]

        with layers.in_process():
            return step(words, cells)

    for swept, compiled, plain in zip(run(True), run(True, True), run(False), strict=True):
        assert np.abs(plain).max() > 0.01
        np.testing.assert_allclose(swept, plain, atol=2e-5)
        np.testing.assert_allclose(compiled, plain, atol=2e-5)


@pytest.mark.parametrize("factored", [False, True])
def test_a_functional_model_ignores_padding_and_survives_saving(factored, tmp_path):
    words = keras.Input((None,), dtype="string")
    x = MatrixLSTM(3)(randomised(layers.SubwordEmbedding(4, 64), (None, None))(words))
    x = TimeDistributed(MatrixLSTM(2))(TensorLSTM(2)(TensorLSTM(3)(PairTensor(factored)(x))))
    keras.Model(words, x).save(tmp_path / "own.keras")
    model = keras.saving.load_model(tmp_path / "own.keras")
    alone = keras.Model(words, x)(tf.constant([["ta", "mee"]]))
    padded = model(tf.constant([["ta", "mee", "", ""], ["a", "b", "c", "d"]]))
    assert np.abs(alone).max() > 1e-4
    np.testing.assert_allclose(padded[:1, :2, :3], alone, atol=1e-6)


def test_word_vectors_ignore_case_and_are_zero_for_unknown_words():
    lookup = layers.WordVectorLookup(3, 1)
    lookup.set_vectors(["ære", "b", "Ære"], np.array([[1.0], [2.0], [3.0]]))
    assert lookup(tf.constant(["B", "ÆRE", "c"])).numpy().tolist() == [[2], [1], [0]]


def test_a_sentence_in_place_of_a_tensor_is_explained():
    with pytest.raises(ValueError, match="PairTensor"):
        TensorLSTM(2)(normal(1, 3, 4))


@pytest.mark.parametrize("name", ["matrix_lstm", "pair_tensor", "tensor_lstm", "word_embedding"])
def test_docstring_examples(name):
    result = doctest.testmod(getattr(layers, name))
    assert result.attempted and not result.failed
