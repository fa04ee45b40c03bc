"""The graph of a network, as a model file holds it in `graph.json`, and running it.

A graph holds no weights. It names them, so the weights beside it are always the ones that run.

    {"version": 1, ..., "weights": {name: shape}, "functions": {name: function}}

A function has `steps`, and names the values that are its `outputs`. A step computes its `outputs`
from its `inputs`. Its `kind` says how: by a list of ONNX operations, or by a compiled loop of our
own.
"""

import base64
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .onnx_session import ELEMENT_TYPES, open_session
from .tensor_lstm import TensorLSTMStep

GRAPH_VERSION = 1
"""Raise this when a reply changes. A graph of another version is converted again."""

Arrays = Mapping[str, np.ndarray]
Json = dict[str, Any]


class GraphFunction:
    """One function of a graph with a model's weights. Threads may call it at the same time."""

    def __init__(self, function: Json, weights: Arrays) -> None:
        self._outputs = dict(function["outputs"])
        self._steps = [
            (_STEPS[step["kind"]](step, weights), list(step["inputs"]), list(step["outputs"]))
            for step in function["steps"]
        ]
        made_here = {name for _, _, made in self._steps for name in made}
        self.inputs = {name for _, needed, _ in self._steps for name in needed} - made_here

    def __call__(self, inputs: Arrays) -> dict[str, np.ndarray]:
        values = dict(inputs)
        for run, needed, made in self._steps:
            values.update(zip(made, run(*(values[name] for name in needed)), strict=True))
        return {output: values[name] for output, name in self._outputs.items()}


def stored_constant(values: np.ndarray) -> Json:
    """Gives the form that an array has among the `constants` of an ONNX step."""
    content = base64.b64encode(values.tobytes()).decode()
    return {"dtype": values.dtype.name, "shape": list(values.shape), "bytes": content}


def _constant(stored: Json) -> np.ndarray:
    if stored["dtype"] not in ELEMENT_TYPES:
        raise ValueError(f"a graph may not hold values of the type {stored['dtype']!r}")
    values = np.frombuffer(base64.b64decode(stored["bytes"]), stored["dtype"])
    return values.reshape(stored["shape"])


def _onnx_step(step: Json, weights: Arrays) -> Callable[..., list[np.ndarray]]:
    constants = {name: _constant(stored) for name, stored in step["constants"].items()}
    constants |= {name: weights[name] for name in step["weights"]}
    inputs, outputs = step["inputs"], list(step["outputs"])
    session = open_session(step["nodes"], inputs, step["outputs"], constants)
    return lambda *arrays: session.run(outputs, dict(zip(inputs, arrays)))


_STEPS: dict[str, Callable[[Json, Arrays], Callable[..., list[np.ndarray]]]] = {
    "onnx": _onnx_step,
    "tensor_lstm": TensorLSTMStep,
}
