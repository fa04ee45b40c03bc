"""The parses of a source translation, in the compact form that is cached."""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import IO, Self

import numpy as np
from scipy import sparse

from .. import trees
from ..corpus import LABELS, TAGS, Sentence
from ..outputs import WORD_OUTPUTS
from ..parsing import Parser
from ..support.progress import progress
from .text import Text, starts_of

_SMALLEST_PROBABILITY = 0.01
_TAG_IDS = {tag: index for index, tag in enumerate(TAGS)}
_LABEL_IDS = {label: index for index, label in enumerate(LABELS)}


@dataclass(frozen=True, eq=False)
class Parses:
    """The tags, labels and arcs of a text of n words.

    Attributes:
        tags, labels: `(n,)`, indices into `TAGS` and `LABELS`, or -1 for one that is not UD's.
        heads: `(n,)`, each sentence's best tree.
        arcs: `n × n`, the probability that the column is the row's head.
        roots: `(n,)`, the probability that the word is its sentence's root.
        scores: each sentence's `w × (w+1)` scores, flattened, one after another, standardised
            over the whole text. Empty unless they were asked for.
    """

    text: Text
    tags: np.ndarray
    labels: np.ndarray
    heads: np.ndarray
    arcs: sparse.csr_array
    roots: np.ndarray
    scores: np.ndarray

    @classmethod
    def make(
        cls, verses: Mapping[str, str], parser: Parser, name: str, *, keep_scores: bool = False
    ) -> Self:
        """Splits the verses with the parser's own tokenizer, and parses each sentence."""
        text = Text.tokenize(verses, parser.tokenizer, name)
        spans = list(pairwise(text.sentence_starts.tolist()))
        sentences = (Sentence(text.words[start:end], origin=name) for start, end in spans)
        tags, labels, heads = np.full((3, len(text.words)), -1, np.int16)
        roots = np.zeros(len(text.words), np.float32)
        rows, columns, probabilities, kept_scores = [], [], [], []
        analyses = progress(
            parser.analyse(sentences, closed_columns=WORD_OUTPUTS),
            f"Parsing {name}",
            total=len(spans),
        )
        for (sentence, scores), (start, end) in zip(analyses, spans):
            if sentence.tags is not None:
                tags[start:end] = [_TAG_IDS.get(tag, -1) for tag in sentence.tags]
            if sentence.labels is not None:
                labels[start:end] = [_LABEL_IDS.get(x.split(":")[0], -1) for x in sentence.labels]
            heads[start:end] = sentence.heads
            marginals = trees.marginals(scores)
            roots[start:end] = marginals[:, 0]
            dependents, governors = np.nonzero(marginals[:, 1:] >= _SMALLEST_PROBABILITY)
            rows.append(dependents + start)
            columns.append(governors + start)
            probabilities.append(marginals[dependents, governors + 1])
            if keep_scores:
                is_loop = np.eye(end - start, end - start + 1, k=1, dtype=bool)
                kept_scores.append(np.where(is_loop, np.float32("nan"), scores).ravel())
        places = np.concatenate(rows, dtype=np.int32), np.concatenate(columns, dtype=np.int32)
        values = np.concatenate(probabilities, dtype=np.float32)
        arcs = sparse.csr_array((values, places), (len(roots), len(roots)))
        standard = standardise(np.concatenate(kept_scores)) if keep_scores else roots[:0]
        return cls(text, tags, labels, heads, arcs, roots, standard)

    def score_starts(self) -> np.ndarray:
        """Gives the index at which each sentence's matrix starts in `scores`."""
        lengths = np.diff(self.text.sentence_starts)
        return starts_of(lengths * (lengths + 1))

    def sentences(self) -> Iterator[Sentence]:
        """Yields the best trees. A tag or label that is not UD's comes out as `X` or `dep`."""
        tags, labels = np.array([*TAGS, "X"]), np.array([*LABELS, "dep"])
        for start, end in pairwise(self.text.sentence_starts.tolist()):
            yield Sentence(
                self.text.words[start:end],
                tags=tags[self.tags[start:end]].tolist(),
                heads=self.heads[start:end].tolist(),
                labels=labels[self.labels[start:end]].tolist(),
            )

    def write(self, file: IO[bytes]) -> None:
        np.savez(
            file,
            text=np.frombuffer(zlib.compress(self.text.to_json().encode(), 1), np.uint8),
            columns=np.stack([self.tags, self.labels, self.heads]),
            arc_values=self.arcs.data,
            arc_heads=self.arcs.indices,
            arc_starts=self.arcs.indptr,
            roots=self.roots,
            scores=self.scores,
        )

    @classmethod
    def read(cls, file: IO[bytes]) -> Self:
        with np.load(file) as arrays:
            text = Text.from_json(zlib.decompress(arrays["text"].tobytes()))
            parts = arrays["arc_values"], arrays["arc_heads"], arrays["arc_starts"]
            arcs = sparse.csr_array(parts, (len(text.words), len(text.words)))
            tags, labels, heads = arrays["columns"]
            return cls(text, tags, labels, heads, arcs, arrays["roots"], arrays["scores"])


def standardise(scores: np.ndarray) -> np.ndarray:
    """Scales scores to mean 0 and deviation 1. NaN, for a word as its own head, becomes 0."""
    mean, deviation = np.nanmean(scores, dtype=np.float64), np.nanstd(scores, dtype=np.float64)
    return np.nan_to_num((scores - float(mean)) / (float(deviation) or 1.0)).astype(np.float32)
