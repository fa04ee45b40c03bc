"""A numba type for several floats that the processor handles in one instruction.

numba vectorises long loops by itself, but it cannot keep a tile of sums in registers, and it does
not vectorise loops as short as those over a narrow layer. LLVM maps these vectors to whatever
registers the processor has. The vectors can only be used in compiled code, and nothing
checks bounds.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from ..internals.numba_hooks import inlined

# numba's annotation asks the caller for the typing context, which numba passes by itself.
intrinsic: Callable[..., Any] = extending.intrinsic

_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
CACHE_LINE_FLOATS = 16


def aligned_zeros(*shape: int) -> np.ndarray:
    """Makes a float32 array that starts on a cache line, so that no vector lies across two."""
    return _aligned(np.zeros, shape)


def aligned_empty(*shape: int) -> np.ndarray:
    """Makes such an array without clearing it."""
    return _aligned(np.empty, shape)


def _aligned(allocate: Callable[..., np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    size = math.prod(shape)
    memory = allocate(size + CACHE_LINE_FLOATS, np.float32)
    start = -(memory.ctypes.data // memory.itemsize) % CACHE_LINE_FLOATS
    return memory[start : start + size].reshape(shape)


class Vector(types.Type):
    """The type of `size` float32 numbers. `+`, `-`, `*` and `/` also take a plain number."""

    def __init__(self, size: int) -> None:
        super().__init__(f"Vector{size}")
        self.size = size


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(_FLOAT, vector.size))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: ir.Type) -> Any:
    """Gives a pointer to `array[index]`, where these are the first two arguments."""
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, arguments[0])
    indices = [
        context.cast(builder, value, own_type, types.intp)
        for value, own_type in zip(cgutils.unpack_tuple(builder, arguments[1]), index_type)
    ]
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, indices)
    return builder.bitcast(pointer, kind.as_pointer())


def _as_vector(context: Any, builder: Any, value: Any, own_type: Any, vector: Vector) -> Any:
    """Gives the value if it is a vector, and otherwise a vector filled with it."""
    if isinstance(own_type, Vector):
        return value
    blank = ir.Constant(context.get_value_type(vector), ir.Undefined)
    number = context.cast(builder, value, own_type, types.float32)
    first = builder.insert_element(blank, number, _INDEX(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_INDEX, vector.size)(None))


def loader(size: int) -> Any:
    """Makes `load(array, index)`, which reads `size` adjacent floats from that index on."""

    def load(typing_context: Any, array: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            kind = ir.VectorType(_FLOAT, size)
            return builder.load(_address(context, builder, signature, arguments, kind), align=4)

        return Vector(size)(array, index), generate

    return intrinsic(load)


def filler(size: int) -> Any:
    """Makes `fill(number)`, which gives a vector of `size` copies of the number."""

    def fill(typing_context: Any, number: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return _as_vector(context, builder, arguments[0], number, Vector(size))

        return Vector(size)(number), generate

    return intrinsic(fill)


@intrinsic
def store(typing_context: Any, array: Any, index: Any, vector: Any) -> Any:
    """Writes a vector to adjacent floats of the array, from that index on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, arguments[2].type)
        builder.store(arguments[2], address, align=4)

    return types.void(array, index, vector), generate


@intrinsic
def clip(typing_context: Any, vector: Any, lowest: Any, highest: Any) -> Any:
    """Limits each number of a vector to a range. NaN stays NaN."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = arguments[0]
        for beyond, value, own_type in zip("<>", arguments[1:], signature.args[1:]):
            limit = _as_vector(context, builder, value, own_type, vector)
            result = builder.select(builder.fcmp_ordered(beyond, result, limit), limit, result)
        return result

    return vector(vector, lowest, highest), generate


@intrinsic
def total(typing_context: Any, vector: Any) -> Any:
    """Adds up the numbers of a vector, in any order."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_FLOAT, [_FLOAT, arguments[0].type])
        name = f"llvm.vector.reduce.fadd.v{vector.size}f32"
        add_up = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(add_up, [_FLOAT(-0.0), arguments[0]], fastmath=["reassoc"])

    return types.float32(vector), generate


@inlined
def tanh(x: Any) -> Any:
    """Gives a vector's tanh to within 4e-7, by a rational function fitted on the range up to 8."""
    x = clip(x, -8, 8)
    s = x * x
    above = (((1.52924464e-8 * s + 2.1939115e-5) * s + 3.57431266e-3) * s + 0.134467945) * s + 1
    below = (((8.54768871e-7 * s + 3.41571751e-4) * s + 2.61748023e-2) * s + 0.467801243) * s + 1
    return x * above / below


@inlined
def sigmoid(x: Any) -> Any:
    """Gives a vector's logistic function."""
    return 0.5 + 0.5 * tanh(0.5 * x)


def _define(function: Callable[[Any, Any], Any], instruction: str) -> None:
    """Lets an arithmetic operator take two vectors, or a vector and a number."""

    def result_type(left: Any, right: Any) -> Vector | None:
        return next((side for side in (left, right) if isinstance(side, Vector)), None)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = (
            _as_vector(context, builder, value, own_type, signature.return_type)
            for value, own_type in zip(arguments, signature.args)
        )
        # The flag lets a product and a sum become one instruction.
        return getattr(builder, instruction)(left, right, flags=["contract"])

    type_callable(function)(lambda context: result_type)
    for sides in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        lower_builtin(function, *sides)(generate)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
