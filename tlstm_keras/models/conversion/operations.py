"""Translating each TensorFlow operation that the network uses into ONNX.

A translation takes the step, the operation and the names of its inputs, and gives the name or the
names of its outputs. `runtime.onnx_session.OPERATIONS` must list what it uses.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from ...runtime.onnx_session import ELEMENT_TYPES
from .onnx_step import OnnxStep, element_type

_FLOAT = ELEMENT_TYPES["float32"]
_TO_THE_END = np.iinfo(np.int64).max

# The operations that differ only in name.
# fmt: off
_RENAMED = {
    "Abs": "Abs", "AddV2": "Add", "BiasAdd": "Add", "BroadcastTo": "Expand",
    "EnsureShape": "Identity", "Equal": "Equal", "Exp": "Exp", "Greater": "Greater",
    "Identity": "Identity", "Less": "Less", "LogicalAnd": "And", "LogicalNot": "Not",
    "LogicalOr": "Or", "LogSoftmax": "LogSoftmax", "Maximum": "Max", "Minimum": "Min", "Mul": "Mul",
    "Neg": "Neg", "Range": "Range", "RealDiv": "Div", "Relu": "Relu",
    "Reshape": "Reshape", "SelectV2": "Where", "Shape": "Shape", "Sign": "Sign",
    "Softmax": "Softmax", "StopGradient": "Identity", "Sub": "Sub", "Tile": "Tile",
}
# fmt: on


def translate(step: OnnxStep, op: tf.Operation, inputs: Sequence[str]) -> list[str]:
    """Adds the operation to the step, and gives the names of its outputs."""
    if op.type in _RENAMED:
        return [step.add(_RENAMED[op.type], *inputs)]
    if op.type not in _TRANSLATIONS:
        raise NotImplementedError(f"{__name__} has no translation of {op.type}, used by {op.name}")
    outputs = _TRANSLATIONS[op.type](step, op, *inputs)
    return [outputs] if isinstance(outputs, str) else outputs


def matrix_lstm(step: OnnxStep, mask: str, rows: str, *, weights: Sequence[str], units: int) -> str:
    """Adds a `MatrixLSTM` whose mask marks padding at the end. `weights` are its `both_ways`."""
    ours = np.arange(4 * units).reshape(4, units)
    gate_order = ours[[0, 3, 2, 1]].ravel()  # ONNX has input, output, forget, cell.

    def both_ways(names: Sequence[str]) -> str:
        stacked = step.add("Concat", *(step.add("Unsqueeze", n, [0]) for n in names), axis=0)
        return step.add("Gather", stacked, gate_order, axis=-1)

    kernels = step.add("Transpose", both_ways(weights[::2]), perm=[0, 2, 1])
    for_rows = step.add("Slice", kernels, [0], [-units], [2])
    for_states = step.add("Slice", kernels, [-units], [_TO_THE_END], [2])
    # ONNX takes two biases for each gate.
    biases = step.add("Pad", both_ways(weights[1::2]), [0, 0, 0, 4 * units])
    present = step.add("Cast", mask, to=ELEMENT_TYPES["int32"])
    lengths = step.add("ReduceSum", present, [1], keepdims=0)
    by_step = step.add("Transpose", rows, perm=[1, 0, 2])
    inputs = by_step, for_rows, for_states, biases, lengths
    states = step.add("LSTM", *inputs, direction="bidirectional", hidden_size=units)
    return step.add("Reshape", step.add("Transpose", states, perm=[2, 0, 1, 3]), [0, 0, 2 * units])


def _known(op: tf.Operation, index: int) -> Any:
    """Gives the value of an input that is a constant."""
    return tf.get_static_value(op.inputs[index]).tolist()


def _cast(step: OnnxStep, op: tf.Operation, x: str) -> str:
    return step.add("Cast", x, to=ELEMENT_TYPES[element_type(op.outputs[0].dtype.as_numpy_dtype)])


def _matmul(step: OnnxStep, op: tf.Operation, *factors: str) -> str:
    flags = ("transpose_a", "transpose_b") if op.type == "MatMul" else ("adj_x", "adj_y")
    names = list(factors)
    for side, flag in enumerate(flags):
        if op.get_attr(flag):
            *outer, rows, columns = range(op.inputs[side].shape.rank)
            names[side] = step.add("Transpose", names[side], perm=[*outer, columns, rows])
    return step.add("MatMul", *names)


def _pack(step: OnnxStep, op: tf.Operation, *parts: str) -> str:
    axis = op.get_attr("axis")
    return step.add("Concat", *(step.add("Unsqueeze", part, [axis]) for part in parts), axis=axis)


def _split(step: OnnxStep, op: tf.Operation, _: str, x: str) -> list[str]:
    count = len(op.outputs)
    return step.add_several(count, "Split", x, axis=_known(op, 0), num_outputs=count)


def _pad(step: OnnxStep, op: tf.Operation, x: str, _: str, *filling: str) -> str:
    return step.add("Pad", x, np.transpose(_known(op, 1)).ravel(), *filling)


def _reduce(name: str, step: OnnxStep, op: tf.Operation, x: str, _: str) -> str:
    return step.add(name, x, np.ravel(_known(op, 1)), keepdims=int(op.get_attr("keep_dims")))


def _any(step: OnnxStep, op: tf.Operation, x: str, axes: str) -> str:
    count = _reduce("ReduceSum", step, op, step.add("Cast", x, to=_FLOAT), axes)
    return step.add("Greater", count, 0.0)


def _one_hot(step: OnnxStep, op: tf.Operation, indices: str, _: str, on: str, off: str) -> str:
    if op.get_attr("axis") != -1:
        raise NotImplementedError(f"{op.name}: only the last axis can be one-hot")
    is_on = step.add("Equal", step.add("Unsqueeze", indices, [-1]), np.arange(_known(op, 1)))
    return step.add("Where", is_on, on, off)


def _gather(step: OnnxStep, op: tf.Operation, x: str, indices: str, _: str) -> str:
    axis, batch_axes = _known(op, 2), op.get_attr("batch_dims")
    if not batch_axes:
        return step.add("Gather", x, indices, axis=axis)
    if axis != batch_axes:
        raise NotImplementedError(f"{op.name}: only the axis after the batch can be gathered")
    return step.add("GatherND", x, step.add("Unsqueeze", indices, [-1]), batch_dims=batch_axes)


def _strided_slice(step: OnnxStep, op: tf.Operation, x: str, *_: str) -> str:
    """Translates `x[...]` with constant indices, as a slice, a squeeze and an unsqueeze."""
    starts, stops, strides = (_known(op, index) for index in (1, 2, 3))

    def flags(name: str) -> list[bool]:
        return [bool(op.get_attr(f"{name}_mask") >> k & 1) for k in range(len(starts))]

    is_new, is_index, is_ellipsis = flags("new_axis"), flags("shrink_axis"), flags("ellipsis")
    slices = []
    removed: list[int] = []
    added: list[int] = []
    axis = 0
    for k, (from_start, to_end) in enumerate(zip(flags("begin"), flags("end"))):
        if is_new[k]:
            added.append(axis - len(removed) + len(added))
            continue
        if is_ellipsis[k]:
            axis = op.inputs[0].shape.rank - is_new[k + 1 :].count(False)
            continue
        if strides[k] != 1:
            raise NotImplementedError(f"{op.name}: a slice cannot have a stride")
        if is_index[k]:
            slices.append((starts[k], starts[k] + 1 or _TO_THE_END, axis))
            removed.append(axis)
        elif not (from_start and to_end):
            slices.append(
                (0 if from_start else starts[k], _TO_THE_END if to_end else stops[k], axis)
            )
        axis += 1
    x = step.add("Slice", x, *np.transpose(slices)) if slices else x
    x = step.add("Squeeze", x, removed) if removed else x
    return step.add("Unsqueeze", x, added) if added else x


_TRANSLATIONS: dict[str, Callable[..., str | list[str]]] = {
    "Any": _any,
    "ArgMax": lambda step, op, x, _: step.add("ArgMax", x, axis=_known(op, 1), keepdims=0),
    "BatchMatMulV2": _matmul,
    "Cast": _cast,
    "ConcatV2": lambda step, op, *parts: step.add("Concat", *parts[:-1], axis=_known(op, -1)),
    "ExpandDims": lambda step, op, x, _: step.add("Unsqueeze", x, [_known(op, 1)]),
    "Fill": lambda step, op, shape, value: step.add("Expand", value, shape),
    "GatherV2": _gather,
    "LeakyRelu": lambda step, op, x: step.add("LeakyRelu", x, alpha=op.get_attr("alpha")),
    "Log1p": lambda step, op, x: step.add("Log", step.add("Add", x, 1.0)),
    "MatMul": _matmul,
    "NotEqual": lambda step, op, x, y: step.add("Not", step.add("Equal", x, y)),
    "OneHot": _one_hot,
    "Pack": _pack,
    "Pad": _pad,
    "PadV2": _pad,
    "Prod": functools.partial(_reduce, "ReduceProd"),
    "Split": _split,
    "StridedSlice": _strided_slice,
    "TopKV2": lambda step, op, x, _: step.add_several(2, "TopK", x, [_known(op, 1)]),
    "Transpose": lambda step, op, x, _: step.add("Transpose", x, perm=_known(op, 1)),
}
