"""A network that corrects projected votes. It sees no words, so it serves every language."""

from .repairing import final_examples

__all__ = ["final_examples"]
