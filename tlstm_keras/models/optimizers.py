"""The default optimiser, `LazyAdam`, and that of the paper, `NoisyRMSprop`."""

from collections.abc import Iterable
from typing import Any

import keras
import tensorflow as tf

from ..internals.keras_hooks import RateAdjustingOptimizer, mean_square, variable_index
from ..internals.tensorflow_hooks import apply_adam


def _by_row(gradient: tf.IndexedSlices) -> tuple[tf.Tensor, tf.Tensor]:
    """Gives the distinct rows of a table that a batch used, and the gradient of each."""
    rows, row_of_slice = tf.unique(gradient.indices)
    return rows, tf.math.unsorted_segment_sum(gradient.values, row_of_slice, tf.size(rows))


@keras.saving.register_keras_serializable("tlstm_keras")
class LazyAdam(RateAdjustingOptimizer):
    """Adam that leaves alone the rows of a table that a batch did not use.

    Stock Adam decays the moments of every row at every step, which for our table of hashed
    features takes longer than all the rest of the step.
    """

    def __init__(
        self,
        learning_rate: Any = 0.003,
        beta_1: float = 0.9,
        beta_2: float = 0.95,
        epsilon: float = 1e-8,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.beta_1, self.beta_2, self.epsilon = beta_1, beta_2, epsilon
        self._factors_by_id: dict[int, float] = {}

    def scale_rate(self, variables: Iterable[Any], factor: float) -> None:
        """Lets these variables learn at a multiple of the rate. Call it before `build`."""
        self._factors_by_id.update(dict.fromkeys(map(id, variables), factor))

    def build(self, variables: list[Any]) -> None:
        if not self.built:
            super().build(variables)
            self._factors = [self._factors_by_id.get(id(variable), 1.0) for variable in variables]
            self._means, self._squares = self.add_optimizer_variables(variables, ["mean", "square"])

    def adjusted_rate(self, learning_rate: Any) -> tf.Tensor:
        """Folds in Adam's correction for the zeros that both moments start from."""
        step = tf.cast(self.iterations + 1, tf.float32)
        return learning_rate * tf.sqrt(1 - self.beta_2**step) / (1 - self.beta_1**step)

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        index = variable_index(self, variable)
        if self._factors[index] != 1:
            learning_rate = learning_rate * self._factors[index]
        mean, square = self._means[index].value, self._squares[index].value
        if not isinstance(gradient, tf.IndexedSlices):
            already_corrected = tf.constant(0.0)
            apply_adam(
                var=variable.handle,
                m=mean.handle,
                v=square.handle,
                beta1_power=already_corrected,
                beta2_power=already_corrected,
                lr=learning_rate,
                beta1=self.beta_1,
                beta2=self.beta_2,
                epsilon=self.epsilon,
                grad=gradient,
            )
            return
        rows, summed = _by_row(gradient)
        new_mean = self.beta_1 * tf.gather(mean, rows) + (1 - self.beta_1) * summed
        new_square = self.beta_2 * tf.gather(square, rows) + (1 - self.beta_2) * tf.square(summed)
        change = learning_rate * new_mean / (tf.sqrt(new_square) + self.epsilon)
        mean.scatter_update(tf.IndexedSlices(new_mean, rows))
        square.scatter_update(tf.IndexedSlices(new_square, rows))
        # This takes less time than `scatter_sub`, which handles one number at a time.
        variable.scatter_update(tf.IndexedSlices(tf.gather(variable, rows) - change, rows))

    def get_config(self) -> dict[str, Any]:
        own = {"beta_1": self.beta_1, "beta_2": self.beta_2, "epsilon": self.epsilon}
        return super().get_config() | own


@keras.saving.register_keras_serializable("tlstm_keras")
class NoisyRMSprop(keras.optimizers.RMSprop):
    """The paper's optimiser: RMSprop, after clipping each gradient's norm and adding noise.

    The noise at step `t` is Gaussian with variance `noise / (1 + t)^0.55`. Tables of embeddings,
    which the paper does not train, get none, and their unused rows are left alone.
    """

    def __init__(
        self,
        learning_rate: Any = 0.001,
        noise: float = 1e-5,
        clipnorm: float | None = 15.0,
        seed: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate=learning_rate, clipnorm=clipnorm, **kwargs)
        self.noise, self.seed = noise, seed

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        index = variable_index(self, variable)
        if isinstance(gradient, tf.IndexedSlices):
            square = mean_square(self, variable).value
            rows, summed = _by_row(gradient)
            new_square = self.rho * tf.gather(square, rows) + (1 - self.rho) * summed**2
            change = learning_rate * summed / tf.sqrt(new_square + self.epsilon)
            square.scatter_update(tf.IndexedSlices(new_square, rows))
            variable.scatter_sub(tf.IndexedSlices(change, rows))
            return
        step = tf.cast(self.iterations, tf.int64)
        deviation = tf.sqrt(self.noise / tf.cast(1 + step, tf.float32) ** 0.55)
        # Stateless, so that replicas agree and a resumed run draws what it would have.
        seed = [step, self.seed * 1000 + index]
        gradient += tf.random.stateless_normal(tf.shape(gradient), seed, stddev=deviation)
        super().update_step(gradient, variable, learning_rate)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"noise": self.noise, "seed": self.seed}
