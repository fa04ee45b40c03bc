"""Keeping apart the requests of one client that a batching server should not merge."""

import contextlib
import threading
from collections.abc import Iterator, Sequence

from .layout import MAX_CELLS

Shape = tuple[int, int]
"""The rows of a request, and the words in its widest row."""

# Padding may at most double a row's cost. Neighbouring batches of ordinary text differ by less.
_MAX_PADDING_FACTOR = 2


class RequestGate:
    """Lets requests be in flight together only if any merger of them would be a good batch.

    A batching server joins whichever requests wait at the same moment, and pads all their rows to
    the widest. A client cannot tell which it will join, nor how many.

    Attributes:
        cheap_cells: a batch of up to this many cells is cheap, however much of it is padding.
    """

    def __init__(self, cheap_cells: int) -> None:
        self.cheap_cells = cheap_cells
        self._in_flight: list[Shape] = []
        self._changed = threading.Condition()
        self._next_in_line = threading.Lock()

    @contextlib.contextmanager
    def admit(self, shape: Shape) -> Iterator[None]:
        """Waits until a request of this shape may be sent. It is in flight during the block."""
        # While one request waits, no other can slip past and keep it waiting for ever.
        with self._next_in_line, self._changed:
            self._changed.wait_for(lambda: self.may_merge([*self._in_flight, shape]))
            self._in_flight.append(shape)
        try:
            yield
        finally:
            with self._changed:
                self._in_flight.remove(shape)
                self._changed.notify()

    def may_merge(self, shapes: Sequence[Shape]) -> bool:
        """Whether these requests, and so any few of them, would make a good batch."""
        row_cells = [width * (width + 1) for _, width in shapes]
        merged_cells = sum(rows for rows, _ in shapes) * max(row_cells)
        alike = max(row_cells) <= _MAX_PADDING_FACTOR * min(row_cells)
        return len(shapes) == 1 or merged_cells <= (MAX_CELLS if alike else self.cheap_cells)
