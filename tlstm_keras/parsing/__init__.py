"""The interface that the neural, linear and served parsers share."""

from .batched import BatchedParser, decode_reply, network_inputs
from .parser import Analysis, Parser

__all__ = ["Analysis", "BatchedParser", "Parser", "decode_reply", "network_inputs"]
