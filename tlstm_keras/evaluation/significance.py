"""Whether one system is really better than another: the paired bootstrap."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

from ..support.errors import InputError
from .scores import Analysis, Evaluation, load_words


@dataclass(frozen=True)
class Difference:
    """Two F1 scores in percent, and the system's lead with its 95% interval.

    `p_value` is two-sided: how often chance alone would give a gap as wide as this one.
    """

    system: float
    baseline: float
    difference: float
    low: float
    high: float
    p_value: float


def compare(
    gold: Analysis, system: Analysis, baseline: Analysis, *, samples: int = 10_000, seed: int = 0
) -> dict[str, Difference]:
    """Tests "upos", "uas" and "las" by drawing the gold sentences again, with replacement.

    Both systems are scored on the same draws. The null distribution is that of the resampled
    lead less the observed lead.
    """
    import numpy as np

    if samples < 1 or seed < 0:
        raise InputError("the bootstrap needs at least one sample, and a seed of 0 or more")
    words = load_words(gold, "gold")
    sides = [Evaluation(words, load_words(side, "system")) for side in (system, baseline)]
    counts = np.array([_sentence_counts(side) for side in sides], float)  # (2, 1 + metrics, n)

    def f1(times: np.ndarray) -> np.ndarray:
        totals = (counts * times).sum(axis=2)
        return 200 * totals[:, 1:] / totals[:, :1]

    size, random = len(words.sentences), np.random.default_rng(seed)
    observed = f1(np.ones(size))
    lead = observed[0] - observed[1]
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(samples))
    leads = np.array([np.subtract(*f1(times)) for times in draws])
    as_wide = (np.abs(leads - lead) >= np.abs(lead) - 1e-9).sum(axis=0)
    # A single sentence never varies, which is no evidence.
    p_values = (as_wide + 1) / (samples + 1) if size > 1 else np.ones_like(lead)
    columns = np.vstack([observed, lead, np.percentile(leads, [2.5, 97.5], axis=0), p_values])
    return {name: Difference(*row) for name, row in zip(sides[0].right, columns.T.tolist())}


def _sentence_counts(evaluation: Evaluation) -> list[list[int]]:
    """For each gold sentence: the words of both sides, then the right ones by each metric."""
    gold = evaluation.gold
    sizes = [len(sentence) for sentence in gold.sentences]
    first_characters = [start for start, _ in gold.sentence_spans]
    for start, _ in evaluation.system.spans:
        sizes[bisect_right(first_characters, start) - 1] += 1
    sentences = [range(start, stop) for start, stop in pairwise(gold.starts)]
    right = evaluation.right.values()
    return [sizes, *([len(words.intersection(s)) for s in sentences] for words in right)]
