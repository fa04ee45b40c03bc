"""The choices that change a projected treebank."""

from dataclasses import dataclass
from pathlib import Path

from .. import shipped
from ..support.errors import InputError

VOTES = ("probabilities", "scores")
DECODINGS = ("late", "early")


@dataclass(frozen=True)
class Settings:
    """How the sources' parses become the target's training signal.

    Attributes:
        votes: `"probabilities"` projects arc marginals onto the sentences of each verse.
            `"scores"` projects standardised scores onto whole verses, as Schlichtkrull & Søgaard
            (2017) do.
        decoding: `"late"` keeps the votes, and `"early"` keeps only their best tree.
        blank: the share of the projected scores that is set to 0, before any repair or decoding.
        seed: picks the scores to blank. Nothing else in projection is random.
        quality_power: with probabilities, a source counts as this power of its alignment's
            quality. The default was chosen on dev files, and 0 weighs all alike.
        repair: with probabilities, the number of the shipped network that corrects the votes, or
            0 for none. The two networks learnt from different languages.
        most_sources: with probabilities, only this many sources vote: those that align best. With
            0, all do.
    """

    votes: str = "probabilities"
    decoding: str = "late"
    blank: float = 0.0
    seed: int = 0
    quality_power: float = 12
    repair: int = 1
    most_sources: int = 8

    @property
    def projects_scores(self) -> bool:
        """Whether the sources vote in the paper's way."""
        return self.votes == "scores"

    @property
    def gives_probabilities(self) -> bool:
        """Whether a row of an example's arc votes is a probability distribution, or part of one."""
        return self.decoding == "early" or not self.projects_scores

    @property
    def repair_file(self) -> Path | None:
        """The weights of the network that corrects the votes, if they are corrected."""
        return (
            shipped.repair_file(self.repair) if self.repair and not self.projects_scores else None
        )

    def __post_init__(self) -> None:
        if self.repair not in (0, *shipped.REPAIR_FOLDS):
            raise InputError(f"no repair {self.repair!r}: choose from 0, 1, 2")
        if self.votes not in VOTES:
            raise InputError(f"no votes {self.votes!r}: choose from {', '.join(VOTES)}")
        if self.decoding not in DECODINGS:
            raise InputError(f"no decoding {self.decoding!r}: choose from {', '.join(DECODINGS)}")
        if self.most_sources < 0:
            raise InputError(f"the number of sources must be 0 or more, got {self.most_sources}")
        if not 0 <= self.blank < 1:
            raise InputError(f"the share to blank must be from 0 to below 1, got {self.blank}")
