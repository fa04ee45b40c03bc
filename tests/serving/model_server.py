"""A stand-in for `tensorflow_model_server` on loopback, for tests and benchmarks.

It runs the real SavedModel in a session, by the tensor names of its signatures, and follows the
server's REST and gRPC forms: routes, JSON layout, number format, status codes and batching rules.
"""

import json
import re
import socket
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import grpc
import numpy as np
import tensorflow as tf
from google.protobuf.json_format import MessageToDict
from tensorflow_serving.apis import get_model_metadata_pb2 as metadata_pb2
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

_ROUTE = re.compile(r"/v1/models/([^/:]+)(?:/versions/(\d+)|/labels/(\w+))?(:predict|/metadata)")
_HTTP_STATUS = {
    "INVALID_ARGUMENT": 400,
    "NOT_FOUND": 404,
    "RESOURCE_EXHAUSTED": 429,
    "INTERNAL": 500,
    "UNAVAILABLE": 503,
    "DEADLINE_EXCEEDED": 504,
}
_JSON_TYPES = {tf.string: {str}, tf.int32: {int}, tf.float32: {int, float}}
_PROTO_FIELDS = {tf.string: "string_val", tf.int32: "int_val", tf.float32: "float_val"}


class Failure(Exception):
    def __init__(self, code, message):
        super().__init__(message)
        self.code = code


class Servable:
    """One loaded version."""

    def __init__(self, folder):
        self.session = tf.compat.v1.Session(graph=tf.Graph())
        with self.session.graph.as_default():
            self.meta_graph = tf.compat.v1.saved_model.load(self.session, ["serve"], str(folder))
        self.signatures = self.meta_graph.signature_def

    def signature(self, name):
        if (name := name or "serving_default") not in self.signatures:
            raise Failure("INVALID_ARGUMENT", f'Serving signature name: "{name}" not found')
        return self.signatures[name]

    def run(self, name, inputs):
        signature = self.signature(name)
        if set(inputs) != set(signature.inputs):
            raise Failure("INVALID_ARGUMENT", f"keys must be equal to: {sorted(signature.inputs)}")
        feeds = {signature.inputs[key].name: value for key, value in inputs.items()}
        try:
            return self.session.run({k: v.name for k, v in signature.outputs.items()}, feeds)
        except (tf.errors.InvalidArgumentError, ValueError) as error:
            raise Failure("INVALID_ARGUMENT", str(error)) from None


class _Batch:
    """Requests that will run together, and the outputs for all their rows."""

    def __init__(self):
        self.requests, self.rows, self.outputs = [], 0, Future()


