"""The graph from words to their vectors. It runs in this process, and is part of an export."""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from ..internals.keras_hub_hooks import frugal_loading, keras_hub, speed_up
from ..support.errors import InputError
from .files import WEIGHTS
from .pieces import Pieces

# Pieces in one window. The cost of attention grows with its square, and few sentences are longer.
_WINDOW = 256
# Pieces in one pass through the transformer, padding included. More are no faster on a CPU.
_BATCH_PIECES = 512
# A word's vector is the mean of so many layers. The shipped head was trained with this number.
_MEAN_OF_LAYERS = 2


class _Windows(NamedTuple):
    """Stretches of a batch's pieces, which are numbered through all its sentences.

    Attributes:
        start, size: the pieces that the transformer sees.
        first_own, end_own: those of them that take their vectors from this window.
    """

    start: tf.Tensor
    size: tf.Tensor
    first_own: tf.Tensor
    end_own: tf.Tensor


class Transformer:
    """The tokeniser and the lower layers of a pretrained encoder. The layers load on first use."""

    def __init__(self, folder: Path, layers: int) -> None:
        self._folder, self._layers = folder, layers
        with _reading(folder):
            self.pieces = Pieces(folder)
        self._tracing = threading.Lock()

    @functools.cached_property
    def backbone(self) -> keras.Model:
        with _reading(self._folder), frugal_loading(self._folder / WEIGHTS):
            backbone = keras_hub.models.Backbone.from_preset(
                str(self._folder), num_layers=self._layers, dtype="float32"
            )
            if self.pieces.tokenizer.vocabulary_size() > backbone.vocabulary_size:
                raise ValueError("its vocabulary has more pieces than its weights have rows")
        speed_up(backbone)
        return backbone

    @functools.cached_property
    def _model(self) -> keras.Model:
        """A model that gives the mean of the last layers, `(windows, pieces, width)`."""
        last = [block.output for block in self.backbone.transformer_layers[-_MEAN_OF_LAYERS:]]
        return keras.Model(self.backbone.input, sum(last[1:], last[0]) / len(last))

    @functools.cached_property
    def _graph(self) -> Any:
        return _traced(self.vectors, tf.string, tf.int32)

    @functools.cached_property
    def _better_known(self) -> Any:
        return _traced(self.pieces.better_known, tf.string, tf.string)

    def choose_spellings(self, own: Sequence[str], respelt: Sequence[str]) -> list[str]:
        """Runs `Pieces.better_known` on lists of words."""
        with self._tracing:
            graph = self._better_known
        chosen = graph(tf.constant(own), tf.constant(respelt))
        return [word.decode() for word in chosen.numpy()]

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Gives each sentence's `(words, width)` vectors. It is thread-safe."""
        with self._tracing:
            graph = self._graph
        lengths = np.array(list(map(len, sentences)), np.int32)
        words = tf.constant([word for sentence in sentences for word in sentence])
        return np.split(graph(words, tf.constant(lengths)).numpy(), lengths.cumsum()[:-1])

    def vectors(self, words: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        """Gives `(n, width)` float16: the mean of each word's pieces, in its sentence's context.

        Args:
            words: `(n,)`, one sentence after another.
            lengths: `(sentences,)`, the number of words in each.
        """
        pieces = self.pieces.of(words).with_row_splits_dtype(tf.int32)
        word_of_piece, count = pieces.value_rowids(), tf.size(words)
        bounds = tf.gather(pieces.row_splits, tf.pad(tf.cumsum(lengths), [[1, 0]]))
        # Two positions go to the pieces that mark the start and the end.
        window = min(_WINDOW, self.backbone.max_sequence_length) - 2
        windows = _windows(bounds[:-1], bounds[1:] - bounds[:-1], window)
        longest_first = tf.argsort(windows.size, direction="DESCENDING", stable=True)

        def add_batch(done: tf.Tensor, sums: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            longest = windows.size[longest_first[done]] + 2
            rows = longest_first[done : done + _BATCH_PIECES // longest]
            batch = _Windows(*(tf.gather(column, rows)[:, None] for column in windows))
            place = tf.range(longest) - 1
            number = batch.start + tf.minimum(tf.maximum(place, 0), batch.size - 1)
            ids = tf.where(place < batch.size, tf.gather(pieces.values, number), self.pieces.end)
            vectors = self._run(tf.where(place < 0, self.pieces.start, ids), place <= batch.size)
            position = batch.start + place
            is_own = (position >= batch.first_own) & (position < batch.end_own)
            word = tf.where(is_own, tf.gather(word_of_piece, number), -1)
            return done + tf.size(rows), sums + tf.math.unsorted_segment_sum(vectors, word, count)

        _, sums = tf.while_loop(
            lambda done, _: done < tf.size(longest_first),
            add_batch,
            (0, tf.zeros([count, self.backbone.hidden_dim])),
            parallel_iterations=1,
        )
        # The cache keeps half precision, and an export must give the same parses.
        return tf.cast(sums / tf.cast(pieces.row_lengths(), tf.float32)[:, None], tf.float16)

    def _run(self, ids: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
        inputs = {
            "token_ids": ids,
            "padding_mask": tf.cast(mask, tf.int32),
            "segment_ids": tf.zeros_like(ids),
        }
        return self._model({name: inputs[name] for name in self.backbone.input}, training=False)


def _windows(starts: tf.Tensor, sizes: tf.Tensor, window: int) -> _Windows:
    """Covers sentences of `(sentences,)` starts and sizes with windows that overlap.

    Each piece belongs to one window, in which it has at least an eighth of the window as context
    on either side, or else all that its sentence has.
    """
    margin = window // 8
    stride = window - 2 * margin
    counts = 1 + (tf.maximum(sizes - window, 0) + stride - 1) // stride
    numbers = tf.ragged.range(counts)
    start, size, count = (tf.gather(x, numbers.value_rowids()) for x in (starts, sizes, counts))
    offset, seen = numbers.values * stride, tf.minimum(size, window)
    return _Windows(
        start + tf.minimum(offset, size - seen),
        seen,
        start + tf.where(offset > 0, offset + margin, 0),
        start + tf.where(numbers.values < count - 1, offset + margin + stride, size),
    )


def _traced(function: Callable[..., tf.Tensor], *types: tf.DType) -> Any:
    vectors = [tf.TensorSpec([None], dtype) for dtype in types]
    return tf.function(function, autograph=False).get_concrete_function(*vectors)


@contextlib.contextmanager
def _reading(folder: Path) -> Iterator[None]:
    """Loads eagerly, even while a graph is traced, and names the folder in any error."""
    try:
        with tf.init_scope():
            yield
    # KerasHub, safetensors and SentencePiece each raise their own error types.
    except Exception as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"{folder}: the encoder cannot be read ({cause})") from error
