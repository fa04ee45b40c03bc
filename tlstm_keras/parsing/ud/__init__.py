"""The rules of Universal Dependencies 2: choosing trees that keep to them, and checking trees."""

from .checking import broken_rules, follows_ud
from .choosing import choose_valid
from .columns import fit_columns

__all__ = ["broken_rules", "choose_valid", "fit_columns", "follows_ud"]
