"""Word vectors: cross-lingual ones learnt from verse ids, and a user's own from a file."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..support.errors import InputError
from ..support.jit import compiled
from ..support.progress import progress
from ..support.storage import StrPath
from ..support.text_files import read_lines
from .numbering import factorise

_NEGATIVES = 5
_FIRST_RATE = 0.1
# A word that makes up more than this share of its text is subsampled, as in word2vec.
_FREQUENT_SHARE = 1e-4
_LEAST_UPDATES = 1_000_000
# The examples of a batch share their negative verses, which then stay in the processor's cache.
_BATCH = 8


class WordVectors(NamedTuple):
    """Word vectors: row i of `matrix`, float32 `words × dimensions`, belongs to `words[i]`."""

    words: list[str]
    matrix: np.ndarray


def verse_vectors(
    texts: Sequence[Mapping[str, Sequence[str]]],
    dimensions: int = 500,
    seed: int = 0,
    *,
    epochs: int = 10,
) -> list[WordVectors]:
    """Learns unit vectors in one space for all texts. Each text maps verse keys to words.

    This is skip-gram with negative sampling on the word × verse-id matrix (Levy, Søgaard &
    Goldberg 2017): words that occur in the same verses come out alike, whatever their language.
    Words are taken as they are spelt, so fold case first if you want it folded.
    """
    if dimensions < 1:
        raise InputError(f"word vectors need at least one dimension, got {dimensions}")
    vocabularies, words, verses, chances = _occurrences(texts)
    generator = np.random.default_rng(seed)
    sizes = [len(vocabulary) for vocabulary in vocabularies]
    word_vectors = generator.random((sum(sizes), dimensions), np.float32)
    word_vectors -= 0.5
    word_vectors /= dimensions
    context_vectors = generator.standard_normal((verses.max() + 1, dimensions), np.float32)
    context_vectors /= np.float32(np.sqrt(dimensions))
    epochs = max(epochs, min(int(_LEAST_UPDATES / chances.sum()), 200))
    for epoch in progress(range(epochs), "Learning word vectors"):
        chosen = generator.permutation(np.flatnonzero(generator.random(len(words)) < chances))
        negatives = generator.choice(verses, (len(chosen) // _BATCH + 1, _NEGATIVES))
        rate = np.float32(_FIRST_RATE * (1 - epoch / epochs))
        _train(word_vectors, context_vectors, words[chosen], verses[chosen], negatives, rate)
    # All words share a large component that only says that most verses lack them.
    word_vectors -= word_vectors.mean(0)
    word_vectors /= np.sqrt(np.einsum("wd,wd->w", word_vectors, word_vectors))[:, None] + 1e-12
    matrices = np.split(word_vectors, np.cumsum(sizes)[:-1])
    return [WordVectors(*parts) for parts in zip(vocabularies, matrices)]


def read_vectors(path: StrPath) -> WordVectors:
    """Reads the text form of word2vec or fastText, with or without its first line of sizes.

    Of a word that is there twice, the first vector is kept.
    """
    lines: Iterator[tuple[int, str]]
    lines = ((n, line.rstrip(" \t")) for n, line in enumerate(read_lines(path), 1) if line.strip())
    if (first := next(lines, None)) is None:
        raise InputError(f"{path}: found no word vectors")
    fields = first[1].split()
    if len(fields) == 2 and all(field.isdecimal() for field in fields):
        promised, dimensions = map(int, fields)
    else:
        promised, dimensions, lines = None, len(fields) - 1, itertools.chain([first], lines)
    vectors: dict[str, np.ndarray] = {}
    count = 0
    for line_number, line in lines:
        word, vector = _entry(line, dimensions, f"{path}:{line_number}")
        vectors.setdefault(word, vector)
        count += 1
    if count == 0 or promised not in (None, count):
        raise InputError(f"{path}:{first[0]}: it announces {promised} vectors, and has {count}")
    return WordVectors(list(vectors), np.stack(list(vectors.values())))


def _entry(line: str, dimensions: int, place: str) -> tuple[str, np.ndarray]:
    # Only ASCII blanks separate: fastText has words that are, or hold, a no-break space.
    word, _, rest = line.replace("\t", " ").lstrip(" ").partition(" ")
    try:
        vector = np.array(rest.split(), np.float32)
    except ValueError as error:
        raise InputError(f"{place}: expected a word and then numbers: {error}") from None
    if not 0 < len(vector) == dimensions or not np.isfinite(vector).all():
        raise InputError(
            f"{place}: expected a word and {dimensions or 'some'} finite numbers, "
            f"got {np.isfinite(vector).sum()}"
        )
    return word, vector


def _occurrences(
    texts: Sequence[Mapping[str, Sequence[str]]],
) -> tuple[list[list[str]], np.ndarray, np.ndarray, np.ndarray]:
    """Gives each text's vocabulary, and each occurrence's word id, verse id and sampling chance."""
    verse_ids: dict[str, int] = {}
    vocabularies: list[list[str]] = []
    words, verses, chances = [], [], []
    for text in texts:
        distinct = [dict.fromkeys(verse) for verse in text.values()]
        vocabulary, ids = factorise([word for verse in distinct for word in verse])
        keys = np.array([verse_ids.setdefault(key, len(verse_ids)) for key in text], np.int32)
        words.append(ids + sum(map(len, vocabularies)))
        verses.append(np.repeat(keys, [len(verse) for verse in distinct]))
        enough = max(_FREQUENT_SHARE * len(ids), 5)
        chances.append(np.minimum(np.sqrt(enough / np.bincount(ids)[ids]), 1))
        vocabularies.append(vocabulary)
    if not any(vocabularies):
        raise InputError("found no words to learn vectors for")
    return vocabularies, np.concatenate(words), np.concatenate(verses), np.concatenate(chances)


@compiled(fastmath=True)
def _train(
    word_vectors: np.ndarray,
    context_vectors: np.ndarray,
    words: np.ndarray,
    verses: np.ndarray,
    negatives: np.ndarray,
    rate: np.float32,
) -> None:
    dimensions = word_vectors.shape[1]
    change = np.empty(dimensions, np.float32)
    for example in range(len(words)):
        word = word_vectors[words[example]]
        change[:] = 0
        for sample in range(1 + _NEGATIVES):
            verse = negatives[example // _BATCH, sample - 1] if sample else verses[example]
            context = context_vectors[verse]
            product = np.float32(0)
            for d in range(dimensions):
                product += word[d] * context[d]
            error = np.float32(sample == 0) - np.float32(0.5 + np.tanh(product / 2) / 2)
            step = rate * error
            for d in range(dimensions):
                change[d] += step * context[d]
                context[d] += step * word[d]
        for d in range(dimensions):
            word[d] += change[d]
