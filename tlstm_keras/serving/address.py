"""The URL of a served model."""

import re
from dataclasses import dataclass
from typing import Self

from ..support.errors import InputError

_URL = re.compile(
    r"(?P<scheme>https?|grpc)://(?P<host>[^/@?#\s]+)(?P<prefix>(?:/[^/?#\s]+)*?)"
    r"/v1/models/(?P<name>[^/:?#\s]+)"
    r"(?:/versions/(?P<version>[0-9]{1,18})|/labels/(?P<label>[^/:?#\s]+))?(?::predict|/)?"
)


@dataclass(frozen=True)
class Address:
    """The address of a model in TF Serving's REST form, which we use for gRPC too.

    Attributes:
        host: with its port.
        prefix: the path under which a reverse proxy offers the server.
    """

    scheme: str
    host: str
    prefix: str
    name: str
    version: str | None = None
    label: str | None = None

    @classmethod
    def parse(cls, url: str) -> Self:
        if match := _URL.fullmatch(url):
            return cls(**match.groupdict())
        raise InputError(
            f"{url}: expected http://HOST:PORT/v1/models/NAME, or the same with https or grpc, "
            "and optionally /versions/NUMBER or /labels/LABEL after it"
        )

    def __str__(self) -> str:
        url = f"{self.scheme}://{self.host}{self.prefix}/v1/models/{self.name}"
        if self.version:
            return f"{url}/versions/{self.version}"
        return f"{url}/labels/{self.label}" if self.label else url
