"""Running a list of plain numeric operations in ONNX Runtime.

A model file holds the list as JSON, and the ONNX model is put together here. That leaves a file no
way to reach the parts of ONNX that read other files, load libraries or loop. The `onnx` package
could do the encoding, but importing it takes most of a second.
"""

import os
import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

# The official builds report to Microsoft unless this is set when they are first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime  # noqa: E402

# fmt: off
OPERATIONS = frozenset({
    "Abs", "Add", "And", "ArgMax", "Cast", "Concat", "Div", "Equal", "Exp", "Expand", "Gather",
    "GatherND", "Greater", "Identity", "LeakyRelu", "Less", "Log", "LogSoftmax", "LSTM", "MatMul",
    "Max", "Min", "Mul", "Neg", "Not", "Or", "Pad", "Range", "ReduceProd", "ReduceSum", "Relu",
    "Reshape", "Shape", "Sign", "Slice", "Softmax", "Split", "Squeeze", "Sub", "Tile", "TopK",
    "Transpose", "Unsqueeze", "Where",
})
# fmt: on

# These numbers, and those of the fields below, are from the ONNX standard's `onnx.proto`.
ELEMENT_TYPES = {"float32": 1, "int32": 6, "int64": 7, "bool": 9}
_IR_VERSION, _OPERATOR_SET = 8, 18
_FATAL_ONLY = 4  # Errors are raised, and need not be printed as well.

Node = Mapping[str, Any]
"""An `operation`, the names of its `inputs` and `outputs`, and its `attributes`."""


def open_session(
    nodes: Sequence[Node],
    inputs: Mapping[str, str],
    outputs: Mapping[str, str],
    constants: Mapping[str, np.ndarray],
) -> onnxruntime.InferenceSession:
    """Makes a session that runs on the calling thread, and may be called from several.

    Args:
        inputs, outputs: the element type of each, by its name.
    """
    graph = _message(
        *((1, _node(node)) for node in nodes),
        (2, "network"),
        *((5, _tensor(name, values)) for name, values in constants.items()),
        *((11, _declaration(name, dtype)) for name, dtype in inputs.items()),
        *((12, _declaration(name, dtype)) for name, dtype in outputs.items()),
    )
    model = _message((1, _IR_VERSION), (7, graph), (8, _message((2, _OPERATOR_SET))))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY
    # Each batch has another shape, so a plan of its memory would never be used again.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def _node(node: Node) -> bytes:
    if node["operation"] not in OPERATIONS:
        raise ValueError(f"a graph may not use the operation {node['operation']!r}")
    return _message(
        *((1, str(name)) for name in node["inputs"]),
        *((2, str(name)) for name in node["outputs"]),
        (4, node["operation"]),
        *((5, _attribute(name, value)) for name, value in node["attributes"].items()),
    )


def _attribute(name: str, value: float | int | str | list[int]) -> bytes:
    if isinstance(value, list):
        return _message((1, name), *((8, int(item)) for item in value), (20, 7))
    field, kind = {float: (2, 1), int: (3, 2), str: (4, 3)}[type(value)]
    return _message((1, name), (field, value), (20, kind))


def _tensor(name: str, values: np.ndarray) -> bytes:
    sizes = ((1, size) for size in values.shape)
    return _message(*sizes, (2, ELEMENT_TYPES[values.dtype.name]), (8, name), (9, values.tobytes()))


def _declaration(name: str, dtype: str) -> bytes:
    tensor_type = _message((1, ELEMENT_TYPES[dtype]))
    return _message((1, name), (2, _message((1, tensor_type))))


def _message(*fields: tuple[int, int | float | str | bytes]) -> bytes:
    """Encodes numbered fields as a protocol buffer."""
    parts: list[bytes] = []
    for number, value in fields:
        if isinstance(value, int):
            parts += _varint(number << 3), _varint(value % 2**64)
        elif isinstance(value, float):
            parts += _varint(number << 3 | 5), struct.pack("<f", value)
        else:
            content = value.encode() if isinstance(value, str) else value
            parts += _varint(number << 3 | 2), _varint(len(content)), content
    return b"".join(parts)


def _varint(number: int) -> bytes:
    digits = bytearray()
    while number >= 0x80:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    digits.append(number)
    return bytes(digits)
