"""Parts of speech and dependency labels. `parsing.stages` chooses them together with the tree."""

from collections.abc import Mapping

from ..corpus import LABELS, TAGS
from .output import Output


class Tags(Output):
    """The UPOS column."""

    name = served_as = "tags"
    reads = "tagger"
    universal = TAGS


class Labels(Output):
    """The DEPREL column."""

    name = served_as = "labels"
    reads = "arc"
    universal = LABELS

    def column(self, index: Mapping[str, int], name: str) -> int:
        """A label such as `nmod:poss` that the model lacks counts as `nmod`."""
        return index.get(name, index.get(name.partition(":")[0], -1))
