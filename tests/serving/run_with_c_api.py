"""Runs a SavedModel through libtensorflow's C API, with only Python's standard library.

Arguments: the library and the version folder. It prints the library's version, and then answers
each line of standard input with the fetches. A line is JSON: `feeds` maps a tensor's name to its
shape and flat values, and `fetches` a key to a tensor's name.
"""

import ctypes as c
import json
import math
import sys

FLOAT, INT32, STRING = 1, 3, 7
NUMBERS = {FLOAT: c.c_float, INT32: c.c_int32}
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
    dtype = {str: STRING, int: INT32, float: FLOAT}[type(values[0])]
    size = c.c_size_t(len(values) * (STRING_SIZE if dtype == STRING else 4))
    dimensions = (c.c_int64 * len(shape))(*shape)
    tensor = call("AllocateTensor", dtype, dimensions, len(shape), size)
    data = call("TensorData", tensor).value
    if dtype != STRING:
        c.memmove(data, (NUMBERS[dtype] * len(values))(*values), size.value)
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
    if (dtype := call("TensorType", tensor, returns=c.c_int)) != STRING:
        return shape, list((NUMBERS[dtype] * count).from_address(data))
    texts = []
    for place in (c.c_void_p(data + i * STRING_SIZE) for i in range(count)):
        size = call("StringGetSize", place, returns=c.c_size_t)
        texts.append(c.string_at(call("StringGetDataPointer", place), size).decode())
    return shape, texts


status, graph = call("NewStatus"), call("NewGraph")
options, folder, tags = call("NewSessionOptions"), sys.argv[2].encode(), (c.c_char_p * 1)(b"serve")
session = call("LoadSessionFromSavedModel", options, None, folder, tags, 1, graph, None, status)
check()
print(call("Version", returns=c.c_char_p).decode(), flush=True)
for request in map(json.loads, sys.stdin):
    feeds, fetches = request["feeds"], request["fetches"]
    inputs = (c.c_void_p * len(feeds))(*(to_tensor(*value) for value in feeds.values()))
    outputs = (c.c_void_p * len(fetches))()
    fed = endpoints(feeds), inputs, len(feeds)
    fetched = endpoints(fetches.values()), outputs, len(fetches)
    call("SessionRun", session, None, *fed, *fetched, None, 0, None, status)
    check()
    reply = {key: from_tensor(c.c_void_p(tensor)) for key, tensor in zip(fetches, outputs)}
    print(json.dumps(reply), flush=True)
