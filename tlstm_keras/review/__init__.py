"""Checking a parser's trees in the browser, while the parser learns from the corrections.

`serve` is the command `tlstm review`. `open_session` gives the same work to a program.
"""

from .opening import open_session
from .server import ReviewServer, serve
from .session import Session

__all__ = ["ReviewServer", "Session", "open_session", "serve"]
