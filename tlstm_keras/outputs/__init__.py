"""The table of what a network predicts for each word, besides its head.

The table drives the network's classifiers, the batches, the losses, the replies and the export. To
add an output, write an `Output` in a file of its own and list it here.
"""

from .features import MorphologicalFeatures
from .lemmas import Lemmas
from .output import Choices, Inventory, Output
from .syntax import Labels, Tags

OUTPUTS: dict[str, Output] = {
    o.name: o for o in (Tags(), Labels(), MorphologicalFeatures(), Lemmas())
}

WORD_OUTPUTS = {name: output for name, output in OUTPUTS.items() if output.reads == "word"}
"""The outputs that are chosen after the tree. Tags and labels are chosen together with it."""

__all__ = ["OUTPUTS", "WORD_OUTPUTS", "Choices", "Inventory", "Output"]
