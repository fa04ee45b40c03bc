"""The version of each stage whose results are cached.

A cache entry's name holds the versions of its stage and of all that lead to it. Raise a number
whenever the stage's output changes. `tests/workflows/test_stages.py` fails until you do.
"""

from ..corpus.tokenizer import SPLITTING_VERSION

TRAINING = [2, SPLITTING_VERSION]
"""From trees to weights: the parsers of sources that are given as treebanks, and checkpoints."""

PARSES = [3, SPLITTING_VERSION]
"""From a parser and a source's verses to `Parses`."""

PROJECTION = [3, *PARSES]
"""From the target and the parses to a data set: pairing, clitics, alignment, votes and examples."""
