"""The interface that the neural, linear and served parsers share."""

from .batched import BatchedParser
from .parser import Analysis, Parser

__all__ = ["Analysis", "BatchedParser", "Parser"]
