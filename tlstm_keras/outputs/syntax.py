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
        """Gives a label's column. If the model lacks `nmod:poss`, that counts as `nmod`."""
        return index.get(name, index.get(name.partition(":")[0], -1))
