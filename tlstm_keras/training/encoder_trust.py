"""Measuring how far to trust a head, the small network over a pretrained encoder's vectors.

A head that has never seen the Bible agrees with its votes only if the encoder knows the language.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ..corpus import LABELS, Sentence
from ..corpus.example import Example
from ..models import NeuralParser, ParserNetwork
from ..models.joining import Shares, joined
from ..parsing import Parser
from .recipe import Epochs, Optimiser

# The head's agreement with the votes, as a share of our own parser's, at which trust begins and at
# which it is full. It was 0.18 for Nahuatl, 0.57 for Hausa, and from 0.71 to 0.90 for the four
# tuning languages in which the head alone is the better parser.
_NO_TRUST, _FULL_TRUST = 0.5, 0.75

# Each setting has its value at no trust and at full trust. All were chosen on the tuning trees of
# those six languages.
_WORDS, _EPOCHS, _LEARNING_RATE = (10_000, 4_000), (3, 1), (0.004, 0.001)
_HEAD_POWER, _VOTE_POWER, _LEAST_VOTE = (0.3, 1.0), (1.0, 0.7), (0.003, 0.02)
_HEAD_SHARES = Shares(0.6, 0.7, 0.6), Shares(1.0, 1.0, 0.8)
_OWN_SHARES = Shares(0.5, 0.35, 0.5), Shares(0.12, 0.1, 0.5)

MEASURED_WORDS = min(_WORDS)
"""Trust is measured on this many words, which the head then learns in any case."""


class Trust(NamedTuple):
    """Weighs a head against the votes and against our own parser.

    Attributes:
        level: 0 if the encoder does not know the language, and 1 if it knows it well.
    """

    level: float

    @classmethod
    def measure(cls, head: Parser, own: Parser, examples: Sequence[Example]) -> "Trust":
        """Compares how often the two parsers agree with the examples' votes or trees."""
        share = _agreeing_words(head, examples) / max(_agreeing_words(own, examples), 1)
        return cls(float(np.interp(share, (_NO_TRUST, _FULL_TRUST), (0, 1))))

    @property
    def words(self) -> int:
        """The number of words of votes that the head is to learn."""
        return round(self._between(*_WORDS))

    @property
    def optimiser(self) -> Optimiser:
        epochs = Epochs(self._between(*_EPOCHS))
        return Optimiser("adam", self._between(*_LEARNING_RATE), epochs, max_words=300)

    def guided(self, examples: Sequence[Example], head: NeuralParser) -> list[Example]:
        """Multiplies the examples' votes by the head's probabilities, each raised to its power.

        Learning the bare votes would make a head worse for a language that it knows.
        """
        sentences = [Sentence(example.undisguised or example.words) for example in examples]
        beliefs = head.beliefs([task for chunk in head.tasks(sentences) for task in chunk])
        guided = []
        for example, belief, parse in zip(examples, beliefs, head.parse(sentences)):
            scores = {"heads": belief.scores, "tags": np.log(belief.tags)}
            votes = {name: self._product(own, example.votes[name]) for name, own in scores.items()}
            # The head gives no probabilities for labels, so its chosen label counts as one vote.
            labels = np.equal.outer(_types(parse.labels or ()), LABELS) + _LEAST_VOTE[1]
            votes["labels"] = self._product(np.log(labels), example.votes["labels"])
            guided.append(replace(example, votes=votes))
        return guided

    def joined(self, own: ParserNetwork, head: ParserNetwork) -> ParserNetwork:
        """Joins the two networks, each with the weight that this level of trust gives it."""
        own_shares = Shares(*map(self._between, *_OWN_SHARES))
        return joined(own, own_shares, head, Shares(*map(self._between, *_HEAD_SHARES)))

    def _product(self, logits: np.ndarray, votes: np.ndarray) -> np.ndarray:
        """Gives `(w, classes)` probabilities from logits and votes of that shape."""
        voted = self._between(*_VOTE_POWER) * np.log(votes + self._between(*_LEAST_VOTE))
        return softmax(self._between(*_HEAD_POWER) * logits + voted, 1).astype(np.float32)

    def _between(self, untrusted: float, trusted: float) -> float:
        return untrusted + self.level * (trusted - untrusted)


def _agreeing_words(parser: Parser, examples: Sequence[Example]) -> int:
    """Counts the words that get the head and the label that are given or have the most votes."""
    parses = parser.parse([Sentence(example.undisguised or example.words) for example in examples])
    count = 0
    for example, parse in zip(examples, parses):
        heads, labels = example.sentence.heads or (), _types(example.sentence.labels or ())
        if votes := example.votes:
            heads, labels = votes["heads"].argmax(1), [LABELS[k] for k in votes["labels"].argmax(1)]
        parsed = zip(parse.heads or (), _types(parse.labels or ()))
        count += sum(ours == theirs for ours, theirs in zip(parsed, zip(heads, labels)))
    return count


def _types(labels: Sequence[str]) -> list[str]:
    return [label.partition(":")[0] for label in labels]
