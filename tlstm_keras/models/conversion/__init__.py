"""Converts the Keras network to the graph that `runtime` runs, so that it is defined only once."""

from .tracing import converted

__all__ = ["converted"]