class ModelServer:
    """Serves the model `parser` at the URLs `rest` and `grpc`.

    Attributes:
        servables: by version number. `labels` maps a label to one of those numbers.
        neighbours: for each of the next parse requests, another user's inputs to merge it with.
        faults: for each of the next parse requests, a `Failure`, or over REST "drop" (hang up),
            "cut" (hang up in mid-reply) or bytes to answer with; "stall" waits until the end.
        requests: the version, signature and inputs of each request that reached the model.
        batches: the shape of the words of each batch that ran, after merging and padding.
        batch_timeout: the seconds for which a batch takes in further requests, unless it is full.
        reply_bytes: the size of the last reply.
    """

    max_batch_size = 64
    batch_timeout = 0.0

    def __init__(self, servables, *, loading=False):
        """With `loading`, the ports stay shut until `open_ports` is called."""
        self.servables, self.labels = dict(servables), {}
        self.neighbours, self.faults, self.requests, self.batches = [], [], [], []
        self.reply_bytes = 0
        self._loading, self._closing = loading, threading.Event()
        self._open_batches, self._queue = {}, threading.Condition()

    @classmethod
    def of(cls, folder):
        return cls({int(Path(folder).name): Servable(folder)})

    def __enter__(self):
        # A port that is bound refuses connections until it listens.
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _RestHandler, bind_and_activate=False)
        self._http.models = self
        self._http.server_bind()
        self._grpc_port = socket.socket()
        self._grpc_port.bind(("127.0.0.1", 0))
        self._grpc_host = f"127.0.0.1:{self._grpc_port.getsockname()[1]}"
        self.grpc = f"grpc://{self._grpc_host}/v1/models/parser"
        self.rest = f"http://127.0.0.1:{self._http.server_port}/v1/models/parser"
        if not self._loading:
            self.open_ports()
        return self

    def open_ports(self):
        self._loading = False
        self._grpc = grpc.server(ThreadPoolExecutor(8))
        prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(_Grpc(self), self._grpc)
        self._grpc_port.close()
        self._grpc.add_insecure_port(self._grpc_host)
        self._grpc.start()
        self._http.server_activate()
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self._closing.set()
        if not self._loading:
            self._http.shutdown()
            self._grpc.stop(0).wait()
        self._http.server_close()
        self._grpc_port.close()

    def find(self, name, version, label):
        wanted = f"Specific({name}, {version})" if version is not None else f"Latest({name})"
        if label and (version := self.labels.get(label)) is None:
            raise Failure("INVALID_ARGUMENT", f"Unrecognized servable version label: {label}")
        version = max(self.servables) if version is None else int(version)
        if name != "parser" or version not in self.servables:
            raise Failure("NOT_FOUND", f"Servable not found for request: {wanted}")
        return version

    def metadata(self, version):
        reply = metadata_pb2.GetModelMetadataResponse()
        reply.model_spec.name, reply.model_spec.version.value = "parser", version
        signatures = metadata_pb2.SignatureDefMap(signature_def=self.servables[version].signatures)
        reply.metadata["signature_def"].Pack(signatures)
        return reply

    def next_fault(self, signature):
        fault = self.faults.pop(0) if self.faults and signature != "describe" else None
        if isinstance(fault, Failure):
            raise fault
        if fault == "stall":
            self._closing.wait()
            return "drop"
        return fault

    def predict(self, version, signature, inputs):
        self.requests.append((version, signature, inputs))
        sizes = {len(array) if array.ndim else 0 for array in inputs.values()}
        if len(sizes) != 1 or not 0 < (size := sizes.pop()) <= self.max_batch_size:
            limit = f"maximum input batch size {self.max_batch_size}"
            raise Failure("INVALID_ARGUMENT", f"Task sizes are unequal or larger than {limit}")
        key = version, signature
        with self._queue:
            batch = self._open_batches.get(key)
            if batch is None or batch.rows + size > self.max_batch_size:
                batch = self._open_batches[key] = _Batch()
            start = batch.rows
            batch.requests.append(inputs)
            batch.rows += size
            self._queue.notify_all()

            def closed():
                return self._open_batches.get(key) is not batch

            # The first request of a batch waits for others, and then runs it.
            if start == 0:
                self._queue.wait_for(
                    lambda: closed() or batch.rows == self.max_batch_size, self.batch_timeout
                )
                if not closed():
                    del self._open_batches[key]
        if start == 0:
            try:
                batch.outputs.set_result(self._run(version, signature, batch.requests))
            except Exception as error:
                batch.outputs.set_exception(error)
        return {name: array[start : start + size] for name, array in batch.outputs.result().items()}

    def _run(self, version, signature, requests):
        if self.neighbours and signature != "describe":
            requests = [*requests, self.neighbours.pop(0)]
        inputs = requests[0]
        if len(requests) > 1:
            inputs = {key: _merged(*(request[key] for request in requests)) for key in inputs}
        if "words" in inputs:
            self.batches.append(inputs["words"].shape)
        outputs = self.servables[version].run(signature, inputs)
        if any(len(o) != len(next(iter(inputs.values()))) for o in outputs.values()):
            raise Failure("INTERNAL", "Batched output tensor's 0th dimension is not the inputs'")
        return outputs


def _merged(*tensors):
    """One batch, as `pad_variable_length_inputs` makes it: each is padded with its first item."""
    shape = np.max([tensor.shape for tensor in tensors], 0)[1:]
    padded = [np.full((len(t), *shape), t.flat[0], t.dtype) for t in tensors]
    for target, tensor in zip(padded, tensors):
        target[tuple(map(slice, tensor.shape))] = tensor
    return np.concatenate(padded)


def _json(array):
    """A float has six digits if they give it back, and otherwise nine."""
    if array.ndim > 1:
        return f"[{', '.join(map(_json, array))}]"
    if array.dtype == np.int32:
        return json.dumps(array.tolist())
    if array.dtype == object:
        texts = np.vectorize(bytes.decode, otypes=[object])(array)
        return json.dumps(texts.tolist(), ensure_ascii=False)
    values = array.tolist()
    short = [f"{value:g}" for value in values]
    exact = (np.array(short, np.float32) == array).tolist()
    texts = [text if ok else f"{value:.9g}" for text, ok, value in zip(short, exact, values)]
    return f"[{', '.join(t + '.0' if t.lstrip('-').isdigit() else t for t in texts)}]"


