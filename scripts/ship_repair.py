"""Rebuilds the networks that repair votes: `python -m scripts.ship_repair [FOLD ...]`.

Each source language of a fold is treated as a target. Its distant sources vote on its Bible, and
the network learns to turn those votes into the parses of the language's own parser.
"""

import argparse
import functools
import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf
from scipy import sparse

import tlstm_keras as tk
from benchmarks.common import WORK, bible_file, show_progress
from tlstm_keras import shipped
from tlstm_keras.corpus import LABELS, TAGS
from tlstm_keras.corpus.example import Example
from tlstm_keras.models import CrossEntropy, LazyAdam
from tlstm_keras.orthography.punctuation import is_mark
from tlstm_keras.parsing.batch_plan import plan_batches
from tlstm_keras.projection import Settings
from tlstm_keras.projection.pairing import Pair, make_bitext
from tlstm_keras.projection.parses import Parses
from tlstm_keras.projection.plan import all_examples
from tlstm_keras.projection.text import Bitext
from tlstm_keras.projection.voting import Votes, alignment_quality, cast_votes, source_weight
from tlstm_keras.projection.word_alignment import align_words
from tlstm_keras.repair.features import WordFeatures
from tlstm_keras.repair.network import RepairNetwork
from tlstm_keras.repair.repairing import INPUT_SIGNATURE, network_inputs, padded
from tlstm_keras.support.progress import log
from tlstm_keras.support.storage import cached, digest
from tlstm_keras.workflows.parsed_bible import ParsedBible

# Half a New Testament aligns about as badly between sources as a whole one with a field language.
_BOOKS = ("LUK", "ACT", "ROM", "1CO", "HEB", "JAS")
_RELATIVES = ({"da", "de", "en", "nl", "no", "sv"}, {"es", "fr", "pt", "ro"}, {"cs", "ru"})
# Verb-final and agglutinative languages are common in the field, and rare among the sources.
_TRIALS = {"tr": 3, "hi": 3, "fa": 2, "fi": 2, "ar": 2, "id": 2}
# So that the network also learns to leave good votes alone. None is a language of the 2017 paper.
_NEAR_VOTERS = {"no": ["sv", "nl", "pt"], "es": ["pt", "ro", "nl"]}
_VOTERS = 6
_LONGEST_SENTENCE = 60
_EPOCHS, _BATCH_WORDS, _BATCH_CELLS, _RATE = 2, 700, 25_000, 0.006
_TRIAL_WORDS = 45_000


class Lesson(NamedTuple):
    """A sentence's features and voted `(w, w+1)` heads, and what its own parser makes of it."""

    features: np.ndarray
    votes: np.ndarray
    parse: Example


@functools.cache
def _parsed_bible(code: str) -> ParsedBible:
    bible = tk.read_bible(bible_file(code))
    return ParsedBible(tk.Source(bible, code), bible)


@functools.cache
def _parses(code: str) -> Parses:
    return _parsed_bible(code).load(f"{book}.1.1" for book in _BOOKS)


def _bitext(target: str, source: str) -> Bitext:
    ours, theirs = _parses(target).text, _parses(source).text
    shared = sorted({*ours.keys} & {*theirs.keys})
    return make_bitext(ours, theirs, [Pair((key,), (key,)) for key in shared])


def _links(target: str, source: str) -> sparse.csr_array:
    if target > source:  # The aligner treats both directions alike.
        return _links(source, target).T.tocsr()

    def align(path: Path) -> None:
        with path.open("wb") as file:
            sparse.save_npz(file, align_words(_bitext(target, source)), compressed=False)

    name = digest([_parses(code).text.to_json() for code in (target, source)])
    return sparse.load_npz(cached(f"{WORK.name}/repair/{name}.npz", align))


@functools.lru_cache(_VOTERS)
def _votes(target: str, source: str) -> Votes:
    bitext, links, settings = _bitext(target, source), _links(target, source), Settings()
    weight = source_weight(alignment_quality(bitext, links), settings)
    return cast_votes(bitext, links, _parses(source), weight, settings)


