"""The version of each stage whose results are cached.

A cache entry's name holds the versions of its stage and of all that lead to it. Raise a number
whenever the stage's output changes. `tests/workflows/test_stages.py` fails until you do.
"""

from ..corpus.tokenizer import SPLITTING_VERSION

TRAINING = [2, SPLITTING_VERSION]
"""The version of training, for checkpoints and the parsers of sources given as treebanks."""

PARSES = [3, SPLITTING_VERSION]
"""The version of parsing a source's verses into `Parses`."""

PROJECTION = [3, *PARSES]
"""The version of making a data set: pairing, clitics, alignment, votes and examples."""
