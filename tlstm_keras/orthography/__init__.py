"""Turning a word as it is written into the form under which a model knows it."""

from .orthography import Orthography
from .rules import Rule, read_rules

__all__ = ["Orthography", "Rule", "read_rules"]
