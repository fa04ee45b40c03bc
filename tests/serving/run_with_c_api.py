"""Runs a SavedModel through libtensorflow's C API, with only Python's standard library.

Arguments: the library and the version folder. Standard input has JSON: `feeds` maps a tensor's name
to its shape and flat values, and `fetches` a key to a tensor's name. The fetches are printed.
"""

import ctypes as c
import json
import math
import sys

FLOAT, INT32, STRING = 1, 3, 7
STRING_SIZE = 24
library = c.CDLL(sys.argv[1])


class Endpoint(c.Structure):
    _fields_ = [("operation", c.c_void_p), ("index", c.c_int)]


def call(name, *arguments, returns=c.c_void_p):
    function = getattr(library, f"TF_{name}")
    function.restype = returns
    result = function(*arguments)
    return c.c_void_p(result) if returns is c.c_void_p else result


def check():
    if call("GetCode", status, returns=c.c_int):
        sys.exit(call("Message", status, returns=c.c_char_p).decode())


def endpoints(names):
    found = []
    for name in names:
        operation, index = name.split(":")
        found.append(Endpoint(call("GraphOperationByName", graph, operation.encode()), int(index)))
        assert found[-1].operation, name
    return (Endpoint * len(found))(*found)


def to_tensor(shape, values):
    text = isinstance(values[0], str)
    size = c.c_size_t(len(values) * (STRING_SIZE if text else 4))
    dimensions = (c.c_int64 * len(shape))(*shape)
    tensor = call("AllocateTensor", STRING if text else INT32, dimensions, len(shape), size)
    data = call("TensorData", tensor).value
    if not text:
        c.memmove(data, (c.c_int32 * len(values))(*values), size.value)
        return tensor
    for i, value in enumerate(map(str.encode, values)):
        place = c.c_void_p(data + i * STRING_SIZE)
        call("StringInit", place)
        call("StringCopy", place, value, c.c_size_t(len(value)))
    return tensor


def from_tensor(tensor):
    rank = call("NumDims", tensor, returns=c.c_int)
    shape = [call("Dim", tensor, axis, returns=c.c_int64) for axis in range(rank)]
    data, count = call("TensorData", tensor).value, math.prod(shape)
    if call("TensorType", tensor, returns=c.c_int) == FLOAT:
        return shape, list((c.c_float * count).from_address(data))
    texts = []
    for place in (c.c_void_p(data + i * STRING_SIZE) for i in range(count)):
        size = call("StringGetSize", place, returns=c.c_size_t)
        texts.append(c.string_at(call("StringGetDataPointer", place), size).decode())
    return shape, texts


status, graph = call("NewStatus"), call("NewGraph")
session = call(
    *("LoadSessionFromSavedModel", call("NewSessionOptions"), None, sys.argv[2].encode()),
    *((c.c_char_p * 1)(b"serve"), 1, graph, None, status),
)
check()
replies = []
for request in json.load(sys.stdin):
    feeds, fetches = request["feeds"], request["fetches"]
    inputs = (c.c_void_p * len(feeds))(*(to_tensor(*value) for value in feeds.values()))
    outputs = (c.c_void_p * len(fetches))()
    call(
        *("SessionRun", session, None, endpoints(feeds), inputs, len(feeds)),
        *(endpoints(fetches.values()), outputs, len(fetches), None, 0, None, status),
    )
    check()
    replies.append({key: from_tensor(c.c_void_p(t)) for key, t in zip(fetches, outputs)})
json.dump({"version": call("Version", returns=c.c_char_p).decode(), "replies": replies}, sys.stdout)
