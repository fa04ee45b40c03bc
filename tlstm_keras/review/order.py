"""Choosing the sentence to check next."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from ..parsing.ranking import most_worth_checking
from .entry import Entry


class Order:
    """Offers the sentences that are waiting, either by their worth or as the text has them.

    A large file takes a noticeable time to rank, so that is done while the user is at work on the
    sentence before.
    """

    def __init__(self) -> None:
        self.by_worth = True
        self._ranker = ThreadPoolExecutor(1)
        self._ranking: Future[list[Entry]] | None = None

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
        prepared = self._ranking.result() if self._ranking else []
        chosen = next(filter(waiting.__contains__, prepared), None) or _ranked([*waiting], done)[0]
        others = [entry for entry in waiting if entry is not chosen]
        self._ranking = self._ranker.submit(_ranked, others, [*done, chosen])
        return waiting[chosen]

    def close(self) -> None:
        self._ranker.shutdown(cancel_futures=True)


def _ranked(waiting: Sequence[Entry], done: Sequence[Entry]) -> list[Entry]:
    order = most_worth_checking([e.shown for e in waiting], [e.sentence for e in done])
    return [waiting[index] for index in order]
