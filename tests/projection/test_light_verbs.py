"""Light verbs, in a made-up verb-final language with made-up votes."""

import random

import numpy as np
import pytest
from scipy import sparse

from tlstm_keras.corpus import LABELS, MAX_WORDS, TAGS
from tlstm_keras.projection import Settings
from tlstm_keras.projection.plan import all_examples
from tlstm_keras.projection.voting import Votes, across_verses, within_verses

WEIGHT = 0.01


@pytest.fixture
def voted(text_of):
    """From sentences of `word/tag/head/label/support` to their text and votes."""

    def make(sentences):
        rows = [[word.split("/") for word in sentence.split()] for sentence in sentences]
        text = text_of(*(" ".join(word[0] for word in row) for row in rows))
        _, tags, heads, labels, support = zip(*(word for row in rows for word in row))
        values = WEIGHT * np.array(support, np.float32)

        def matrix(columns, width):
            places = np.arange(len(values)), list(columns)
            return sparse.csr_array((values, places), (len(values), width))

        return text, Votes(
            matrix(map(int, heads), MAX_WORDS + 1),
            matrix(map(TAGS.index, tags), len(TAGS)),
            matrix(map(LABELS.index, labels), len(LABELS)),
            np.full(len(values), WEIGHT, np.float32),
        )

    return make


def first_tree(text, votes, kind="probabilities"):
    example = next(all_examples(text, votes, Settings(kind)))
    columns = [example.votes[name].argmax(1) for name in ("tags", "heads", "labels")]
    return " ".join(f"{TAGS[tag]}/{head}/{LABELS[label]}" for tag, head, label in zip(*columns))


def corpus(*patterns):
    """Each pattern forty times, among plain sentences. Nouns end in -a and verbs in -ti."""
    generator = random.Random(0)

    def stem():
        return "".join(generator.choices("bdgklmnprs", k=4))

    plain = "{}a/NOUN/3/nsubj/1 {}a/NOUN/3/obj/1 {}ti/VERB/0/root/1"
    chosen = [pattern for pattern in patterns for _ in range(40)] + [plain] * 200
    return [pattern.format(*(stem() for _ in range(4))) for pattern in chosen]


def test_a_light_verb_takes_the_place_of_its_noun(voted):
    text, votes = voted(corpus("{}a/NOUN/2/nsubj/1 {}a/VERB/0/root/1 karti/VERB/1/dep/0.2"))
    assert first_tree(text, votes) == "NOUN/3/nsubj NOUN/3/compound VERB/0/root"
    assert first_tree(text, votes, "scores") == "NOUN/2/nsubj VERB/0/root VERB/1/dep"


def test_a_light_verb_may_come_first(voted):
    text, votes = voted(corpus("karti/VERB/3/dep/0.2 {}a/VERB/0/root/1 {}a/NOUN/2/nsubj/1"))
    assert first_tree(text, votes) == "VERB/0/root NOUN/1/compound NOUN/1/nsubj"


def test_a_true_verb_stays_the_head(voted):
    text, votes = voted(corpus("{}a/NOUN/2/nsubj/1 {}ti/VERB/0/root/1 he/AUX/1/cop/0.2"))
    assert first_tree(text, votes) == "NOUN/2/nsubj VERB/0/root AUX/1/cop"


def test_the_two_layouts_of_heads_are_inverses(voted):
    text, votes = voted(corpus("{}a/NOUN/2/nsubj/1 {}ti/VERB/0/root/1"))
    assert (within_verses(across_verses(votes.heads, text), text) != votes.heads).nnz == 0
