"""The warm-up requests that TF Serving runs on a new version, so that no user's is slow."""

from pathlib import Path

import numpy as np
import tensorflow as tf

from ..corpus import Sentence
from ..orthography import Orthography
from ..parsing.batched import network_inputs
from ..parsing.replies import Arrays
from .layout import PARSE, PARSE_WITH_TAGS, SCORE

# Field numbers in tensorflow_serving/apis. With them, exporting needs no tensorflow-serving-api.
_LOG_PREDICT_LOG = 6
_PREDICT_LOG_REQUEST = 1
_REQUEST_MODEL_SPEC, _REQUEST_INPUTS = 1, 2
_MODEL_SPEC_SIGNATURE_NAME = 3
_MAP_KEY, _MAP_VALUE = 1, 2

_BATCHES = ((10,), (40, 25, 10, 1))
_SIGNATURE_INPUTS = {
    PARSE: ("words", "lengths"),
    PARSE_WITH_TAGS: ("words", "lengths", "tags"),
    SCORE: ("words", "lengths", "tags", "tag_weights", "heads"),
}


def write_warmup(path: Path) -> None:
    """Writes a TFRecord file of `PredictionLog` messages for all parsing signatures."""
    path.parent.mkdir(exist_ok=True)
    with tf.io.TFRecordWriter(str(path)) as file:
        for lengths in _BATCHES:
            sentences = [Sentence([f"word{i}" for i in range(n)]) for n in lengths]
            inputs = network_inputs(sentences, (), Orthography())
            inputs["heads"] = np.full(inputs["words"].shape, -1, np.int32)
            for signature, names in _SIGNATURE_INPUTS.items():
                file.write(_prediction_log(signature, {name: inputs[name] for name in names}))


def _prediction_log(signature: str, inputs: Arrays) -> bytes:
    request = _field(_REQUEST_MODEL_SPEC, _field(_MODEL_SPEC_SIGNATURE_NAME, signature.encode()))
    for name, array in inputs.items():
        tensor = tf.make_tensor_proto(array).SerializeToString()
        entry = _field(_MAP_KEY, name.encode()) + _field(_MAP_VALUE, tensor)
        request += _field(_REQUEST_INPUTS, entry)
    return _field(_LOG_PREDICT_LOG, _field(_PREDICT_LOG_REQUEST, request))


def _field(number: int, content: bytes) -> bytes:
    """Encodes a length-delimited protobuf field whose number is below 16."""
    header, size = [number << 3 | 2], len(content)
    while size >= 0x80:
        header.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*header, size]) + content
