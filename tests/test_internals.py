"""One test for each private hook that we rest on, and the order of our own imports."""

import graphlib
import importlib
import inspect
import logging
import subprocess
import sys

import grimp
import keras
import numba
import numpy as np
import pytest
import tensorflow as tf
import tensorflow_datasets as tfds

from tlstm_keras.internals import keras_hooks, tensorflow_hooks, tfds_hooks
from tlstm_keras.internals.keras_registry import KERAS_CLASSES
from tlstm_keras.internals.numba_hooks import keep_machine_code

# One program for two tests, since TensorFlow takes seconds to start.
FRESH_PROGRAM = """
import sys, tlstm_keras
assert "keras" not in sys.modules
import keras, tensorflow as tf
two = [tf.config.LogicalDeviceConfiguration()] * 2
tf.config.set_logical_device_configuration(tf.config.list_physical_devices("CPU")[0], two)

assert "tlstm_keras.models" not in sys.modules
stored = {"class_name": "UAS", "registered_name": "tlstm_keras>UAS", "config": {}}
print("found in", type(keras.saving.deserialize_keras_object(stored)).__module__, flush=True)

from tlstm_keras.internals.keras_hooks import StringInputModel

class Length(StringInputModel):
    def __init__(self):
        super().__init__()
        self.dense = keras.layers.Dense(1)
    def call(self, words):
        return self.dense(tf.cast(tf.strings.length(words), tf.float32))

with tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"]).scope():
    model = Length()
    model.compile("sgd", "mse", jit_compile=False)
batches = tf.data.Dataset.from_tensors(([["a"], ["bb"]], [[1.0], [2.0]]))
model.fit(batches, verbose=0, shuffle=False)
print("steps on replicas:", model.optimizer.iterations.numpy())
"""


@pytest.fixture(scope="module")
def fresh_run():
    return subprocess.run([sys.executable, "-c", FRESH_PROGRAM], capture_output=True, text=True)


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count, and so do those that are only for the type checker."""
    graph = grimp.build_graph("tlstm_keras", cache_dir=None)
    running = grimp.build_graph("tlstm_keras", exclude_type_checking_imports=True, cache_dir=None)
    for imports in (graph, running):
        needs = {name: imports.find_modules_directly_imported_by(name) for name in imports.modules}
        assert any(needs.values())
        graphlib.TopologicalSorter(needs).prepare()  # Its error names the circle.


# Keras


class Doubler(keras_hooks.StringInputModel):
    """It stores its layer's kernel at one path, and reads it back from another."""

    def __init__(self, **options):
        super().__init__(**options)
        self.dense = keras.layers.Dense(1, use_bias=False)
        self.dense.build((None, 1))
        self.more = {"unused": [keras.layers.ReLU()]}
        keras_hooks.mark_built(self)

    def save_own_variables(self, store):
        store["kernel"] = 2 * self.dense.kernel

    def load_own_variables(self, store):
        self.dense.kernel.assign(store["kernel"])


def test_a_string_input_model_alone_stores_its_layers_weights(tmp_path):
    model = Doubler()
    assert "dense" not in dir(model) and "compile" in dir(model)
    before = model.dense.kernel.numpy()
    model.save_weights(tmp_path / "model.weights.h5")
    model.load_weights(tmp_path / "model.weights.h5")
    np.testing.assert_array_equal(model.dense.kernel.numpy(), 2 * before)


def test_a_string_input_model_is_fitted_on_two_replicas(fresh_run):
    assert "steps on replicas: 1\n" in fresh_run.stdout, fresh_run.stderr


def test_mark_built_reaches_every_layer():
    inner = keras.layers.Dense(1)
    model = keras.Sequential([keras.Sequential([inner])])
    assert not inner.built
    keras_hooks.mark_built(model)
    assert model.built and inner.built and not inner.weights


def test_stored_group_reads_the_weights_of_another_layer(tmp_path):
    class Writer(keras.Model):
        def __init__(self):
            super().__init__()
            self.other = keras.layers.Dense(1, use_bias=False, kernel_initializer="ones")
            self.other.build((None, 1))
            self.built = True

    class Reader(Doubler):
        def load_own_variables(self, store):
            self.dense.kernel.assign(keras_hooks.stored_group(store, "layers/dense")["0"])

    Writer().save_weights(tmp_path / "model.weights.h5")
    reader = Reader()
    reader.load_weights(tmp_path / "model.weights.h5")
    assert reader.dense.kernel.numpy() == 1