class _RestHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        models, status, fault = self.server.models, 200, None
        try:
            route = _ROUTE.fullmatch(self.path)
            if not route or (self.command == "POST") != (route[4] == ":predict"):
                raise Failure("INVALID_ARGUMENT", f"Malformed request: {self.command} {self.path}")
            version = models.find(*route.groups()[:3])
            if self.command == "GET":
                reply = MessageToDict(models.metadata(version), preserving_proto_field_name=True)
                data = json.dumps(reply).encode()
            else:
                request = json.loads(body)
                fault = models.next_fault(request.get("signature_name"))
                if fault == "drop":
                    self.close_connection = True
                    return
                data = fault if isinstance(fault, bytes) else self._predict(version, request)
        except Failure as failure:
            status, data = _HTTP_STATUS[failure.code], json.dumps({"error": str(failure)}).encode()
        models.reply_bytes = len(data)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if fault == "cut" else data)
        self.close_connection |= fault == "cut"

    do_POST = do_GET

    def _predict(self, version, request):
        models, name = self.server.models, request.get("signature_name", "")
        rows = request.get("instances")
        columns = {k: [row[k] for row in rows] for k in rows[0]} if rows else request["inputs"]
        inputs = {key: np.array(values, object) for key, values in columns.items()}
        for key, spec in models.servables[version].signature(name).inputs.items():
            dtype = tf.as_dtype(spec.dtype)
            if key not in inputs or not set(map(type, inputs[key].flat)) <= _JSON_TYPES[dtype]:
                raise Failure("INVALID_ARGUMENT", f"{key} is missing, ragged or of the wrong type")
            inputs[key] = inputs[key].astype(dtype.as_numpy_dtype)
        outputs = models.predict(version, name, inputs)

        def entry(index):
            if len(outputs) == 1:
                return _json(next(iter(outputs.values()))[index, ...])
            lines = [f'{"":12}"{key}": {_json(array[index])}' for key, array in outputs.items()]
            return "{\n" + ",\n".join(lines) + "\n        }"

        if not rows:
            return f'{{"outputs": {entry(slice(None))}}}'.encode()
        entries = ",\n        ".join(map(entry, range(len(rows))))
        return f'{{\n    "predictions": [\n        {entries}\n    ]\n}}'.encode()

    def log_message(self, *_):
        pass


class _Grpc(prediction_service_pb2_grpc.PredictionServiceServicer):
    def __init__(self, models):
        self.models = models

    def GetModelMetadata(self, request, context):
        if request.metadata_field != ["signature_def"]:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "Metadata field is not supported")
        return self._answer(request, context, lambda version, _: self.models.metadata(version))

    def Predict(self, request, context):
        return self._answer(request, context, self._predict)

    def _answer(self, request, context, method):
        spec = request.model_spec
        version = spec.version.value if spec.HasField("version") else None
        try:
            reply = method(self.models.find(spec.name, version, spec.version_label), request)
        except Failure as failure:
            context.abort(grpc.StatusCode[failure.code], str(failure)[:1024])
        self.models.reply_bytes = reply.ByteSize()
        return reply

    def _predict(self, version, request):
        name = request.model_spec.signature_name
        self.models.next_fault(name)
        for key, spec in self.models.servables[version].signature(name).inputs.items():
            if key not in request.inputs or request.inputs[key].dtype != spec.dtype:
                raise Failure("INVALID_ARGUMENT", f"{key} is missing or of the wrong type")
        inputs = {key: tf.make_ndarray(tensor) for key, tensor in request.inputs.items()}
        reply = predict_pb2.PredictResponse()
        reply.model_spec.name, reply.model_spec.version.value = "parser", version
        for key, array in self.models.predict(version, name, inputs).items():
            # The server fills the typed fields, and leaves `tensor_content` empty.
            tensor = reply.outputs[key]
            tensor.dtype = tf.as_dtype(array.dtype).as_datatype_enum
            tensor.tensor_shape.CopyFrom(tf.TensorShape(array.shape).as_proto())
            getattr(tensor, _PROTO_FIELDS[tf.as_dtype(array.dtype)]).extend(array.ravel().tolist())
        return reply
