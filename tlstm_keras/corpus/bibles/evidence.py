"""What the lengths and the words of two verses say about whether one translates the other."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

Floats = NDArray[np.floating]

# The share of true pairs whose lengths, and whose words, do not match, as when words have moved to
# the next verse.
_ODD_LENGTHS, _ODD_WORDS = 0.1, 0.03
_STEM = regex.compile(r"([^\s\p{P}]{1,5})[^\s\p{P}]*")
_VOCABULARY = 700
_MIN_TOGETHER, _MIN_ASSOCIATION = 5, 0.25
# Words come in phrases and are not independent, so their log odds are discounted. The cap keeps the
# odds within float32.
_DISCOUNT, _MAX_LOG_ODDS = 0.6, 30.0


def size(characters: Floats) -> Floats:
    """Puts lengths on the log scale on which they are compared. The 10 steadies short verses."""
    return np.log(characters + 10)


def _allowing_outliers(log_odds: Floats, share: float) -> Floats:
    return (1 - share) * np.exp(np.clip(log_odds, -20, _MAX_LOG_ODDS)) + share


@dataclass(frozen=True)
class LengthModel:
    """A normal model of the difference in `size` between a target verse and a source verse.

    Attributes:
        shift: its mean.
        paired: its deviation where one translates the other.
        unrelated: its deviation otherwise.
    """

    shift: float
    paired: float
    unrelated: float

    def odds(self, difference: Floats) -> Floats:
        """Gives how much likelier such a difference is in a true pair than by chance."""
        chance = max(self.unrelated, 1.2 * self.paired)
        exponent = (difference - self.shift) ** 2 * ((chance**-2 - self.paired**-2) / 2)
        return _allowing_outliers(exponent + float(np.log(chance / self.paired)), _ODD_LENGTHS)


class Glossary:
    """Frequent stems that translate each other, learnt from pairs of verses that are not in doubt.

    It is needed because lengths alone cannot tell apart the equally long lines of a psalm, and they
    misjudge lists of names.
    """

    def __init__(self, target: Sequence[str], source: Sequence[str]) -> None:
        stems = _stems(target), _stems(source)
        frequent = [
            [stem for stem, _ in Counter(s for v in side for s in v).most_common(_VOCABULARY)]
            for side in stems
        ]
        left, right = map(_presence, stems, frequent)
        total, together = len(target) + 1, left.T @ right
        ours, theirs = left.sum(0)[:, None], right.sum(0)
        association = (together * total - ours * theirs) / np.sqrt(
            ours * (total - ours) * theirs * (total - theirs)
        )
        rows, columns = np.nonzero(
            (association == association.max(1, keepdims=True, initial=_MIN_ASSOCIATION))
            & (association == association.max(0, initial=_MIN_ASSOCIATION))
            & (together >= _MIN_TOGETHER)
        )
        self._stems = [frequent[0][row] for row in rows], [frequent[1][c] for c in columns]

        # Naive Bayes: a 2 × 2 table for each entry, of whether either verse has its stem.
        both, a, b = together[rows, columns], ours[rows, 0], theirs[columns]
        table = np.array([[total - a - b + both, b - both], [a - both, both]]) + 1
        chance = table.sum(1, keepdims=True) * table.sum(0, keepdims=True) / table.sum((0, 1))
        self._log_odds = _DISCOUNT * np.log(table / chance, dtype=np.float32)

    def find(self, verses: Sequence[str], side: int) -> Floats:
        """Marks the entries that each verse contains, as `verses × entries` zeros and ones.

        `side` is 0 for verses of the target and 1 for those of the source.
        """
        return _presence(_stems(verses), self._stems[side])

    def odds(self, target: Floats, source: Floats) -> Floats:
        """Gives the odds that each target verse translates each source verse, as `n × m`.

        The arguments are what `find` gave for `n` target and `m` source verses.
        """
        without, within = (
            np.where(target, self._log_odds[1, has], self._log_odds[0, has]) for has in (0, 1)
        )
        log_odds = (within - without) @ source.T + without.sum(1, keepdims=True)
        return _allowing_outliers(log_odds, _ODD_WORDS)


def _stems(verses: Sequence[str]) -> list[dict[str, None]]:
    return [dict.fromkeys(_STEM.findall(verse.lower())) for verse in verses]


def _presence(verses: Sequence[dict[str, None]], stems: Sequence[str]) -> Floats:
    columns: dict[str, list[int]] = {stem: [] for stem in stems}
    for row, verse in enumerate(verses):
        for stem in verse.keys() & columns.keys():
            columns[stem].append(row)
    found = np.zeros((len(stems), len(verses)), np.float32)
    for column, stem in enumerate(stems):
        found[column, columns[stem]] = 1
    return found.T
