"""Bible translations: reading them, and pairing their verses."""

from .bible import Bible
from .matching import match_verses
from .reading import read_bible

__all__ = ["Bible", "match_verses", "read_bible"]
