"""Cutting a traced function into the steps of a graph.

Each Tensor-LSTM is a step of its own. Every other operation joins the earliest ONNX step at which
its inputs are known.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import tensorflow as tf

from ...layers import MatrixLSTM, TensorLSTM
from ...runtime.graph import Json
from .onnx_step import OnnxStep, element_type
from .operations import matrix_lstm, translate


class LayerCall(NamedTuple):
    """A call of an LSTM, for which the trace has only a placeholder.

    Attributes:
        inputs: the mask, and then the layer's input or its parts.
    """

    layer: MatrixLSTM | TensorLSTM
    inputs: list[tf.Tensor]
    readout: tf.Tensor | None


class StepCutter:
    """Converts one traced function.

    Args:
        calls: by the name of their placeholders.
        weights: the network's weights, by the names that they have in a file.
    """

    def __init__(
        self, function: Any, calls: Mapping[str, LayerCall], weights: Mapping[str, Any]
    ) -> None:
        self._graph, self._calls = function.graph, calls
        self._weight_names = {id(weight): name for name, weight in weights.items()}
        by_handle = {id(weight.value.handle): name for name, weight in weights.items()}
        self._captured = {inner.name: by_handle[id(outer)] for outer, inner in self._graph.captures}
        self._steps = [OnnxStep("0/")]
        self._loops: list[Json] = []  # Each runs after the ONNX step of its number.
        # For each tensor, the number of the first ONNX step that knows it, and its name in the
        # step that makes it. An input and the result of a Tensor-LSTM are made in none.
        self._stages: dict[str, int] = {}
        self._names: dict[str, str] = {}

    def to_json(self) -> Json:
        """Gives the function as `runtime.graph` describes it."""
        for op in self._needed_operations():
            self._add(op)
        results = tf.nest.pack_sequence_as(self._graph.structured_outputs, self._graph.outputs)
        outputs = {name: self._shared(tensor) for name, tensor in results.items()}
        steps = [self._steps[0].to_json()]
        for loop, step in zip(self._loops, self._steps[1:]):
            steps += [loop, step.to_json()]
        return {"steps": [step for step in steps if step["outputs"]], "outputs": outputs}

    def _needed_operations(self) -> list[tf.Operation]:
        """Gives the operations that the outputs depend on, each after its inputs."""
        operations, needed = self._graph.get_operations(), {t.op.name for t in self._graph.outputs}
        for op in reversed(operations):
            if op.name in needed:
                needed.update(tensor.op.name for tensor in self._inputs(op))
        return [op for op in operations if op.name in needed]

    def _inputs(self, op: tf.Operation) -> list[tf.Tensor]:
        return self._calls[op.name].inputs if op.name in self._calls else list(op.inputs)

    def _add(self, op: tf.Operation) -> None:
        call = self._calls.get(op.name)
        if call and isinstance(call.layer, TensorLSTM):
            self._add_loop(op, call)
            return
        stage = max((self._stages[tensor.name] for tensor in self._inputs(op)), default=0)
        self._stages |= {tensor.name: stage for tensor in op.outputs}
        if not call and op.type in ("Const", "Placeholder", "ReadVariableOp"):
            return  # `_name_in` gives these to each step that reads them.
        step, inputs = self._steps[stage], [self._name_in(stage, t) for t in self._inputs(op)]
        if call:
            weights = [self._weight_names[id(weight)] for weight in call.layer.both_ways]
            step.weights += weights
            outputs = [matrix_lstm(step, *inputs, weights=weights, units=call.layer.units)]
        else:
            outputs = translate(step, op, inputs)
        self._names |= {tensor.name: name for tensor, name in zip(op.outputs, outputs)}

    def _add_loop(self, op: tf.Operation, call: LayerCall) -> None:
        weights = [weight for lstm in call.layer.matrix_lstms for weight in lstm.both_ways]
        names = [self._weight_names[id(weight)] for weight in weights]
        loop = {
            "kind": "tensor_lstm",
            "inputs": list(map(self._shared, call.inputs)),
            "outputs": [op.name],
            "kernels": names[::2],
            "biases": names[1::2],
            "readout": None if call.readout is None else self._weight_name(call.readout),
        }
        self._loops.append(loop)
        self._stages[op.outputs[0].name] = len(self._steps)
        self._steps.append(OnnxStep(f"{len(self._steps)}/"))

    def _weight_name(self, tensor: tf.Tensor) -> str:
        if tensor.op.type != "ReadVariableOp":
            raise NotImplementedError(f"{tensor.name} must be a weight as it stands")
        return self._captured[tensor.op.inputs[0].name]

    def _name_in(self, stage: int, tensor: tf.Tensor) -> str:
        """Gives the tensor's name within a step, and brings it there if it is made elsewhere."""
        step = self._steps[stage]
        if tensor.op.type == "Const":
            return step.constant(tf.get_static_value(tensor))
        if tensor.op.type == "ReadVariableOp":
            step.weights.append(self._weight_name(tensor))
            return step.weights[-1]
        if tensor.name in self._names and self._stages[tensor.name] == stage:
            return self._names[tensor.name]
        name = self._shared(tensor)
        step.inputs[name] = element_type(tensor.dtype.as_numpy_dtype)
        return name

    def _shared(self, tensor: tf.Tensor) -> str:
        """Gives a name under which later steps, and the caller, can read the tensor."""
        if tensor.name not in self._names:
            return tensor.op.name
        step = self._steps[self._stages[tensor.name]]
        if tensor.name not in step.outputs:
            dtype = element_type(tensor.dtype.as_numpy_dtype)
            step.export(self._names[tensor.name], tensor.name, dtype)
        return tensor.name
