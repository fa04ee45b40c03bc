"""Rebuilds the head for XLM-R that comes with the package: `python -m scripts.ship_encoder_head`.

It reads the treebanks in `$TLSTM_DATA`, and writes the head's held-out scores into the docs.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import keras
import numpy as np

import tlstm_keras as tk
from benchmarks.common import show_progress
from benchmarks.results import publish
from benchmarks.validity import bare
from tlstm_keras.corpus.sentence import first_words
from tlstm_keras.data.batching import Batcher
from tlstm_keras.description import Architecture, Description, Manifest
from tlstm_keras.evaluation.familiarity import word_start_filter
from tlstm_keras.models import LazyAdam, NeuralParser, ParserNetwork
from tlstm_keras.orthography import Orthography
from tlstm_keras.pretrained import XLM_R, open_encoder, padded
from tlstm_keras.shipped import HEAD_FILE, WORD_STARTS_FILE
from tlstm_keras.training.encoder_head import HEAD_WIDTHS, adapt_to_language

from .ship_parsers import round_weights
from .source_treebanks import source_treebank

# Thousands of words. The languages that are most like our users' have most, and each of several
# close relatives has least.
# fmt: off
_WORDS = {
    "ar": 10, "cs": 7, "da": 4, "de": 9, "en": 14, "es": 6, "fa": 14, "fi": 14, "fr": 7,
    "hi": 19, "id": 12, "nl": 6, "no": 4, "pt": 5, "ro": 7, "ru": 9, "sv": 5, "tr": 18,
}
# fmt: on
# It has no Tensor-LSTM, since the network that it is joined with brings its own.
_ARCHITECTURE = replace(
    Architecture(buckets=1, depth=0, dropout=0.3), pretrained=XLM_R, **HEAD_WIDTHS
)
_LONGEST_SENTENCE = 60
_EPOCHS, _LEARNING_RATE, _WARM_UP_STEPS, _BATCH_WORDS = 8, 0.004, 60, 600
_SCORED_WORDS = 500


def sample(code: str) -> list[tk.Sentence]:
    """Draws the trees of one language that the head learns."""
    trees = [tree for tree in source_treebank(code).trees if len(tree) <= _LONGEST_SENTENCE]
    return first_words(random.Random(0).sample(trees, len(trees)), 1000 * _WORDS[code])


def standardised(trees: Sequence[tk.Sentence]) -> dict[tuple[str, ...], np.ndarray]:
    """Encodes one language's sentences, and brings the vectors to mean 0 and variance 1."""
    sentences, encoder = [tuple(tree.words) for tree in trees], open_encoder(XLM_R)
    encoder.prepare(sentences, Orthography())
    vectors = encoder.vectors(sentences, Orthography())
    stacked = np.concatenate(vectors, dtype=np.float32)
    mean, deviation = stacked.mean(0), stacked.std(0)
    return {s: ((own - mean) / deviation).astype(np.float16) for s, own in zip(sentences, vectors)}


def trained() -> ParserNetwork:
    """Trains the head. Its subword table stays at zero, since a new language has other words."""
    trees = {code: sample(code) for code in _WORDS}
    vectors = {words: own for part in trees.values() for words, own in standardised(part).items()}
    keras.utils.set_random_seed(0)
    network = ParserNetwork(_ARCHITECTURE)
    network.embedding.trainable = False
    # The network has only UD's own labels, so the batches drop the subtypes.
    batcher = Batcher(
        [tree for part in trees.values() for tree in part],
        max_words=_BATCH_WORDS,
        reveal_tags=0.15,
        reveal_heads=True,
        encode=lambda sentences: padded([vectors[tuple(words)] for words in sentences]),
    )
    steps = _EPOCHS * len(batcher) - _WARM_UP_STEPS
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, steps, 0.02, warmup_target=_LEARNING_RATE, warmup_steps=_WARM_UP_STEPS
    )
    network.compile(LazyAdam(rate))
    network.fit(batcher.dataset(), epochs=_EPOCHS, shuffle=False, verbose=2)
    network.embedding.trainable = True
    return network


def finished(network: ParserNetwork) -> ParserNetwork:
    """Gives a copy with rounded weights, and with its treebanks' credits."""
    files = [item for code in _WORDS for item in source_treebank(code).ingredients()]
    credits = tuple(file for file in files if file.role == "treebank")
    copy = network.redescribed(Description(manifest=Manifest(trained_on=credits)))
    round_weights(copy)
    return copy


def publish_scores(head: NeuralParser) -> None:
    """Scores the head on the first held-out words of each language, with that language's mean."""
    rows = []
    for code in _WORDS:
        gold = first_words(source_treebank(code).held_out, _SCORED_WORDS)
        adapt_to_language(head.network, [tree.words for tree in sample(code)])
        scores = tk.evaluate(gold, head.parse(map(bare, gold)))
        rows.append([f"`{code}`", f"{_WORDS[code]},000", scores.upos, scores.uas, scores.las])
    means = [fmean(column) for column in list(zip(*rows))[2:]]
    rows.append(["All", f"{sum(_WORDS.values())},000", *means])
    publish("encoder head", ["Code", "Words learnt", "UPOS", "UAS", "LAS"], rows, write=True)


def write_word_starts() -> None:
    vocabulary = open_encoder(XLM_R).transformer.pieces.tokenizer.get_vocabulary()
    starts = [piece[1:] for piece in vocabulary if piece.startswith("▁")]
    word_start_filter(starts).tofile(WORD_STARTS_FILE)


def main() -> None:
    show_progress()
    write_word_starts()
    NeuralParser(finished(trained())).save(HEAD_FILE, compression=9)
    publish_scores(NeuralParser.load(HEAD_FILE))


if __name__ == "__main__":
    main()
