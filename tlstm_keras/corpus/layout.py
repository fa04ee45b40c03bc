"""The user's description of their interlinear files, for what cannot be detected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..support.errors import InputError
from .categories import Categories

ROLES = ("text", "word", "morpheme", "gloss", "pos", "lemma", "translation", "id", "speaker")
"""What a tier or a marker may hold."""


@dataclass(frozen=True)
class Layout:
    """The user's choices for reading FLEx, ELAN and Toolbox files.

    Attributes:
        tiers: for some of `ROLES`, the names of the tiers or markers that have the role, such as
            `{"text": ["tx"], "translation": ["ft:es"]}`. The name "none" leaves a role unfilled.
        categories: maps the files' own names for parts of speech to UPOS tags.
    """

    tiers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    categories: Categories = field(default_factory=Categories)

    def __post_init__(self) -> None:
        for role in self.tiers.keys() - ROLES:
            raise InputError(f"a tier has no role {role!r}: choose from {', '.join(ROLES)}")

    def names(self, role: str) -> tuple[str, ...]:
        """Gives the names chosen for a role, without the backslash of a marker."""
        names = self.tiers.get(role, ())
        return tuple(name.lstrip("\\") for name in ([names] if isinstance(names, str) else names))
