"""The errors of a request to a server."""


class ServingError(OSError):
    """The server could not be reached or did not give a parse. The message quotes the server."""


class Unavailable(ServingError):
    """The server is busy or unreachable, and the same request may succeed in a moment."""


class NotFound(ServingError):
    """The server has no such model or version."""


def error_for(status: str) -> type[ServingError]:
    """Gives the error class for the name of a TensorFlow status code, from REST or gRPC.

    A full batching queue gives UNAVAILABLE, and too long a wait in it RESOURCE_EXHAUSTED. Neither
    request has run. DEADLINE_EXCEEDED is for one that ran too long, and would do so again.
    """
    kinds = {"NOT_FOUND": NotFound, "UNAVAILABLE": Unavailable, "RESOURCE_EXHAUSTED": Unavailable}
    return kinds.get(status, ServingError)
