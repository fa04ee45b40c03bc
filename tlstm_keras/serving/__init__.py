"""Exported parsers: clients for them, and the decoder of their replies.

Importing this loads no TensorFlow. `tlstm_keras.export` writes an export.
"""

from ..advising import with_translator
from ..parsing import Parser
from .address import Address
from .errors import ServingError
from .remote import RETRIES, STARTUP, TIMEOUT
from .replies import decode

__all__ = ["ServingError", "decode", "open_parser"]


def open_parser(
    location: str, *, timeout: float = TIMEOUT, retries: int = RETRIES, startup: float = STARTUP
) -> Parser:
    """Opens the parser at an `http://`, `https://` or `grpc://` URL, or in a SavedModel folder.

    Where `location` names no version, the parser takes the newest and keeps to it.

    Args:
        timeout: the seconds to wait for the answer to one request.
        retries: how often to repeat a request that met a broken connection or a busy server.
        startup: the seconds to wait for a server that is starting, unless `retries` is 0.
    """
    if "://" not in str(location):
        from .local import SavedModelParser

        return with_translator(SavedModelParser(location))
    address = Address.parse(location)
    if address.scheme == "grpc":
        from .grpc_client import GrpcParser

        return with_translator(GrpcParser(address, timeout, retries, startup))
    from .rest_client import RestParser

    return with_translator(RestParser(address, timeout, retries, startup))
