"""How a request to a server fails."""


class ServingError(OSError):
    """The server could not be reached or did not give a parse. The message has its own words."""


class Unavailable(ServingError):
    """The same request may succeed in a moment."""


class NotFound(ServingError):
    """The server has no such model or version."""


def error_for(status: str) -> type[ServingError]:
    """The kind of error for the name of one of TensorFlow's status codes, over REST or gRPC.

    A full batching queue gives UNAVAILABLE, and too long a wait in it RESOURCE_EXHAUSTED. Neither
    request has run. DEADLINE_EXCEEDED is for one that ran too long, and would do so again.
    """
    kinds = {"NOT_FOUND": NotFound, "UNAVAILABLE": Unavailable, "RESOURCE_EXHAUSTED": Unavailable}
    return kinds.get(status, ServingError)