def test_variable_index_is_the_place_in_the_list_that_was_built():
    variables = [keras.Variable(np.zeros(2, np.float32)) for _ in range(3)]
    optimizer = keras.optimizers.SGD()
    optimizer.build(variables[::-1])
    assert [keras_hooks.variable_index(optimizer, v) for v in variables] == [2, 1, 0]


def test_mean_square_is_the_state_that_rmsprop_updates():
    variables = [keras.Variable(np.zeros(1, np.float32)) for _ in range(2)]
    optimizer = keras.optimizers.RMSprop(rho=0.5)
    optimizer.apply([tf.constant([2.0]), tf.constant([4.0])], variables)
    assert [keras_hooks.mean_square(optimizer, v).numpy()[0] for v in variables] == [2, 8]


def test_early_stopping_knows_that_a_marked_metric_should_rise():
    metric = keras.metrics.MeanSquaredError(name="ours")
    keras_hooks.mark_higher_is_better(metric)
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
    model.compile("sgd", "mse", metrics=[metric], run_eagerly=True)
    stopping = keras.callbacks.EarlyStopping("ours")
    model.fit(np.ones((1, 1)), np.ones((1, 1)), callbacks=[stopping], verbose=0)
    assert stopping.monitor_op(2.0, 1.0)


def test_the_registry_announces_each_of_our_classes():
    for package in KERAS_CLASSES:
        importlib.import_module(f"tlstm_keras.{package}")
    registered = {
        (name.removeprefix("tlstm_keras>"), getattr(kind, "__module__", "").split(".")[1])
        for name, kind in keras.saving.get_custom_objects().items()
        if name.startswith("tlstm_keras>") and inspect.isclass(kind)
    }
    assert registered == {(n, p) for p, names in KERAS_CLASSES.items() for n in names.split()}


def test_keras_finds_a_class_of_ours_that_was_never_imported(fresh_run):
    assert "found in tlstm_keras.models.metrics\n" in fresh_run.stdout, fresh_run.stderr


@pytest.mark.parametrize("steps_per_execution", [1, 2])
def test_fit_traces_once_and_takes_every_batch(steps_per_execution):
    traced_shapes = []

    class Scaling(keras_hooks.StringInputModel):
        def __init__(self):
            super().__init__()
            self.factor = self.add_weight(shape=(), initializer="ones")

        def call(self, x):
            return self.factor * x

        def train_step(self, data):
            traced_shapes.append(data[0].shape.as_list())
            return super().train_step(data)

    model = Scaling()
    model.compile("sgd", "mse", steps_per_execution=steps_per_execution)
    model.optimizer.build(model.weights)
    batches = tf.data.Dataset.range(1, 6).map(lambda n: (tf.ones([n, 1]), tf.zeros([n, 1]), None))
    model.fit(batches, epochs=2, shuffle=False, verbose=0)
    assert traced_shapes == [[None, 1]]
    assert model.optimizer.iterations.numpy() == 10


# TensorFlow


def test_the_one_thread_executor_exists_and_an_unknown_one_does_not():
    def run(executor):
        with tf.experimental.function_executor_type(executor):
            return tf.function(lambda x: x + 1, autograph=False)(tf.constant(1)).numpy()

    assert run(tensorflow_hooks.ONE_THREAD_EXECUTOR) == 2
    with pytest.raises(tf.errors.NotFoundError):
        run("NO_SUCH_EXECUTOR")


@pytest.mark.parametrize(
    ("function", "gradient"),
    [(tf.sigmoid, tensorflow_hooks.sigmoid_gradient), (tf.tanh, tensorflow_hooks.tanh_gradient)],
)
def test_a_raw_gradient_is_that_of_the_tape(function, gradient):
    x, upstream = tf.constant([-1.0, 0.5]), tf.constant([2.0, 3.0])
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = function(x)
    np.testing.assert_allclose(gradient(y=y, dy=upstream), tape.gradient(y, x, upstream))


def test_apply_adam_takes_the_step_of_stock_adam():
    gradient, theirs = tf.constant([0.5, -2.0]), keras.Variable(np.ones(2, np.float32))
    keras.optimizers.Adam(0.1, 0.9, 0.95, 1e-8).apply([gradient], [theirs])
    ours, mean, square = (tf.Variable([value] * 2) for value in (1.0, 0.0, 0.0))
    state = {"var": ours.handle, "m": mean.handle, "v": square.handle}
    decay = {"beta1": 0.9, "beta2": 0.95, "beta1_power": 0.9, "beta2_power": 0.95}
    tensorflow_hooks.apply_adam(**state, **decay, lr=0.1, epsilon=1e-8, grad=gradient)
    np.testing.assert_allclose(ours.numpy(), theirs.numpy(), rtol=1e-5)


