"""How a request to a server fails."""


class ServingError(OSError):
    """The server could not be reached or did not give a parse. The message has its own words."""


class Unavailable(ServingError):
    """The same request may succeed in a moment."""


class NotFound(ServingError):
    """The server has no such model or version."""
