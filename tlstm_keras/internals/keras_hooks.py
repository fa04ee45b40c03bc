"""What we need of Keras that its public interface does not give."""

import contextlib
from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf


class StringInputModel(keras.Model):
    """A model that can be fitted on strings under a distribution strategy.

    Keras does not store its layers' weights. The model does that itself, in `save_own_variables`
    and `load_own_variables`.
    """

    def _maybe_symbolic_build(self, iterator: Any = None, data_batch: Any = None) -> None:
        """Builds on the first replica's batch. Keras would average them, which fails on strings."""
        strategy = self.distribute_strategy
        if iterator is not None and strategy.num_replicas_in_sync > 1:
            *_, batches = next(iter(iterator))
            iterator, data_batch = None, strategy.experimental_local_results(next(batches))[0]
        super()._maybe_symbolic_build(iterator, data_batch)

    def _make_function(self, step_function: Callable[..., Any]) -> Callable[..., Any]:
        """Traces the step once, for the shapes that the data set declares, and loops in Python.

        Keras nests the step in a loop and a branch of the graph, which take over a second to build.
        """
        stock = super()._make_function(step_function)
        if self.run_eagerly or self.jit_compile or self._distribute_strategy is not None:
            return stock
        step = tf.function(self._autoconvert_optionals(step_function), autograph=False)

        def run_steps(iterator: Any) -> Any:
            if not isinstance(iterator, tf.data.Iterator):
                return stock(iterator)
            graph, logs = step.get_concrete_function(iterator.element_spec), None
            for _ in range(self.steps_per_execution):
                batch = iterator.get_next_as_optional()
                if not batch.has_value():
                    break
                logs = graph(batch.get_value())
            if logs is None:
                raise StopIteration
            return logs

        return run_steps

    def __dir__(self) -> list[str]:
        """Hides the layers, since Keras stores each one that it finds in `dir(model)`."""
        names = []
        for name in super().__dir__():
            # Some properties raise until the model has been called or compiled.
            with contextlib.suppress(AttributeError, ValueError):
                if not name.startswith("__") and _holds_layers(getattr(self, name)):
                    continue
            names.append(name)
        return names


class RateAdjustingOptimizer(keras.optimizers.Optimizer):
    """An optimiser that adjusts the learning rate once a step, before any variable is updated."""

    def adjusted_rate(self, learning_rate: Any) -> tf.Tensor:
        """Gives the rate that `update_step` receives in this step."""
        raise NotImplementedError

    def _backend_update_step(self, grads: Any, variables: Any, learning_rate: Any) -> None:
        super()._backend_update_step(grads, variables, self.adjusted_rate(learning_rate))


def _holds_layers(value: Any) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    members = value if isinstance(value, list | tuple) else [value]
    return any(isinstance(member, keras.layers.Layer) for member in members)


def sublayers(model: keras.Model) -> list[keras.layers.Layer]:
    """Gives the model and all layers within it, however deep they lie."""
    return list(model._flatten_layers())


def mark_built(model: keras.Model) -> None:
    """Tells Keras that all weights exist, which spares loading a model a forward pass."""
    for layer in sublayers(model):
        layer.built = True


def stored_group(store: Any, path: str) -> Any:
    """Reads the weights at any path of a file, not only the one given to `load_own_variables`."""
    return store.get(path)


def variable_index(optimizer: keras.optimizers.Optimizer, variable: Any) -> int:
    """Gives the index of a model's variable in the optimiser's lists of state."""
    return optimizer._get_variable_index(variable)


def mean_square(optimizer: keras.optimizers.RMSprop, variable: Any) -> keras.Variable:
    """Gives RMSprop's running mean of a variable's squared gradient."""
    return optimizer._velocities[variable_index(optimizer, variable)]


def mark_higher_is_better(metric: keras.metrics.Metric) -> None:
    """Lets stock callbacks such as `EarlyStopping` monitor the metric without a `mode`."""
    metric._direction = "up"
