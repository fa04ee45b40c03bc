"""Joining two trained networks into one, whose scores are a weighted sum of theirs.

Each layer of the new network is as wide as the two old ones together, and holds their weights in
separate blocks. The result is an ordinary `ParserNetwork`. Training it further fills the zeros
between the blocks, so that each half learns to use what the other sees.
"""

import dataclasses
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..description import Architecture
from .network import ParserNetwork

_E, _U, _A, _L = _WIDTHS = "embedding_width", "units", "arc_width", "label_width"
_SHARED: list[str] = []
_STATES, _GATES = [_U, _U], [_U] * 4
# For each axis of a weight, the widths of the parts that lie along it. A bias follows its kernel's
# last axis. A weight that is not listed, such as the Tensor-LSTM's, is only in the first network.
_LAYOUTS = {
    r"featuriser\.subwords\.table": (_SHARED, [_E]),
    r"encoder\.pretrained\.projection\..*": (_SHARED, [_E, *_STATES]),
    r"encoder\.tagger_lstm\..*": ([_E, _U], _GATES),
    r"encoder\.tagger\..*": (_STATES, _SHARED),
    r"encoder\.tag_embedding\..*": (_SHARED, _STATES),
    r"encoder\.lstm_\d+\..*": ([*_STATES, _U], _GATES),
    r"arcs\.root": (_SHARED, _SHARED, [_A]),
    r"arcs\.roles\..*": (_STATES, [_A, _A]),
    r"arcs\.bilinear\..*": ([_A], [_A]),
    r"arcs\.narrow\..*": (_STATES, _SHARED),
    r"labels\.roles\..*": (_STATES, [_L, _L]),
    r"labels\.logits\..*": ([_L], _SHARED),
    r"\w+\.hidden\..*": ([_E, *_STATES], _SHARED),
}
_LAST_LAYERS = {
    "encoder.tagger": "tags",
    "arcs.bilinear": "heads",
    "arcs.stack.score": "heads",
    "labels.logits": "labels",
}


class Shares(NamedTuple):
    """What a network's logits are multiplied by, for each output."""

    tags: float
    heads: float
    labels: float


def joined(
    own: ParserNetwork, own_shares: Shares, head: ParserNetwork, head_shares: Shares
) -> ParserNetwork:
    """Builds a network that multiplies both networks' probabilities, each raised to its share.

    Both halves read the jointly predicted tags, and the Tensor-LSTM refines the summed arc scores.

    Args:
        own: gives the description and all settings but the widths. It has no pretrained encoder.
        head: has a pretrained encoder and the same tags and labels, but no Tensor-LSTM or
            further output.
    """
    sizes = own.architecture, head.architecture
    widths: dict[str, Any] = {name: sum(getattr(half, name) for half in sizes) for name in _WIDTHS}
    architecture = dataclasses.replace(sizes[0], pretrained=sizes[1].pretrained, **widths)
    network = ParserNetwork(architecture, description=own.description)
    halves = (own.named_weights(), own_shares), (head.named_weights(), head_shares)
    for name, weight in network.named_weights().items():
        values = np.zeros(weight.shape, np.float32)
        for side, (weights, shares) in enumerate(halves):
            if name in weights:
                part = weights[name].numpy()
                if output := _LAST_LAYERS.get(name.rpartition(".")[0]):
                    part = part * getattr(shares, output)
                values[_block(name, part.shape, sizes, side)] += part
        weight.assign(values)
    return network


def _block(
    name: str, shape: Sequence[int], sizes: Sequence[Architecture], side: int
) -> tuple[np.ndarray, ...]:
    """Gives the index at which one half's weight, of that shape, lies in the joint weight."""
    layouts = (axes for pattern, axes in _LAYOUTS.items() if re.fullmatch(pattern, name))
    axes = next(layouts, [_SHARED] * len(shape))[-len(shape) :]
    places = []
    for parts, length in zip(axes, shape):
        lengths = np.array([getattr(half, part) for part in parts for half in sizes], int)
        owner = np.repeat(np.tile([0, 1], len(parts)), lengths)
        places.append(np.flatnonzero(owner == side) if parts else np.arange(length))
    return np.ix_(*places)
