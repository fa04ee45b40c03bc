"""What the REST and gRPC clients share: keeping to one version, request sizes and retries."""

import abc
import random
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ..parsing.replies import Arrays
from ..support.progress import log
from .address import Address
from .client import ExportedParser
from .errors import NotFound, ServingError, Unavailable
from .gate import RequestGate
from .layout import DESCRIBE, REFUSAL, Export
from .replies import checked, joined, read_outputs

# In seconds. export/compose.yaml gives the server the same limit for a request.
TIMEOUT = 120.0
# TF Serving opens its ports only when it has loaded the model and warmed it up.
STARTUP = 30.0
# The pause doubles each time, so that the retries are over in about three seconds.
RETRIES = 4
_FIRST_PAUSE = 0.2

Answer = TypeVar("Answer")


class RemoteParser(ExportedParser):
    """A parser on a TF Serving server.

    Every request names the same version number, so that a parse never mixes two versions.

    Attributes:
        address: with the version that the server chose when the parser was opened.
        max_sentences: the most in one request. A batching server refuses more than its
            `max_batch_size`.
    """

    max_sentences = 64

    def __init__(self, address: Address, timeout: float, retries: int, startup: float) -> None:
        self.address, self.timeout, self.retries = address, timeout, retries
        self._gate = RequestGate(cheap_cells=self.max_cells)
        self._connect()
        version = self._version_once_started(startup if retries else 0)
        self.address = replace(address, version=version, label=None)
        one_row = {"rows": np.zeros(1, np.int32)}
        text = self._retried(lambda: self._text(self._request(DESCRIBE, one_row)))
        super().__init__(Export.from_json(text, address))

    @abc.abstractmethod
    def _connect(self) -> None:
        """Opens the connection pool or channel that requests go through."""

    @abc.abstractmethod
    def _served_version(self) -> str:
        """Asks the server for the number of the version that answers at `address`."""

    @abc.abstractmethod
    def _request(self, signature: str, inputs: Arrays) -> Any:
        """Sends one request, and returns the reply in a form that `read_outputs` takes."""

    @abc.abstractmethod
    def _text(self, reply: Any) -> str | bytes:
        """Extracts the description from the reply of `DESCRIBE`."""

    def _version_once_started(self, seconds: float) -> str:
        deadline, announced = time.monotonic() + seconds, False
        while True:
            try:
                return self._retried(self._served_version)
            except Unavailable:
                if time.monotonic() >= deadline:
                    raise
            if not announced:
                log.info("Waiting up to %g seconds for %s to start", seconds, self.address)
                announced = True

    def _run(self, signature: str, inputs: Arrays) -> Arrays:
        count, width = inputs["words"].shape
        parts = []
        for start in range(0, count, self.max_sentences):
            rows = slice(start, start + self.max_sentences)
            longest = inputs["lengths"][rows].max()
            part = {
                name: array[rows] if name == "lengths" else array[rows, :longest]
                for name, array in inputs.items()
            }
            try:
                parts.append(self._retried(partial(self._parse, signature, part)))
            except NotFound as error:
                raise NotFound(
                    f"{error}; if a new version has replaced it, load it again"
                ) from None
        return joined(parts, width)

    def _parse(self, signature: str, inputs: Arrays) -> Arrays:
        rows, width = inputs["words"].shape
        with self._gate.admit((rows, width)):
            reply = self._request(signature, inputs)
        return checked(read_outputs(reply), inputs["lengths"].tolist())

    def _retried(self, request: Callable[[], Answer]) -> Answer:
        attempt = 0
        while True:
            try:
                return request()
            except ServingError as error:
                # The graph refuses our request only if it was merged with another client's.
                passing = isinstance(error, Unavailable) or REFUSAL in str(error)
                if not passing or attempt >= self.retries:
                    raise type(error)(f"{self.address}: {' '.join(str(error).split())}") from None
            # The jitter spreads out requests that failed together.
            time.sleep(_FIRST_PAUSE * 2**attempt * random.SystemRandom().uniform(0.5, 1))
            attempt += 1

    def _timed_out(self) -> ServingError:
        # A timeout is not retried, since the server may still be working on the request.
        return ServingError(f"no answer within {self.timeout:g} seconds")
