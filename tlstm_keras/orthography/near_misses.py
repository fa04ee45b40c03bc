"""Finding the Bible's words that differ from a word in one short stretch."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from .variants import Change, Draft, changed

_LONGEST_STRETCH = 2
# These bound the index at about 400,000 entries. Rarer and longer words are seldom met again.
_INDEXED_WORDS, _LONGEST_INDEXED = 15_000, 14


class NearMisses:
    """An index of the Bible's words by what is left of them when a stretch is cut out."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._fillers: dict[str, list[str]] = {}
        words = sorted(counts, key=lambda word: (-counts[word], word))
        for word in [word for word in words if len(word) <= _LONGEST_INDEXED][:_INDEXED_WORDS]:
            for start, end in _stretches(word):
                frame = f"{word[:start]} {word[end:]}"
                self._fillers.setdefault(frame, []).append(word[start:end])

    def fillers(self, before: str, after: str) -> list[str]:
        """Returns the stretches that make a word of the Bible between `before` and `after`."""
        return self._fillers.get(f"{before} {after}", [])

    def of(self, draft: Draft, made: tuple[Change, ...]) -> dict[str, list[Change]]:
        """Returns the Bible's words that one more change would give, each with such changes.

        The new change takes the place of any in `made` that it covers.
        """
        word = draft.letters
        found: defaultdict[str, list[Change]] = defaultdict(list)
        if len(word) > _LONGEST_INDEXED + _LONGEST_STRETCH:
            return found
        inside = {position for c in made for position in range(c.start + 1, c.end)}
        whole = changed(word, made)
        # For each position, the letters up to it as the changes so far have left them.
        heads = [
            changed(word[:position], tuple(c for c in made if c.end <= position))
            for position in range(len(word) + 1)
        ]
        for start, end in _stretches(word):
            if start in inside or end in inside or not draft.fixed.isdisjoint(range(start, end)):
                continue
            before, after, written = heads[start], whole[len(heads[end]) :], word[start:end]
            for filler in self.fillers(before, after):
                is_shortest = filler[:1] != written[:1] and filler[-1:] != written[-1:]
                # If two words differ in more letters than they share, they are alike only by
                # chance.
                if is_shortest and len(before + after) >= max(len(written), len(filler)):
                    found[before + filler + after].append(Change(start, end, filler))
        return found


def _stretches(word: str) -> Iterator[tuple[int, int]]:
    for start in range(len(word) + 1):
        for end in range(start, min(start + _LONGEST_STRETCH, len(word)) + 1):
            yield start, end
