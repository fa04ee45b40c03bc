"""TF Serving's REST interface. Nothing here imports TensorFlow."""

from typing import Any

import numpy as np
import orjson
import urllib3
from urllib3.exceptions import HTTPError, ProtocolError, ReadTimeoutError
from urllib3.exceptions import TimeoutError as ConnectError

from ..parsing.replies import Arrays
from .errors import ServingError, Unavailable, error_for
from .remote import RemoteParser

# As TF Serving's http_server.cc translates them. 502 is from a proxy that cannot reach the server.
_STATUS_NAMES = {
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    502: "UNAVAILABLE",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}
_CONNECT_TIMEOUT = 10.0
_HEADERS = {"Content-Type": "application/json"}


class RestParser(RemoteParser):
    """A parser at an `http://` or `https://` address."""

    def _connect(self) -> None:
        # Without retries of its own it follows no redirect, so text goes only where it was sent.
        self._connections = urllib3.PoolManager(maxsize=self.workers, retries=False)

    def _served_version(self) -> str:
        return str(_field(self._exchange("GET", "/metadata"), "model_spec", "version"))

    def _request(self, signature: str, inputs: Arrays) -> Any:
        # We send rows, since the server answers a request in columns with one indented number a
        # line.
        instances = [dict(zip(inputs, row)) for row in zip(*inputs.values())]
        request = {"signature_name": signature, "instances": instances}
        # orjson writes arrays of numbers itself, and asks `tolist` for those of strings.
        body = orjson.dumps(request, np.ndarray.tolist, orjson.OPT_SERIALIZE_NUMPY)
        return self._exchange("POST", ":predict", body)

    def _text(self, reply: Any) -> str:
        return _field(reply, "predictions", 0)

    def _exchange(self, method: str, suffix: str, body: bytes | None = None) -> Any:
        url = f"{self.address}{suffix}"
        timeout = urllib3.Timeout(connect=min(self.timeout, _CONNECT_TIMEOUT), read=self.timeout)
        try:
            response = self._connections.request(
                method, url, body=body, headers=_HEADERS, timeout=timeout
            )
        except ReadTimeoutError:
            raise self._timed_out() from None
        except ConnectError as error:
            raise Unavailable(f"cannot connect: {error.__cause__ or error}") from None
        except ProtocolError as error:
            raise Unavailable(f"the connection broke: {error.args[-1]}") from None
        except HTTPError as error:
            raise ServingError(str(error)) from None
        try:
            answer = orjson.loads(response.data)
        except ValueError:
            answer = None
        if response.status == 200 and isinstance(answer, dict):
            return answer
        message = answer.get("error") if isinstance(answer, dict) else None
        message = message or response.data[:200].decode(errors="replace")
        kind = error_for(_STATUS_NAMES.get(response.status, "UNKNOWN"))
        raise kind(f"{message} (HTTP {response.status})")


def _field(answer: Any, section: str, key: str | int) -> Any:
    try:
        return answer[section][key]
    except (LookupError, TypeError):
        raise ServingError(f"this is not an answer of TF Serving: {answer!r:.200}") from None
