"""The raw ops and the executor of TensorFlow that we run for their speed."""

import tensorflow as tf
from tensorflow.python.saved_model import save_context

ONE_THREAD_EXECUTOR = "SINGLE_THREADED_EXECUTOR"
"""The executor that runs a graph on the calling thread. Only TensorFlow's source names it."""

sigmoid_gradient = tf.raw_ops.SigmoidGrad
tanh_gradient = tf.raw_ops.TanhGrad
apply_adam = tf.raw_ops.ResourceApplyAdam
plain_assert = tf.raw_ops.Assert


def is_traced_to_run_elsewhere() -> bool:
    """Tells whether the graph being traced is for XLA or a SavedModel, which cannot call Python."""
    return save_context.in_save_context() or tf.__internal__.get_enclosing_xla_context() is not None


def fused_lstm(rows: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor) -> tf.Tensor:
    """Runs an LSTM from zero states in one op: `(steps, batch, b)` to `(steps, batch, units)`.

    The gates are in the order input, cell, forget, output. The newer op BlockLSTMV2 is not used,
    since its registered gradient wrongly takes its gates in this older order.
    """
    units = bias.shape[0] // 4
    state, no_peephole = tf.zeros([tf.shape(rows)[1], units]), tf.zeros([units])
    return tf.raw_ops.BlockLSTM(
        seq_len_max=tf.shape(rows, tf.int64)[0],
        x=rows,
        cs_prev=state,
        h_prev=state,
        w=kernel,
        wci=no_peephole,
        wcf=no_peephole,
        wco=no_peephole,
        b=bias,
        forget_bias=0.0,
        cell_clip=-1.0,
    ).h
