"""Collecting the ONNX operations of one step of a graph."""

from typing import Any

import numpy as np

from ...runtime.graph import Json, stored_constant


class OnnxStep:
    """A step under construction. A value is known by its name.

    Attributes:
        inputs, outputs: the element type of each, by its name.
        weights: the names of the network's weights that it reads.
    """

    def __init__(self, prefix: str) -> None:
        self.inputs: dict[str, str] = {}
        self.outputs: dict[str, str] = {}
        self.weights: list[str] = []
        self._prefix = prefix
        self._nodes: list[Json] = []
        self._constants: Json = {}

    def add(self, operation: str, *inputs: Any, **attributes: Any) -> str:
        """Adds an operation with one output. An input that is not a name is a constant."""
        return self.add_several(1, operation, *inputs, **attributes)[0]

    def add_several(self, count: int, operation: str, *inputs: Any, **attributes: Any) -> list[str]:
        """Adds an operation with that many outputs."""
        outputs = [f"{self._prefix}{len(self._nodes)}.{k}" for k in range(count)]
        self._append(operation, inputs, outputs, attributes)
        return outputs

    def constant(self, values: Any) -> str:
        """Adds a constant, whose integers are int64 and whose other numbers are float32."""
        array = np.asarray(values)
        stored = stored_constant(array.astype(element_type(array.dtype)))
        name = next((name for name, other in self._constants.items() if other == stored), None)
        name = name or f"{self._prefix}c{len(self._constants)}"
        self._constants[name] = stored
        return name

    def export(self, value: str, name: str, dtype: str) -> None:
        """Makes a value an output of the step, under that name."""
        self._append("Identity", [value], [name], {})
        self.outputs[name] = dtype

    def to_json(self) -> Json:
        return {
            "kind": "onnx",
            "inputs": self.inputs,
            "outputs": self.outputs,
            "weights": list(dict.fromkeys(self.weights)),
            "constants": self._constants,
            "nodes": self._nodes,
        }

    def _append(self, operation: str, inputs: Any, outputs: list[str], attributes: Json) -> None:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        node = {"operation": operation, "inputs": names, "outputs": outputs}
        self._nodes.append(node | {"attributes": attributes})


def element_type(dtype: Any) -> str:
    """Gives the type that stands for a NumPy type in a graph. ONNX wants int64 for all sizes."""
    return {"b": "bool", "i": "int64", "f": "float32"}[np.dtype(dtype).kind]
