"""The network that training starts with."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from ..corpus import Sentence, normalise
from ..description import Architecture, Description
from ..models import ParserNetwork
from ..parsing import Parser
from ..projection.vectors import WordVectors
from ..support.errors import InputError

# Trees in which a model gets this share of the words wrong are learnt at the full rate, and so
# are this many words however well it does. Chosen on English dev and Manx training trees.
_FULL_RATE_ERRORS, _FULL_RATE_WORDS = 0.5, 50_000
_LEAST_RATE_SHARE = 0.04
# A few words say little, so they are counted as if this many more had been right.
_PRIOR_WORDS = 30


def new_network(
    architecture: Architecture, description: Description, vectors: WordVectors | None
) -> ParserNetwork:
    """Builds a network with random weights. It needs `vectors` if its architecture has any."""
    if vectors is None:
        return ParserNetwork(architecture, description=description)
    if not architecture.depth:
        raise InputError("the paper's network needs a depth of at least 1")
    architecture = dataclasses.replace(architecture, vectors=vectors.matrix.shape)
    network = ParserNetwork(architecture, description=description)
    assert network.featuriser.word_vectors is not None
    network.featuriser.word_vectors.set_vectors(list(map(normalise, vectors.words)), vectors.matrix)
    return network


def rate_share_for(parser: Parser, trees: Sequence[Sentence]) -> float:
    """Gives the share of the learning rate with which a trained parser should learn these trees.

    At the full rate, a few trees make it forget what it knew. That is worthwhile only if the trees
    contradict it.
    """
    words = sum(map(len, trees))
    if not 0 < words < _FULL_RATE_WORDS:
        return 1.0
    parsed = parser.parse([Sentence(tree.words) for tree in trees])
    wrong = sum(map(_wrong_words, trees, parsed))
    contradiction = wrong / (words + _PRIOR_WORDS) / _FULL_RATE_ERRORS
    return min(1.0, max(contradiction**3, words / _FULL_RATE_WORDS, _LEAST_RATE_SHARE))


def _wrong_words(tree: Sentence, parse: Sentence) -> int:
    """Counts the words whose parsed tag, head or label differs from one that the tree gives."""
    wrong = np.zeros(len(tree), bool)
    for column in ("tags", "heads", "labels"):
        if (given := getattr(tree, column)) is not None:
            predicted = getattr(parse, column) or "_" * len(tree)
            wrong |= [value not in ("_", ours) for value, ours in zip(given, predicted)]
    return int(wrong.sum())
