"""Turning a word as it is written into the form under which a model knows it."""

from .orthography import Orthography, shipped_orthography

__all__ = ["Orthography", "shipped_orthography"]
