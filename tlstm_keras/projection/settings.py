"""The choices that change a projected treebank."""

from dataclasses import dataclass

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
        blank: the share of the projected scores that is set to 0, before any decoding.
        seed: picks the scores to blank. Nothing else in projection is random.
        quality_power: with probabilities, a source counts as this power of its alignment's
            quality. The default was chosen on dev files, and 0 weighs all alike.
        light_verbs: with probabilities, make a light verb the head of its noun.
    """

    votes: str = "probabilities"
    decoding: str = "late"
    blank: float = 0.0
    seed: int = 0
    quality_power: float = 12
    light_verbs: bool = True

    @property
    def projects_scores(self) -> bool:
        """Whether the sources vote in the paper's way."""
        return self.votes == "scores"

    @property
    def gives_probabilities(self) -> bool:
        """Whether a row of an example's arc votes is a probability distribution, or part of one."""
        return self.decoding == "early" or not self.projects_scores

    def __post_init__(self) -> None:
        if self.votes not in VOTES:
            raise InputError(f"no votes {self.votes!r}: choose from {', '.join(VOTES)}")
        if self.decoding not in DECODINGS:
            raise InputError(f"no decoding {self.decoding!r}: choose from {', '.join(DECODINGS)}")
        if not 0 <= self.blank < 1:
            raise InputError(f"the share to blank must be from 0 to below 1, got {self.blank}")
