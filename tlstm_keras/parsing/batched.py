"""Parsing with a network, wherever it runs: padded batches go in, and replies are decoded."""

import abc
import os
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from .. import trees
from ..corpus import Sentence, normalise
from .batch_plan import plan_batches
from .parser import Analysis, Parser

Arrays = Mapping[str, np.ndarray]


def pad_strings(rows: Sequence[Sequence[str]]) -> np.ndarray:
    """`(B, T)` strings, padded with empty ones."""
    padded = np.full((len(rows), max(map(len, rows))), "", object)
    for target, row in zip(padded, rows):
        target[: len(row)] = row
    return padded


def network_inputs(sentences: Sequence[Sentence], keep_tags: bool = False) -> dict[str, np.ndarray]:
    """`words` and `tags`, `(B, T)` strings, and `lengths`, `(B,)`. An empty tag is predicted."""
    words = pad_strings([list(map(normalise, sentence.words)) for sentence in sentences])
    tags = pad_strings([s.tags or () for s in sentences]) if keep_tags else np.full_like(words, "")
    return {"words": words, "lengths": np.array(list(map(len, sentences)), np.int32), "tags": tags}


def decode_reply(
    reply: Arrays,
    sentences: Sequence[Sentence],
    tag_names: Sequence[str],
    label_names: Sequence[str],
    *,
    keep_tags: bool = False,
    decoder: str | None = None,
) -> list[Analysis]:
    """Turns a network's reply to one batch into labelled trees.

    Args:
        reply: `scores`, `(B, T, T+1)`; `tags` and `labels`, `(B, T)` indices into the names. A
            word's label is the one it has unless it is the root.
    """
    lengths = list(map(len, sentences))
    heads = trees.decode_batch(reply["scores"], lengths, decoder or "edmonds")
    tags = np.array(tag_names, object)[reply["tags"]]
    labels = np.array(label_names, object)[reply["labels"]]
    labels[heads == 0] = "root"
    # Tuples, as read from a file, so that a right parse equals the gold one.
    columns = (map(tuple, column.tolist()) for column in (tags, heads, labels))
    return [
        Analysis(
            replace(s, tags=s.tags if keep_tags else tag[:n], heads=head[:n], labels=label[:n]),
            scores[:n, : n + 1],
        )
        for s, n, tag, head, label, scores in zip(sentences, lengths, *columns, reply["scores"])
    ]


class BatchedParser(Parser):
    """A parser that gets its scores from a network, a few batches at a time.

    Attributes:
        max_words, max_cells: the budgets of one batch.
        workers: the number of batches in flight.
    """

    tag_names: Sequence[str]
    label_names: Sequence[str]
    max_words = 3000
    max_cells = 60_000
    workers = min(max(os.cpu_count() or 1, 2), 4)

    @abc.abstractmethod
    def _predict(self, inputs: Arrays) -> Arrays:
        """From `network_inputs` to what `decode_reply` takes. Called from several threads."""

    def _analyse_chunks(
        self, chunks: Iterator[list[Sentence]], keep_tags: bool, decoder: str | None
    ) -> Iterator[Analysis]:
        def analyse(batch: list[Sentence]) -> list[Analysis]:
            reply = self._predict(network_inputs(batch, keep_tags))
            names = self.tag_names, self.label_names
            return decode_reply(reply, batch, *names, keep_tags=keep_tags, decoder=decoder)

        # The workers score one chunk while this thread hands on the last and reads the next.
        pool = ThreadPoolExecutor(self.workers)
        pending: deque[list[tuple[np.ndarray, Future[list[Analysis]]]]] = deque()
        try:
            for chunk in chunks:
                plan = plan_batches(np.array(list(map(len, chunk))), self.max_words, self.max_cells)
                if len(plan) == 1 and not pending:
                    # Starting a thread would be much of the time that one sentence takes.
                    yield from analyse(chunk)
                    continue
                pending.append([(i, pool.submit(analyse, [chunk[k] for k in i])) for i in plan])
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
