"""The head: a small network over a pretrained encoder's vectors. One for XLM-R is shipped."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..corpus.example import Example
from ..description import Architecture, Description, Pretrained
from ..models import ParserNetwork
from ..models.keras_scorer import load_network
from ..pretrained import XLM_R, open_encoder
from ..shipped import HEAD_FILE
from .selection import drawn

HEAD_WIDTHS: dict[str, Any] = {
    "embedding_width": 128,
    "units": 128,
    "arc_width": 128,
    "label_width": 160,
}
"""The widths of the shipped head, and so of any network that starts from it."""

# The mean of this many sentences is within a few hundredths of a deviation of the whole language's.
_SENTENCES_FOR_MEAN = 500


def new_head(
    pretrained: Pretrained,
    architecture: Architecture,
    description: Description,
    examples: Sequence[Example],
) -> ParserNetwork:
    """Makes a network that reads an encoder's vectors, standardised by those of the examples.

    For XLM-R it has the shipped head's widths and weights. For any other encoder it is untrained.
    """
    if pretrained.is_same_as(XLM_R):
        architecture = replace(architecture, pretrained=pretrained, **HEAD_WIDTHS)
        network = load_network(HEAD_FILE).redescribed(description, architecture)
    else:
        architecture = replace(architecture, pretrained=pretrained)
        network = ParserNetwork(architecture, description=description)
    sentences = [example.undisguised or example.words for example in examples]
    open_encoder(pretrained).prepare(sentences, description.orthography)
    adapt_to_language(network, sentences)
    return network


def head_beside(
    own: ParserNetwork, pretrained: Pretrained, examples: Sequence[Example]
) -> ParserNetwork:
    """Makes a `new_head` with the tags, labels and spelling of the network that it will join."""
    known = own.description
    inventories = {name: known.inventories[name] for name in ("tags", "labels")}
    description = Description(inventories, orthography=known.orthography, ud_rules=known.ud_rules)
    architecture = replace(own.architecture, depth=0, encoder_depth=1)
    return new_head(pretrained, architecture, description, examples)


def adapt_to_language(network: ParserNetwork, sentences: Sequence[Sequence[str]]) -> None:
    """Sets the mean and deviation that standardise the encoder's vectors, from these sentences."""
    assert network.architecture.pretrained and network.encoder.pretrained
    encoder = open_encoder(network.architecture.pretrained)
    sample = drawn(sentences, _SENTENCES_FOR_MEAN, 0)
    vectors = encoder.vectors(sample, network.description.orthography)
    network.encoder.pretrained.adapt(np.concatenate(vectors))