def test_a_plain_assert_needs_no_branch_in_the_graph():
    @tf.function(autograph=False)
    def check(condition):
        tensorflow_hooks.plain_assert(condition=condition, data=["our words"])

    graph = check.get_concrete_function(tf.TensorSpec([], tf.bool))
    assert not [op.type for op in graph.graph.get_operations() if "If" in op.type]
    graph(tf.constant(True))
    with pytest.raises(tf.errors.InvalidArgumentError, match="our words"):
        graph(tf.constant(False))


def test_the_fused_lstm_has_the_states_and_gradients_of_plain_steps():
    rng = np.random.default_rng(0)
    shapes = (4, 2, 3), (3 + 5, 4 * 5), (4 * 5,)
    arguments = [tf.Variable(rng.normal(size=shape), dtype=tf.float32) for shape in shapes]

    def plain(rows, kernel, bias):
        state = cell = tf.zeros([2, 5])
        states = []
        for row in tf.unstack(rows):
            gates = tf.concat([row, state], 1) @ kernel + bias
            enter, new, keep, leave = tf.split(gates, 4, 1)
            cell = tf.sigmoid(keep) * cell + tf.sigmoid(enter) * tf.tanh(new)
            states.append(state := tf.sigmoid(leave) * tf.tanh(cell))
        return tf.stack(states)

    def with_gradients(lstm):
        with tf.GradientTape() as tape:
            states = lstm(*arguments)
        return [states, *tape.gradient(states, arguments)]

    for ours, theirs in zip(with_gradients(tensorflow_hooks.fused_lstm), with_gradients(plain)):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


# TensorFlow Datasets


class Numbers(tfds_hooks.LocalBuilder, skip_registration=True):
    VERSION = tfds.core.Version("1.0.0")
    name = "numbers"

    def _info(self):
        features = tfds.features.FeaturesDict({"n": np.int32})
        metadata = tfds.core.MetadataDict()
        return tfds_hooks.LocalInfo(builder=self, features=features, metadata=metadata)

    def build(self, write):
        numbers = iter(range(5))
        write(lambda dl_manager: {"train": ((n, {"n": n}) for n in numbers)})
        self.info.metadata["left"] = list(numbers)


def test_a_local_builder_stores_what_it_learns_and_asks_no_bucket(tmp_path, monkeypatch):
    asked = []
    for name in ("gcs_path", "gcs_listdir", "gcs_dataset_info_files", "is_dataset_on_gcs"):
        monkeypatch.setattr(tfds.core.utils.gcs_utils, name, lambda *a, n=name: asked.append(n))
    builder = Numbers(data_dir=tmp_path)
    builder.download_and_prepare()
    assert not asked
    stored = tfds.builder_from_directory(builder.data_dir)
    assert sorted(int(record["n"]) for record in stored.as_dataset("train")) == list(range(5))
    assert stored.info.metadata == {"left": []}


def test_quiet_tfds_prints_nothing_and_restores_the_settings(tmp_path, capfd):
    tfds.enable_progress_bar()  # The `tfds` command, which another test runs, turns it off.
    level = logging.getLogger("absl").level
    with tfds_hooks.quiet_tfds():
        Numbers(data_dir=tmp_path / "quiet").download_and_prepare()
    assert capfd.readouterr() == ("", "")
    assert logging.getLogger("absl").level == level
    Numbers(data_dir=tmp_path / "loud").download_and_prepare()
    output, errors = capfd.readouterr()
    assert "prepared" in output and "examples" in errors


# numba. tests/support/test_jit.py tries damaged files, and places that cannot be written to.


def test_machine_code_is_kept_and_found_again(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    (tmp_path / "kept_loops.py").write_text("def double(x):\n    return 2 * x\n")
    monkeypatch.syspath_prepend(tmp_path)
    double = importlib.import_module("kept_loops").double
    first, second = numba.njit(double), numba.njit(double)
    for dispatcher in (first, second):
        keep_machine_code(dispatcher, str(tmp_path / "unused"))
        assert dispatcher(2) == 4
    assert (bool(first.stats.cache_hits), bool(second.stats.cache_hits)) == (False, True)
