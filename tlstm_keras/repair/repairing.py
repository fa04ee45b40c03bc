"""Running the repair network over a projected text."""

import functools
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import tensorflow as tf

from ..corpus.example import Example
from ..models.execution import run_graph, traced
from ..parsing.batch_plan import plan_batches
from ..projection import Settings
from ..projection.examples import best_tree
from ..projection.plan import all_examples
from ..projection.text import Text
from ..projection.voting import Votes
from .features import WORD_FEATURES, WordFeatures
from .network import RepairNetwork

INPUT_SIGNATURE = {
    "features": tf.TensorSpec([None, None, WORD_FEATURES], tf.float32, "features"),
    "votes": tf.TensorSpec([None, None, None], tf.float32, "votes"),
    "lengths": tf.TensorSpec([None], tf.int32, "lengths"),
}
# A batch has the same limits as in parsing.
_MAX_WORDS, _MAX_CELLS = 3000, 60_000
# Smaller votes decide nothing, and would keep a data set from compressing.
_SMALLEST_VOTE = 0.01
# The sources keep this share of the votes, since the network overrules them wrongly where a
# language is unlike all that it has seen. They were chosen on the field set's tuning trees.
_SOURCES_SHARE = {"heads": 0.25, "tags": 0.6, "labels": 0.6}


def final_examples(target: Text, votes: Votes, settings: Settings) -> Iterable[Example]:
    """Makes a data set's examples from all sources' summed votes, and repairs them if asked."""
    if settings.repair_file is None:
        return all_examples(target, votes, settings)
    voted = all_examples(target, votes, replace(settings, decoding="late"))
    examples = repaired(voted, settings.repair_file)
    if settings.decoding == "late":
        return examples
    return (replace(e, votes={**e.votes, "heads": best_tree(e.votes["heads"])}) for e in examples)


def repaired(examples: Iterable[Example], weights: Path) -> list[Example]:
    """Corrects the votes of all the examples of one text, with the network in that file."""
    examples = list(examples)
    features, graph = WordFeatures(examples), _graph(weights)

    def repair(batch: np.ndarray) -> None:
        inputs = network_inputs([(features[i], examples[i].votes["heads"]) for i in batch])
        votes = run_graph(graph, inputs)
        for row, index in enumerate(batch):
            size = len(examples[index])
            own = {name: array[row, :size] for name, array in votes.items()}
            own["heads"] = own["heads"][:, : size + 1]
            for name, share in _SOURCES_SHARE.items():
                own[name] = (1 - share) * own[name] + share * examples[index].votes[name]
            examples[index] = replace(examples[index], votes=own)

    batches = plan_batches(np.array(list(map(len, examples))), _MAX_WORDS, _MAX_CELLS)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(repair, batches))
    return examples


def network_inputs(sentences: Sequence[tuple[np.ndarray, np.ndarray]]) -> dict[str, np.ndarray]:
    """Makes a batch from each sentence's `(w, WORD_FEATURES)` features and `(w, w+1)` votes."""
    features, votes = zip(*sentences)
    lengths = np.array(list(map(len, votes)), np.int32)
    return {"features": padded(features), "votes": padded(votes), "lengths": lengths}


def padded(matrices: Sequence[np.ndarray], filler: float = 0.0) -> np.ndarray:
    """Stacks matrices of different shapes."""
    shape = np.max([matrix.shape for matrix in matrices], 0)
    batch = np.full((len(matrices), *shape), filler, np.float32)
    for own, matrix in zip(batch, matrices):
        own[: matrix.shape[0], : matrix.shape[1]] = matrix
    return batch


@functools.cache
def _graph(weights: Path) -> Callable[..., dict[str, tf.Tensor]]:
    network = RepairNetwork()
    with np.load(weights) as stored:
        for name, weight in network.named_weights().items():
            weight.assign(stored[name].astype(np.float32))

    def votes(**inputs: tf.Tensor) -> dict[str, tf.Tensor]:
        beliefs = {name: tf.nn.softmax(logits) for name, logits in network(inputs).items()}
        return {name: tf.where(p < _SMALLEST_VOTE, 0.0, p) for name, p in beliefs.items()}

    return traced(votes, **INPUT_SIGNATURE)
