"""Testing with the paired bootstrap whether one system is really better than another."""

from collections import Counter
from dataclasses import dataclass

from ..support.errors import InputError
from .scores import Evaluation, FileOrSentences, load_words
from .unchecked import unchecked_gold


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
    gold: FileOrSentences,
    system: FileOrSentences,
    baseline: FileOrSentences,
    *,
    samples: int = 10_000,
    seed: int = 0,
) -> dict[str, Difference]:
    """Tests each score from "upos" to "blex" by drawing the gold sentences with replacement.

    Both systems are scored on the same draws. The null distribution is that of the resampled
    lead less the observed lead.
    """
    import numpy as np

    if samples < 1 or seed < 0:
        raise InputError("the bootstrap needs at least one sample, and a seed of 0 or more")
    words = load_words(gold, "gold")
    unchecked = unchecked_gold(words.sentences)
    sides = [
        Evaluation(words, load_words(side, "system"), unchecked) for side in (system, baseline)
    ]
    # The shape is (2 systems, metrics, right or counted, gold sentences).
    counts = np.array([_sentence_counts(side) for side in sides], float)

    def f1(times: np.ndarray) -> np.ndarray:
        totals = counts @ times
        return 200 * totals[..., 0] / np.maximum(totals[..., 1], 1)

    size, random = len(words.sentences) - len(unchecked), np.random.default_rng(seed)
    observed = f1(np.ones(size))
    lead = observed[0] - observed[1]
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(samples))
    leads = np.array([np.subtract(*f1(times)) for times in draws])
    as_wide = (np.abs(leads - lead) >= np.abs(lead) - 1e-9).sum(axis=0)
    # Resampling a single sentence always gives the same lead, which proves nothing.
    p_values = (as_wide + 1) / (samples + 1) if size > 1 else np.ones_like(lead)
    columns = np.vstack([observed, lead, np.percentile(leads, [2.5, 97.5], axis=0), p_values])
    return {name: Difference(*row) for name, row in zip(sides[0].right, columns.T.tolist())}


def _sentence_counts(evaluation: Evaluation) -> list[list[list[int]]]:
    """Counts, for each metric and scored sentence, the right words and both sides' words in all."""
    in_gold = [
        row for row, sentence in enumerate(evaluation.gold.sentences) for _ in sentence.words
    ]
    in_system = list(map(evaluation.gold_sentence_at, evaluation.system.spans))
    rows = [row for row in range(len(evaluation.gold.sentences)) if row not in evaluation.unchecked]
    counts = []
    for name, (gold_words, system_words) in evaluation.counted.items():
        right = Counter(in_gold[word] for word in evaluation.right[name])
        counted = Counter(in_gold[word] for word in gold_words)
        counted.update(in_system[word] for word in system_words)
        counts.append([[right[row] for row in rows], [counted[row] for row in rows]])
    return counts
