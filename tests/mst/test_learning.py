"""MIRA, Viterbi and the features, each against a plain rendering."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from tlstm_keras import trees
from tlstm_keras.corpus import Sentence
from tlstm_keras.mst import arc_features, chain
from tlstm_keras.mst.attacher import Attacher
from tlstm_keras.mst.hashing import ABSENT, Templates
from tlstm_keras.mst.mira import Learner, hildreth
from tlstm_keras.mst.sequences import _TREE_COLUMNS, _describe
from tlstm_keras.mst.tokens import LinearInventory, Tokens
from tlstm_keras.trees.siblings import inner_siblings, sibling_score

generators = st.integers(0, 2**32).map(np.random.default_rng)

SENTENCE = Sentence(
    *map(str.split, ["The old dog sees cats in parks .", "DET ADJ NOUN VERB NOUN ADP NOUN PUNCT"]),
    heads=[3, 3, 4, 0, 4, 7, 4, 4],
    labels=["det", "amod", "nsubj", "root", "obj", "case", "obl", "punct"],
    lemmas=["the", "old", "dog", "see", "cat", "in", "park", "."],
    feats=["_", "_", "Number=Sing", "Number=Sing|Person=3", "Number=Plur", "_", "Number=Plur", "_"],
)


def tokens_of(*sentences):
    tokens = Tokens(sentences, LinearInventory.of([SENTENCE]))
    tokens.set_tags(sentence.tags for sentence in sentences)
    tokens.set_morphology()
    return tokens


def margins(weights, features, bounds):
    sums = [weights[features[a:b]].sum(dtype=float) for a, b in itertools.pairwise(bounds)]
    return np.subtract(sums[::2], sums[1::2])


@given(generators, st.integers(1, 6))
def test_an_update_solves_the_quadratic_programme(random, rivals):
    parts = random.integers(60, size=(2 * rivals, 25)).astype(np.uint32)
    counts = np.array([np.bincount(part, minlength=60) for part in parts])
    differences, losses = counts[::2] - counts[1::2], random.integers(4, size=rivals) * 1.0
    learner = Learner(60)
    learner.weights[:] = before = random.normal(size=60).astype(np.float32) / 4
    learner.learn(parts.ravel(), 25 * np.arange(2 * rivals + 1), losses)
    least = minimize(
        lambda w: (w - before) @ (w - before) / 2,
        np.zeros(60),
        jac=lambda w: w - before,
        constraints={
            "type": "ineq",
            "fun": lambda w: differences @ w - losses,
            "jac": lambda w: differences,
        },
        tol=1e-12,
    )
    assert learner.weights == pytest.approx(least.x, abs=1e-4)


def test_contradictory_constraints_give_bounded_steps():
    gram = np.array([[1.0, -1, 0], [-1, 1, 0], [0, 0, 0]])
    assert hildreth(gram, np.ones(3), 5.0).tolist() == [5, 5, 0]


def test_the_average_is_over_every_step():
    random, learner = np.random.default_rng(0), Learner(20)
    history = []
    for _ in range(30):
        learner.learn(
            random.integers(20, size=6).astype(np.uint32), np.array([0, 3, 6]), np.ones(1)
        )
        history.append(learner.weights.copy())
    assert learner.average() == pytest.approx(np.mean(history, 0), abs=2e-3)


@given(generators, st.integers(1, 4), st.sampled_from([1, 4, 100]), st.booleans())
def test_viterbi_ranks_paths_as_their_features_do(random, items, k, with_loss):
    weights = random.integers(-5, 5, chain.table_size(6, 3)).astype(np.float32)
    hashes = random.integers(2**32, size=(items, 4), dtype=np.uint32)
    hashes[0, 2] = ABSENT
    opens = np.array([True, *(random.random(items - 1) < 0.3)])
    gold = random.integers(3, size=items, dtype=np.int32)

    def scores(paths):
        *features, losses = chain.differences(len(weights), hashes, opens, 3, gold, paths)
        assert losses.tolist() == (paths != gold).sum(1).tolist()
        return (with_loss * losses - margins(weights, *features)).tolist()

    every = np.array([*itertools.product(range(3), repeat=items)], np.int32)
    found = chain.k_best_paths(weights, hashes, opens, 3, gold[: items * with_loss], k)
    assert scores(found) == sorted(scores(every), reverse=True)[:k]
    assert len(set(map(tuple, found))) == len(found)


@given(generators, st.sampled_from([1, 2]), st.booleans())
def test_a_tree_scores_the_sum_of_its_features(random, order, joint):
    tokens = tokens_of(SENTENCE)
    attacher = Attacher(tokens.inventory, order, joint, with_morphology=True)
    (sentence,) = attacher.read(tokens)
    weights = random.integers(-9, 9, attacher.table_size(12)).astype(np.float32)
    keys = attacher._keys(sentence)
    scores, siblings, labels = attacher._score(weights, keys, sentence)

    pair, totals = np.zeros((2, 2, 8), np.int32), []
    for tree in pair:
        tree[0] = heads = trees.edmonds(random.normal(size=(8, 9)))
        tree[1] = labels.argmax(2)[range(8), heads] if joint else 0
        totals.append(scores[range(8), heads].sum())
        for word, inner in enumerate(inner_siblings(heads) if siblings else (), 1):
            totals[-1] += sibling_score(tuple(siblings), word, heads[word - 1], inner)
    label_count = joint * len(tokens.inventory.labels)
    *features, _ = arc_features.differences(
        2**12 - 1, keys, sentence.classes, sentence.marks, label_count, pair[0], pair[1:]
    )
    assert margins(weights, *features).tolist() == [totals[0] - totals[1]]


def test_links_stay_inside_their_sentence():
    columns = tokens_of(SENTENCE, SENTENCE).columns
    expected = {
        "previous": [0, 0, 1, 2, 3, 4, 5, 6, 7],
        "next2": [0, 3, 4, 5, 6, 7, 8, 0, 0],
        "opener": [0, 0, 0, 0, 0, 4, 4, 6, 6],
        "clause_end": [0, 4, 4, 4, 8, 8, 8, 8, 0],
    }
    for link, targets in expected.items():
        assert columns[link].tolist() == [*targets, *np.add(targets, 9)]


def test_templates_follow_links_in_order_and_skip_what_is_absent():
    columns = {"word": np.array([5, 6, ABSENT]), "a": np.array([1, 2, 0]), "b": np.array([0, 0, 2])}
    templates = Templates("test", ["a.b.word", "word"])
    atoms = templates.read(columns)
    assert atoms[:, 0].tolist() == [5, ABSENT, 5]
    assert ((templates.hash(atoms) == ABSENT) == (atoms == ABSENT)).all()


def test_what_the_labeller_sees_of_a_tree():
    classes = tokens_of(SENTENCE).columns["class"]
    described = _describe(np.array([0, *SENTENCE.heads]), np.zeros(9, int), classes)
    columns = dict(zip(_TREE_COLUMNS, described[:, 1:].tolist()))
    assert columns["left"] == [0, 1, 0, 0, 3, 0, 5, 7]
    assert columns["right"] == [2, 0, 5, 0, 7, 0, 8, 0]
    assert columns["children"] == [1, 1, 3, 5, 1, 1, 2, 1]
    assert columns["outsider"] == [1, 1, 1, 1, 1, 1, 2, 2]
    assert columns["twins"] == [1, 1, 5, 1, 7, 1, 3, 1]
    assert columns["between_tags"][0] == 1 | 1 << classes[2]
