"""A pretrained encoder as the rest of the package uses it: sentences in, cached vectors out."""

import functools
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from ..corpus import normalise
from ..description import Pretrained
from ..orthography import Orthography
from ..support.progress import progress
from ..support.storage import digest
from .cache import VectorCache, Words
from .files import locate

if TYPE_CHECKING:
    from .transformer import Transformer

# Raise it when the vectors change, so that cached ones are not used.
_VERSION = 1
# Enough sentences to find some of like length, and few enough to share the work among the cores.
_WORDS_AT_ONCE = 1500
# Parsing adds to the cache up to this size, which is that of 1.3 million words under XLM-R.
_MOST_BYTES_FOR_PARSING = 2 * 10**9
# Threads are limited because each has its own activations, of up to 100 MB.
_MOST_THREADS = 8

_opening = threading.Lock()


def open_encoder(pretrained: Pretrained) -> "PretrainedEncoder":
    """Checks and opens the encoder that a model names. Models share it, as it takes a gigabyte."""
    with _opening:
        return _opened(pretrained)


@functools.lru_cache(maxsize=2)
def _opened(pretrained: Pretrained) -> "PretrainedEncoder":
    return PretrainedEncoder(pretrained)


def padded(vectors: Sequence[np.ndarray]) -> np.ndarray:
    """Pads the `(words, width)` vectors of B sentences into one `(B, T, width)` array."""
    batch = np.zeros((len(vectors), max(map(len, vectors)), vectors[0].shape[1]), np.float16)
    for row, own in zip(batch, vectors):
        row[: len(own)] = own
    return batch


class PretrainedEncoder:
    """Gives each word of a sentence a vector. It loads its weights only when it has to."""

    def __init__(self, pretrained: Pretrained) -> None:
        self.pretrained, self._folder = pretrained, locate(pretrained)
        name = digest(_VERSION, pretrained.sha256, pretrained.setup, pretrained.layers)
        self._cache = VectorCache(name, pretrained.width)
        self._loading = threading.Lock()
        self._transformer: Transformer | None = None
        self._better_spelling: dict[tuple[str, str], str] = {}

    @property
    def transformer(self) -> "Transformer":
        with self._loading:
            if self._transformer is None:
                from .transformer import Transformer

                self._transformer = Transformer(self._folder, self.pretrained.layers)
            return self._transformer

    def vectors(
        self, sentences: Sequence[Sequence[str]], orthography: Orthography, keep: bool = True
    ) -> list[np.ndarray]:
        """Gives the `(words, width)` float16 vectors of each sentence.

        Args:
            orthography: the model's orthography. The encoder gets a word's known form only where
                it knows that better than the user's own spelling.
            keep: add the vectors to the cache even if it is large.
        """
        spelt = self._spelt(sentences, orthography)
        found = self._cache.get(set(spelt))
        keep = keep or self._cache.size < _MOST_BYTES_FOR_PARSING
        for chunk in _chunks([words for words in dict.fromkeys(spelt) if words not in found]):
            encoded = dict(zip(chunk, self.transformer.encode(chunk)))
            if keep:
                self._cache.put(encoded)
            found |= encoded
        return [found[words] for words in spelt]

    def prepare(self, sentences: Sequence[Sequence[str]], orthography: Orthography) -> None:
        """Fills the cache, on all cores, so that `vectors` will be quick. Memory stays flat."""

        def fill(chunk: list[Words]) -> int:
            self.vectors(chunk, orthography)
            return sum(map(len, chunk))

        distinct = list(dict.fromkeys(map(tuple, sentences)))
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        try:
            with progress(None, "Encoding", total=sum(map(len, distinct)), unit="word") as bar:
                for words in pool.map(fill, _chunks(distinct)):
                    bar.update(words)
        finally:
            pool.shutdown(cancel_futures=True)

    def _spelt(self, sentences: Sequence[Sequence[str]], orthography: Orthography) -> list[Words]:
        """Gives the sentences with each word in the spelling that the transformer knows better."""
        words = {word for sentence in sentences for word in sentence}
        pairs = {word: (normalise(word), orthography.known_form(word)) for word in words}
        better = self._better_spelling
        # The choices are kept, since a graph that is run while `fit` waits for a batch may get no
        # thread to run on.
        if new := [pair for pair in pairs.values() if pair[0] != pair[1] and pair not in better]:
            better.update(zip(new, self.transformer.choose_spellings(*zip(*new))))
        forms = {word: better.get(pair, pair[0]) for word, pair in pairs.items()}
        return [tuple(forms[word] for word in sentence) for sentence in sentences]


def _chunks(sentences: Sequence[Words]) -> Iterator[list[Words]]:
    """Groups sentences with about the same number of letters, so that they need little padding."""
    chunk: list[Words] = []
    words = 0
    for sentence in sorted(sentences, key=lambda words: -len(" ".join(words))):
        chunk.append(sentence)
        words += len(sentence)
        if words >= _WORDS_AT_ONCE:
            yield chunk
            chunk, words = [], 0
    if chunk:
        yield chunk
