"""The title, licence and copyright holder of a text, a treebank or a model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Credit:
    """What is known of a work's origin and terms. An empty field is not known.

    Attributes:
        licence: a short name such as `CC BY-SA 4.0`, or the work's own notice.
        holder: the owner of the copyright.
    """

    title: str = ""
    licence: str = ""
    holder: str = ""
