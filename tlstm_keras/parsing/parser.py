"""What every parser can do, built on the one method that each kind supplies."""

import abc
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .. import trees
from ..corpus import MAX_WORDS, Sentence, Tokenizer
from ..support.errors import InputError

# Enough words to fill batches of like length, and few enough to keep memory flat.
_CHUNK_WORDS = 50_000
_CHUNK_CELLS = 8_000_000


class Analysis(NamedTuple):
    """A parsed sentence and the arc scores behind its tree.

    `scores` is float32, `w × (w+1)`: row = dependent, column = head, column 0 = root. They are
    finite log-potentials, so `trees.marginals(scores)` gives each arc's probability.
    """

    sentence: Sentence
    scores: np.ndarray


class Parser(abc.ABC):
    """Gives sentences their tags, heads and labels."""

    tokenizer: Tokenizer

    def parse(
        self,
        text: str | Iterable[Sentence | Sequence[str]],
        *,
        keep_tags: bool = False,
        decoder: str | None = None,
        confidence: bool = False,
    ) -> list[Sentence]:
        """Parses raw text, or sentences, each a `Sentence` or a list of words.

        Args:
            keep_tags: use the sentences' own tags instead of predicting them.
            decoder: a name in `trees.DECODERS`, in place of the model's own decoder.
            confidence: put each arc's probability in MISC, as `Confidence=0.987`.
        """
        return list(self.stream(text, keep_tags=keep_tags, decoder=decoder, confidence=confidence))

    def stream(
        self,
        text: str | Iterable[Sentence | Sequence[str]],
        *,
        keep_tags: bool = False,
        decoder: str | None = None,
        confidence: bool = False,
    ) -> Iterator[Sentence]:
        """`parse` for input of any size: it reads and yields as it goes."""
        sentences = self.tokenizer.split(text) if isinstance(text, str) else map(_sentence, text)
        for analysis in self.analyse(sentences, keep_tags=keep_tags, decoder=decoder):
            yield _with_confidence(analysis) if confidence else analysis.sentence

    def analyse(
        self, sentences: Iterable[Sentence], *, keep_tags: bool = False, decoder: str | None = None
    ) -> Iterator[Analysis]:
        """Streams each sentence's parse together with its arc scores, in order."""
        if decoder is not None and decoder not in trees.DECODERS:
            raise InputError(f"no decoder {decoder!r}: choose from {', '.join(trees.DECODERS)}")
        return self._analyse_chunks(_chunks(sentences, keep_tags), keep_tags, decoder)

    @abc.abstractmethod
    def _analyse_chunks(
        self, chunks: Iterator[list[Sentence]], keep_tags: bool, decoder: str | None
    ) -> Iterator[Analysis]:
        """Analyses checked sentences, in order. A chunk is small enough to work on at once."""


def check_length(sentence: Sentence) -> None:
    """Refuses a sentence that no parser can take."""
    if not 0 < len(sentence) <= MAX_WORDS:
        raise InputError(
            f"{sentence.origin}: a sentence must have 1 to {MAX_WORDS} words, "
            f"and this one has {len(sentence)}"
        )


def _sentence(item: Sentence | Sequence[str]) -> Sentence:
    if isinstance(item, str):
        raise InputError(
            f"expected a sentence as a list of words, got the string {item!r}; "
            "pass raw text as one string, or words as [['a', 'b'], ...]"
        )
    return item if isinstance(item, Sentence) else Sentence(tuple(item))


def _chunks(sentences: Iterable[Sentence], keep_tags: bool) -> Iterator[list[Sentence]]:
    chunk: list[Sentence] = []
    words = cells = 0
    for sentence in sentences:
        check_length(sentence)
        if keep_tags and (sentence.tags is None or "_" in sentence.tags):
            raise InputError(f"{sentence.origin}: cannot keep the tags, as a word here has none")
        chunk.append(sentence)
        words += len(sentence)
        cells += len(sentence) ** 2
        if words >= _CHUNK_WORDS or cells >= _CHUNK_CELLS:
            yield chunk
            chunk, words, cells = [], 0, 0
    if chunk:
        yield chunk


def _with_confidence(analysis: Analysis) -> Sentence:
    sentence, scores = analysis
    probabilities = trees.marginals(scores)[np.arange(len(sentence)), np.array(sentence.heads)]
    misc = []
    for old, probability in zip(sentence.misc or ["_"] * len(sentence), probabilities):
        kept = [
            item for item in old.split("|") if item != "_" and not item.startswith("Confidence=")
        ]
        misc.append("|".join([*kept, f"Confidence={probability:.3f}"]))
    return replace(sentence, misc=tuple(misc))
