"""Bible translations: reading them, and pairing their verses."""

from . import catalogue
from .bible import Bible
from .licences import forbids_commercial_use, forbids_derived_works
from .matching import match_verses
from .reading import read_bible
from .spacing import check_spaced

__all__ = [
    "Bible",
    "catalogue",
    "check_spaced",
    "forbids_commercial_use",
    "forbids_derived_works",
    "match_verses",
    "read_bible",
]
