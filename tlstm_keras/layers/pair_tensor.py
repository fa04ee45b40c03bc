"""The tensor of all pairs of a dependent and a head."""

from typing import Any

import keras
import tensorflow as tf

from .cells import cell_shape, join_parts
from .matrix_lstm import Shape


@keras.saving.register_keras_serializable("tlstm_keras")
class PairTensor(keras.layers.Layer):
    """Pairs each word with each head: `(batch, w, f) → (batch, w, w+1, 2f+1)`.

    Cell `(i, j)` holds word `i`, then head `j`, then 1 if that head is the root. The root is
    column 0 and has zeros for features.

    >>> PairTensor()(keras.ops.ones((2, 7, 3))).shape
    TensorShape([2, 7, 8, 7])

    Args:
        factored: whether to return the two halves, `(batch, w, 1, f)` and `(batch, 1, w+1, f+1)`,
            without broadcasting them. `TensorLSTM` gives the same result for that list, and
            multiplies each word by its kernel once instead of once for each cell.

    Call arguments:
        inputs: `(batch, w, f)`.
        mask: `(batch, w)`. The output's mask is true where both the word and the head count.
    """

    def __init__(self, factored: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.factored = factored
        self.input_spec = keras.InputSpec(ndim=3)

    def call(self, inputs: tf.Tensor) -> tf.Tensor | list[tf.Tensor]:
        width = inputs.shape[-1]
        root = tf.one_hot(tf.fill([tf.shape(inputs)[0], 1], width), width + 1, dtype=inputs.dtype)
        heads = tf.concat([root, tf.pad(inputs, [[0, 0], [0, 0], [0, 1]])], 1)
        parts = [inputs[:, :, None], heads[:, None]]
        return parts if self.factored else join_parts(parts, cell_shape(parts))

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        if mask is None:
            return None
        rows = keras.ops.expand_dims(mask, 2)
        columns = keras.ops.expand_dims(keras.ops.pad(mask, [[0, 0], [1, 0]], "constant", True), 1)
        return [rows, columns] if self.factored else keras.ops.logical_and(rows, columns)

    def compute_output_shape(self, input_shape: Shape) -> Shape | list[Shape]:
        batch, words, width = input_shape
        assert width is not None
        heads = None if words is None else words + 1
        if self.factored:
            return [(batch, words, 1, width), (batch, 1, heads, width + 1)]
        return (batch, words, heads, 2 * width + 1)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"factored": self.factored}