def _own_parses(code: str) -> dict[tuple[str, int], Example]:
    """The language's own parses as votes, by verse and by the number of the sentence in it."""
    parses, examples = _parses(code), {}
    text = parses.text
    for key, (first, last) in zip(text.keys, itertools.pairwise(text.verse_starts)):
        cuts = text.sentence_starts[
            (first <= text.sentence_starts) & (text.sentence_starts <= last)
        ]
        for part, (start, end) in enumerate(itertools.pairwise(np.unique(cuts))):
            columns = {
                "heads": (parses.heads, end - start + 1),
                "tags": (parses.tags, len(TAGS)),
                "labels": (parses.labels, len(LABELS)),
            }
            votes = {n: ids[start:end, None] == np.arange(w) for n, (ids, w) in columns.items()}
            examples[key, part] = Example(tk.Sentence(text.words[start:end]), votes)
    return examples


def lessons_of(code: str, fold: list[str]) -> Iterator[Lesson]:
    """The first trial has all the voters. Later ones have a few, and the second has no commas."""
    generator, own = random.Random(code), _own_parses(code)
    family = next((group for group in _RELATIVES if code in group), {code})
    distant = [other for other in fold if other not in family]
    preferred = sorted(distant, key=lambda other: generator.random() - _TRIALS.get(other, 1) / 3)
    voters = preferred[:_VOTERS]
    trials = [voters, *(generator.sample(voters, 3) for _ in range(_TRIALS.get(code, 1) - 1))]
    for trial, chosen in enumerate([_NEAR_VOTERS[code]] if code in _NEAR_VOTERS else trials):
        votes = functools.reduce(Votes.plus, (_votes(code, source) for source in chosen))
        voted = list(all_examples(_parses(code).text, votes, Settings()))
        parses = [own[example.key, example.part] for example in voted]
        if trial == 1:
            voted, parses = (list(map(_without_inner_marks, side)) for side in (voted, parses))
        features, words = WordFeatures(voted), 0
        for index in generator.sample(range(len(voted)), len(voted)):
            if len(voted[index]) <= _LONGEST_SENTENCE and words < _TRIAL_WORDS:
                words += len(voted[index])
                own_features = features[index].astype(np.float16)
                yield Lesson(own_features, voted[index].votes["heads"], parses[index])
        log.info("Projected %s onto %s", " ".join(chosen), code)


def _without_inner_marks(example: Example) -> Example:
    return example.keeping(np.array([not is_mark(word) for word in example.words[:-1]] + [True]))


def trained(lessons: list[Lesson]) -> RepairNetwork:
    keras.utils.set_random_seed(0)
    generator = np.random.default_rng(0)
    lengths = np.array([len(lesson.votes) for lesson in lessons])
    plan = functools.partial(plan_batches, lengths, _BATCH_WORDS, _BATCH_CELLS)

    def batches() -> Iterator[tuple[dict, dict]]:
        for _ in range(_EPOCHS):
            epoch = plan(generator.permutation(len(lessons)))
            for number in generator.permutation(len(epoch)):
                batch = [lessons[index] for index in epoch[number]]
                targets = {
                    name: padded([lesson.parse.votes[name] for lesson in batch], np.nan)
                    for name in batch[0].parse.votes
                }
                yield network_inputs([lesson[:2] for lesson in batch]), targets

    steps = _EPOCHS * len(plan())
    targets = {name: tf.TensorSpec([None, None, None]) for name in ("heads", "tags", "labels")}
    dataset = tf.data.Dataset.from_generator(batches, output_signature=(INPUT_SIGNATURE, targets))
    rate = keras.optimizers.schedules.CosineDecay(0.0, steps, warmup_target=_RATE, warmup_steps=30)
    network = RepairNetwork()
    losses = {name: CrossEntropy() for name in targets}
    network.compile(LazyAdam(rate), losses, jit_compile=False, steps_per_execution=8)
    network.fit(dataset.prefetch(2), steps_per_epoch=steps, shuffle=False, verbose=2)
    return network


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folds", nargs="*", type=int, default=shipped.REPAIR_FOLDS)
    show_progress()
    for number in arguments.parse_args().folds:
        fold = shipped.REPAIR_FOLDS[number]
        network = trained([lesson for code in fold for lesson in lessons_of(code, fold)])
        weights = {
            name: w.numpy().astype(np.float16) for name, w in network.named_weights().items()
        }
        np.savez_compressed(shipped.repair_file(number), **weights)


if __name__ == "__main__":
    main()
