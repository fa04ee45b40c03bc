"""The shipped head: a small network over XLM-R's vectors that the source treebanks have taught."""

from collections.abc import Sequence

import numpy as np

from ..models import ParserNetwork
from ..pretrained import open_encoder
from .selection import drawn

# Their mean is within a few hundredths of a deviation of the whole language's.
_SENTENCES_FOR_MEAN = 500


def adapt_to_language(network: ParserNetwork, sentences: Sequence[Sequence[str]]) -> None:
    """Has the network standardise its encoder's vectors by those of these sentences."""
    assert network.architecture.pretrained and network.encoder.pretrained
    encoder = open_encoder(network.architecture.pretrained)
    sample = drawn(sentences, _SENTENCES_FOR_MEAN, 0)
    vectors = encoder.vectors(sample, network.description.orthography)
    network.encoder.pretrained.adapt(np.concatenate(vectors))
