"""TF Serving's gRPC interface. Its messages come with the `grpc` extra, and import TensorFlow."""

import time
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from ..parsing.replies import Arrays
from ..support.errors import InputError
from .errors import error_for
from .remote import RemoteParser

try:
    import grpc
    import tensorflow as tf
    from tensorflow_serving.apis.get_model_metadata_pb2 import GetModelMetadataRequest
    from tensorflow_serving.apis.model_pb2 import ModelSpec
    from tensorflow_serving.apis.predict_pb2 import PredictRequest
    from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub
except ModuleNotFoundError as error:
    raise InputError(f"a grpc:// URL needs `pip install 'tlstm-keras[grpc]'` ({error})") from None

_OPTIONS = {
    # The default of 4 MB is too little for the scores of a thousand words.
    "grpc.max_receive_message_length": -1,
    # As over REST, text goes only where it was sent.
    "grpc.enable_http_proxy": 0,
    # The default of a second would outlast most of our retries.
    "grpc.initial_reconnect_backoff_ms": 100,
    # The default of two minutes would miss a server that has started meanwhile.
    "grpc.max_reconnect_backoff_ms": 1000,
}


class GrpcParser(RemoteParser):
    """A parser at a `grpc://` address, without TLS."""

    def _connect(self) -> None:
        channel = grpc.insecure_channel(self.address.host, list(_OPTIONS.items()))
        self._stub = PredictionServiceStub(channel)

    def _served_version(self) -> str:
        request = GetModelMetadataRequest(model_spec=self._spec(), metadata_field=["signature_def"])
        return str(self._exchange(self._stub.GetModelMetadata, request).model_spec.version.value)

    def _request(self, signature: str, inputs: Arrays) -> Any:
        tensors = {name: tf.make_tensor_proto(array) for name, array in inputs.items()}
        request = PredictRequest(model_spec=self._spec(signature), inputs=tensors)
        return self._exchange(self._stub.Predict, request)

    def _text(self, reply: Any) -> bytes:
        return b"".join(reply.outputs["description"].string_val)

    def _spec(self, signature: str = "") -> ModelSpec:
        spec = ModelSpec(name=unquote(self.address.name), signature_name=signature)
        if self.address.version:
            spec.version.value = int(self.address.version)
        elif self.address.label:
            spec.version_label = unquote(self.address.label)
        return spec

    def _exchange(self, method: Callable[..., Any], request: object) -> Any:
        deadline = time.monotonic() + self.timeout
        try:
            return method(request, timeout=self.timeout)
        except grpc.RpcError as error:
            if time.monotonic() >= deadline:
                raise self._timed_out() from None
            status = error.code().name
            raise error_for(status)(f"{error.details()} (gRPC {status})") from None
