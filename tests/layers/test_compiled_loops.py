import contextlib

import keras
import numba
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tlstm_keras.layers import MatrixLSTM, TensorLSTM, in_process
from tlstm_keras.layers.compiled import tapes, tasks
from tlstm_keras.support import simd

SENTENCES = tf.TensorSpec([None, None, 3])


def plain_states(mask, features, *terms):
    """The equations one step at a time, in TensorFlow, so that its tape gives the gradients."""
    (batch, a, b), states = mask.shape, []
    features = tf.reshape(features, [batch, a, b, features.shape[1]])
    for direction in range(len(terms) // 3):
        kernel, by_row, by_column = terms[3 * direction : 3 * direction + 3]
        gates, axis = kernel.shape[1], 2 if direction < 2 else 1
        shared = tf.reshape(by_row, [batch, a, 1, gates]) + tf.reshape(
            by_column, [batch, 1, b, gates]
        )
        steps = list(zip(*(tf.unstack(x, axis=axis) for x in (features, shared, mask[..., None]))))
        order, outputs = -1 if direction % 2 else 1, []
        h = c = tf.zeros([batch, mask.shape[3 - axis], gates // 4])
        for x, term, present in steps[::order]:
            i, g, f, o = tf.split(tf.concat([x, h], -1) @ kernel + term, 4, -1)
            c = tf.where(present, tf.sigmoid(f) * c + tf.sigmoid(i) * tf.tanh(g), c)
            h = tf.where(present, tf.sigmoid(o) * tf.tanh(c), h)
            outputs.append(tf.where(present, h, 0))
        states.append(tf.stack(outputs[::order], axis))
    return tf.reshape(tf.concat(states, -1), [mask.size, -1])


@settings(max_examples=10)
@example(shape=(70, 3, 4), width=9, units=12, directions=4, threads=8)  # Lanes in several tasks.
@example(shape=(3, 2, 3), width=2, units=3, directions=4, threads=2)  # Gates within one group.
@example(shape=(2, 1, 3), width=0, units=8, directions=2, threads=1)
@given(
    shape=st.tuples(st.integers(1, 60), st.integers(1, 4), st.integers(1, 4)),
    width=st.integers(0, 20),
    units=st.integers(1, 20),
    directions=st.sampled_from([2, 4]),
    threads=st.integers(1, 9),
)
def test_states_and_gradients_follow_the_equations(shape, width, units, directions, threads):
    random = np.random.default_rng(0)
    mask, (batch, a, b) = random.random(shape) < 0.8, shape
    shapes = [(rows, 4 * units) for rows in (width + units, batch * a, batch * b)] * directions
    shapes = [(mask.size, directions * units), (mask.size, width), *shapes]
    upstream, *inputs = (random.standard_normal(own, np.float32) / 2 for own in shapes)
    tensors = list(map(tf.constant, inputs))
    with tf.GradientTape() as tape:
        tape.watch(tensors)
        expected = plain_states(mask, *tensors)
    expected_gradients = tape.gradient(expected, tensors, tf.constant(upstream))

    states, ticket = tasks.forward(mask, *inputs, keep_tapes=True, threads=threads)
    np.testing.assert_allclose(states, expected, atol=1e-5)
    for _ in ("with the kept tapes", "with recomputed ones"):
        gradients = tasks.backward(ticket, upstream, mask, *inputs, threads=threads)
        for ours, theirs in zip(gradients, expected_gradients, strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-4)


def test_tapes_last_until_the_gradient_and_do_not_pile_up_without_one(monkeypatch):
    layer, claims, claim = MatrixLSTM(2), [], tapes.claim
    layer.build(SENTENCES.shape)
    monkeypatch.setattr(tapes, "claim", lambda ticket: claims.append(claim(ticket)) or claims[-1])

    @tf.function(autograph=False)
    def run(sentences, with_gradient):
        with tf.GradientTape() as tape:
            states = layer(sentences, training=True)
        return tape.gradient(states, layer.weights) if with_gradient else states

    run(tf.ones([2, 4, 3]), with_gradient=True)
    assert list(map(len, claims)) == [2]
    for _ in range(20):
        run(tf.ones([2, 4, 3]), with_gradient=False)
    assert len(tapes._kept) <= 2


def test_tanh_is_exact_to_rounding_and_keeps_nan():
    load = simd.loader(8)

    @numba.njit
    def squash(rows):
        for row in range(len(rows)):
            simd.store(rows, (row, 0), simd.tanh(load(rows, (row, 0))))

    special = [np.nan, np.inf, -np.inf, 0, 1e-30, 1e30, -1e30, 8]
    numbers = np.float32([*np.linspace(-12, 12, 8000), *special]).reshape(-1, 8)
    expected = np.tanh(numbers.astype(np.float64))
    squash(numbers)
    np.testing.assert_allclose(numbers, expected, rtol=5e-7)


def calls_python(graph_def):
    functions = graph_def.library.function
    nodes = [*graph_def.node, *(node for function in functions for node in function.node_def)]
    return any("PyFunc" in node.op for node in nodes)


@pytest.mark.parametrize(
    ("training", "scope", "dtype", "options", "is_compiled"),
    [
        (True, contextlib.nullcontext, "float32", {}, True),
        (False, in_process, "float32", {}, True),
        (False, contextlib.nullcontext, "float32", {}, False),
        (True, contextlib.nullcontext, "float32", {"jit_compile": True}, False),
        (True, contextlib.nullcontext, "mixed_bfloat16", {}, False),
        (True, lambda: tf.distribute.OneDeviceStrategy("CPU:0").scope(), "float32", {}, False),
    ],
)
def test_only_a_graph_that_stays_here_calls_python(training, scope, dtype, options, is_compiled):
    layer = MatrixLSTM(2, dtype=dtype)
    layer.build(SENTENCES.shape)
    function = tf.function(lambda x: layer(x, training=training), autograph=False, **options)
    with scope():
        graph = function.get_concrete_function(SENTENCES).graph
    assert calls_python(graph.as_graph_def()) == is_compiled


def test_a_training_function_in_a_saved_model_does_not_call_python(tmp_path):
    module = tf.Module()
    module.layer = MatrixLSTM(2)
    module.layer.build(SENTENCES.shape)
    module.weights = [weight.value for weight in module.layer.weights]
    module.run = tf.function(lambda x: module.layer(x, training=True), [SENTENCES], autograph=False)
    assert calls_python(module.run.get_concrete_function().graph.as_graph_def())
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    tf.saved_model.save(module, str(tmp_path), options=options)
    assert b"PyFunc" not in (tmp_path / "saved_model.pb").read_bytes()


def test_a_mask_or_a_width_that_does_not_fit_is_refused():
    layer = MatrixLSTM(2)
    layer.build(SENTENCES.shape)
    for words, width in ((5, 3), (4, 2)):
        with pytest.raises(ValueError, match="do not fit"):
            layer(np.ones((2, 4, width), np.float32), mask=np.ones((2, words), bool))


@pytest.mark.parametrize("shape", [(0, 2, 3, 4), (2, 0, 3, 4)])
def test_an_empty_tensor_has_no_states_and_a_zero_gradient(shape):
    layer = TensorLSTM(3)
    with tf.GradientTape() as tape:
        states = layer(keras.ops.zeros(shape), training=True)
    assert states.shape == (*shape[:3], 12)
    assert not any(np.any(gradient) for gradient in tape.gradient(states, layer.weights))
