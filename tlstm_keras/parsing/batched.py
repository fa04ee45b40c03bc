"""Parsing with a network, wherever it runs: padded batches go in, and replies are decoded."""

import abc
import copy
import functools
import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, Self

import numpy as np

from ..corpus import TAGS, Sentence
from ..description import Description
from ..orthography import Orthography
from ..support.jit import compiling_postponed
from .batch_plan import plan_batches
from .lexicon_advice import advised_by_lexicon
from .parser import Analysis, Parser, Task
from .replies import Arrays, Reply, decode_reply
from .scores import Evidence

_TINY = 1e-9
# Compiling the inner loops takes 14 s, once after installing. As plain Python they take about a
# millisecond for a word, and twice that in a sentence of `_SLOW_LENGTH` words.
_MOST_UNCOMPILED_WORDS, _SLOW_LENGTH = 3000, 50


class Belief(NamedTuple):
    """A network's view of w words: `(w, 17)` probabilities of `TAGS`, and `(w, w+1)` arc scores."""

    tags: np.ndarray
    scores: np.ndarray


def pad_strings(rows: Sequence[Sequence[str]]) -> np.ndarray:
    """Makes a `(B, T)` array of strings, padded with empty ones."""
    padded = np.full((len(rows), max(map(len, rows))), "", object)
    for target, row in zip(padded, rows):
        target[: len(row)] = row
    return padded


def network_inputs(
    sentences: Sequence[Sentence], evidence: Sequence[Evidence], orthography: Orthography
) -> dict[str, np.ndarray]:
    """Makes the network's inputs for a batch.

    They are `words` and `tags`, `(B, T)` strings; `lengths`, `(B,)`; and `tag_weights`,
    `(B, T, 17)`.
    """
    words = pad_strings([orthography.known_forms(s.words) for s in sentences])
    tags, weights = np.full_like(words, ""), np.zeros((*words.shape, len(TAGS)), np.float32)
    for row, known in enumerate(evidence):
        if known.tags is not None:
            tags[row, : len(known.tags)] = ["" if tag == "_" else tag for tag in known.tags]
        if known.tag_weights is not None:
            weights[row, : len(known.tag_weights)] = known.tag_weights
    lengths = np.array(list(map(len, sentences)), np.int32)
    return {"words": words, "lengths": lengths, "tags": tags, "tag_weights": weights}


class BatchedParser(Parser):
    """A parser that gets its scores from a network, a few batches at a time.

    Attributes:
        max_words, max_cells: the most words and possible arcs in one batch.
        workers: the number of batches in flight.
    """

    max_words = 3000
    max_cells = 60_000
    # One more than the cores, since one of them is often waiting for Python's lock.
    workers = min((os.cpu_count() or 1) + 1, 4)
    _words_in_this_process = 0.0

    def __init__(self, description: Description) -> None:
        self.description = description
        self.tokenizer, self.manifest = description.tokenizer, description.manifest
        self.known_tags = description.taught_classes("tags")
        lexicon = description.lexicon
        self.advisers = [functools.partial(advised_by_lexicon, lexicon)] if lexicon else []

    def with_description(self, description: Description) -> Self:
        """Gives a parser that runs the same network with another spelling or lexicon."""
        other = copy.copy(self)
        BatchedParser.__init__(other, description)
        return other

    @abc.abstractmethod
    def _predict(self, inputs: Arrays) -> Reply:
        """Runs the network on `network_inputs`. It is called from several threads."""

    def _inputs(self, sentences: Sequence[Sentence], evidence: Sequence[Evidence]) -> Arrays:
        """Gives what `_predict` takes for a batch."""
        return network_inputs(sentences, evidence, self.description.orthography)

    def beliefs(self, tasks: Sequence[Task]) -> list[Belief]:
        """Gives each task's tag probabilities and arc scores, without choosing a tree."""
        beliefs: list[Any] = [None] * len(tasks)
        own_tags = self.description.taught_classes("tags")
        to_universal = np.equal.outer(np.array(own_tags, object), np.array(TAGS, object))
        may_postpone = self._is_little_so_far(tasks)
        for indices in self._plan(tasks):
            sentences, evidence = zip(*(tasks[index] for index in indices))
            inputs = self._inputs(sentences, evidence)
            with compiling_postponed(may_postpone):
                arrays = self._predict(inputs).arrays
            tags = np.exp(arrays["tag_scores"][..., : len(own_tags)]) @ to_universal
            tags = (tags + _TINY) * np.exp(inputs["tag_weights"])
            given = inputs["tags"][..., None] == np.array(TAGS, object)
            tags = np.where(given.any(-1, keepdims=True), given, tags / tags.sum(-1, keepdims=True))
            for index, n, own, arcs in zip(indices, inputs["lengths"], tags, arrays["scores"]):
                beliefs[index] = Belief(own[:n].astype(np.float32), arcs[:n, : n + 1])
        return beliefs

    def _plan(self, tasks: Sequence[Task]) -> list[np.ndarray]:
        lengths = np.array([len(sentence) for sentence, _ in tasks])
        return plan_batches(lengths, self.max_words, self.max_cells)

    @staticmethod
    def _is_little_so_far(chunk: Sequence[Task]) -> bool:
        """Counts a chunk's words, and says whether they are still too few to compile for."""
        lengths = np.array([len(sentence) for sentence, _ in chunk])
        BatchedParser._words_in_this_process += lengths @ (1 + lengths / _SLOW_LENGTH)
        return BatchedParser._words_in_this_process <= _MOST_UNCOMPILED_WORDS

    def _analyse_chunks(
        self, chunks: Iterator[list[Task]], decoder: str | None
    ) -> Iterator[Analysis]:
        def analyse(batch: list[Task], may_postpone: bool) -> list[Analysis]:
            sentences, evidence = zip(*batch)
            with compiling_postponed(may_postpone):
                reply = self._predict(self._inputs(sentences, evidence))
                return decode_reply(reply, sentences, evidence, self.description, decoder)

        # The workers score one chunk while this thread yields the previous one and reads the next.
        pool = ThreadPoolExecutor(self.workers)
        pending: deque[list[tuple[np.ndarray, Future[list[Analysis]]]]] = deque()
        try:
            for chunk in chunks:
                plan = self._plan(chunk)
                run = functools.partial(analyse, may_postpone=self._is_little_so_far(chunk))
                if len(plan) == 1 and not pending:
                    # Starting a thread would be much of the time that one sentence takes.
                    yield from run(chunk)
                    continue
                pending.append([(i, pool.submit(run, [chunk[k] for k in i])) for i in plan])
                if len(pending) > 1:
                    yield from _in_order(pending.popleft())
            while pending:
                yield from _in_order(pending.popleft())
        finally:
            pool.shutdown(cancel_futures=True)


def _in_order(batches: list[tuple[np.ndarray, Future[list[Analysis]]]]) -> list[Analysis]:
    analyses: list[Any] = [None] * sum(len(indices) for indices, _ in batches)
    for indices, future in batches:
        for index, analysis in zip(indices.tolist(), future.result()):
            analyses[index] = analysis
    return analyses
