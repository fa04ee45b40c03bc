"""The interface that the neural, linear and served parsers share."""

from .parser import Analysis, Parser

__all__ = ["Analysis", "Parser"]
