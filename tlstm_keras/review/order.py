"""Choosing the sentence to check next."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from ..parsing.ranking import most_worth_checking
from .entry import Entry

# Python runs one thread at a time, so the ranking waits until the page has had its sentence.
_HEAD_START_SECONDS = 0.3


class Order:
    """Offers the sentences that are waiting, either by their worth or as the text has them.

    A large file takes a noticeable time to rank, so that is done while the user is at work on the
    sentence before.
    """

    def __init__(self) -> None:
        self.by_worth = True
        self._ranker = ThreadPoolExecutor(1)
        self._ranking: Future[list[Entry]] | None = None
        self._is_needed = threading.Event()

    def next(self, entries: Sequence[Entry], after: int | None) -> int | None:
        """Gives the position of a sentence that is waiting, if there is one.

        Args:
            after: the position of the one that the user leaves.
        """
        waiting = {entry: at for at, entry in enumerate(entries) if entry.is_waiting}
        if not waiting:
            return None
        if not self.by_worth:
            later = (at for at in waiting.values() if after is None or at > after)
            return next(later, min(waiting.values()))
        done = [entry for entry in entries if entry.is_done]
        self._is_needed.set()
        prepared = self._ranking.result() if self._ranking else []
        self._is_needed.clear()
        chosen = next(filter(waiting.__contains__, prepared), None) or _ranked([*waiting], done)[0]
        others = [entry for entry in waiting if entry is not chosen]
        self._ranking = self._ranker.submit(self._ranked_soon, others, [*done, chosen])
        return waiting[chosen]

    def close(self) -> None:
        self._is_needed.set()
        self._ranker.shutdown(cancel_futures=True)

    def _ranked_soon(self, waiting: Sequence[Entry], done: Sequence[Entry]) -> list[Entry]:
        self._is_needed.wait(_HEAD_START_SECONDS)
        return _ranked(waiting, done)


def _ranked(waiting: Sequence[Entry], done: Sequence[Entry]) -> list[Entry]:
    order = most_worth_checking([e.shown for e in waiting], [e.sentence for e in done])
    return [waiting[index] for index in order]
