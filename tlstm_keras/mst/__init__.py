"""The two-stage linear parser of McDonald, Lerman & Pereira (2006), with a tagger of its own."""

from typing import TYPE_CHECKING, Any

from .model_file import is_model_file

if TYPE_CHECKING:
    from .parser import MstParser

__all__ = ["MstParser", "is_model_file"]


def __getattr__(name: str) -> Any:
    # Loading any model calls `is_model_file`, so importing this package must not load numba.
    if name == "MstParser":
        from .parser import MstParser

        return MstParser
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
