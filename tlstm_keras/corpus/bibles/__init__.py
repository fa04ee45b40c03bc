"""Bible translations: reading them, and pairing their verses."""

from . import catalogue
from .bible import Bible
from .matching import match_verses
from .reading import read_bible
from .spacing import check_spaced

__all__ = ["Bible", "catalogue", "check_spaced", "match_verses", "read_bible"]
