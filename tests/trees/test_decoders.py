"""Every decoder against the enumeration of all trees."""

import functools
import itertools
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tlstm_keras import trees
from tlstm_keras.trees.siblings import scores_in_context


def is_tree(heads, single_root=True):
    above = np.array([0, *heads])
    for _ in range(len(heads).bit_length()):
        above = above[above]
    return not above.any() and (not single_root or list(heads).count(0) == 1)


def is_projective(heads):
    spans = [sorted(arc) for arc in enumerate(heads, 1)]
    return not any(a < c < b < d for a, b in spans for c, d in spans)


@functools.cache
def all_trees(words, single_root, projective=False):
    candidates = itertools.product(range(words + 1), repeat=words)
    return np.array(
        [h for h in candidates if is_tree(h, single_root) and (not projective or is_projective(h))]
    )


def total(scores, heads, siblings=None):
    result = scores[np.arange(len(scores)), heads].sum(-1)
    for word, head in enumerate(heads if siblings is not None else (), 1):
        between = range(word, head, 1 if word < head else -1)[1:]
        result += siblings[word - 1, head, next((s for s in between if heads[s - 1] == head), 0)]
    return result


@st.composite
def problems(draw, forbidden=(0, 0.3, 0.6)):
    """Scores with ties, forbidden arcs and a wide range of scales, and a generator for more."""
    words = draw(st.sampled_from([5, 4, 3, 2, 1]))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    scores = (random.normal(size=(words, words + 1)) * random.choice([1, 5, 200, 3000])).round()
    scores[random.random(scores.shape) < random.choice(forbidden)] = -np.inf
    return scores, draw(st.booleans()), random


def check_ranking(decode, scores, single_root, k, projective=False, siblings=None):
    allowed = all_trees(len(scores), single_root, projective)
    expected = sorted((total(scores, tree, siblings) for tree in allowed), reverse=True)
    expected = [score for score in expected[:k] if score > -np.inf]
    if not expected:
        with pytest.raises(ValueError, match="no tree"):
            decode()
        return
    found = np.atleast_2d(decode())
    assert [total(scores, tree, siblings) for tree in found] == expected
    assert len(set(map(tuple, found)) & set(map(tuple, allowed))) == len(found)


@settings(max_examples=300)
@given(problems(), st.sampled_from([np.float32, np.float64]))
def test_edmonds_is_exact(problem, dtype):
    scores, single_root, _ = problem
    decode = functools.partial(trees.edmonds, scores.astype(dtype), single_root=single_root)
    check_ranking(decode, scores, single_root, 1)


@settings(max_examples=150)
@given(problems(), st.sampled_from([1, 2, 7, 2000]))
def test_k_best_edmonds_is_exact(problem, k):
    scores, single_root, _ = problem
    decode = functools.partial(trees.k_best_edmonds, scores, k, single_root=single_root)
    check_ranking(decode, scores, single_root, k)


@settings(max_examples=250)
@given(problems(), st.sampled_from([1, 2, 7, 2000]), st.booleans())
def test_eisner_is_exact_in_both_orders(problem, k, second_order):
    scores, single_root, random = problem
    shape = (*scores.shape, len(scores) + 1)
    siblings = random.integers(-9, 9, shape).astype(np.float32) if second_order else None
    for count, decode in (
        (1, functools.partial(trees.eisner, scores, siblings, single_root=single_root)),
        (k, functools.partial(trees.k_best_eisner, scores, k, siblings, single_root=single_root)),
    ):
        check_ranking(decode, scores, single_root, count, True, siblings)


@given(problems(forbidden=(0,)))
def test_approximate_ends_where_no_single_change_helps(problem):
    scores, single_root, random = problem
    siblings = random.integers(-9, 9, (*scores.shape, len(scores) + 1)).astype(np.float32)
    found = trees.approximate(scores, siblings, single_root=single_root)
    start = trees.eisner(scores, siblings, single_root=single_root)
    allowed = all_trees(len(scores), single_root)
    near = [start, *allowed[(allowed != found).sum(1) <= 1]]
    assert is_tree(found, single_root)
    assert total(scores, found, siblings) == max(total(scores, tree, siblings) for tree in near)


def test_approximate_finds_a_crossing_arc():
    heads = [2, 0, 1, 2]
    scores = np.eye(5)[heads]
    assert trees.approximate(scores).tolist() == heads != trees.eisner(scores).tolist()


def test_factored_siblings_mean_what_dense_ones_do():
    random = np.random.default_rng(0)
    scores, classes = random.normal(size=(12, 13)), random.integers(3, size=13).astype(np.int32)
    by_head, by_sibling = random.normal(size=(2, 12, 13, 3)).astype(np.float32)
    dense = by_head[:, :, classes].transpose(0, 2, 1) + by_sibling[:, :, classes]
    factored = trees.FactoredSiblings(by_head, by_sibling, classes)
    best = trees.k_best_eisner(scores, 5, factored)
    assert best.tolist() == trees.k_best_eisner(scores, 5, dense).tolist()

    options = scores_in_context(scores, tuple(factored), best[0])
    for word, head in itertools.product(range(12), range(13)):
        if head != word + 1:
            changed = np.where(np.arange(12) == word, head, best[0])
            gain = total(scores, changed, dense) - total(scores, best[0], dense)
            assert options[word, head] - options[word, best[0, word]] == pytest.approx(
                gain, abs=1e-5
            )


@settings(max_examples=300)
@given(problems())
def test_marginals_are_exact(problem):
    scores, single_root, _ = problem
    allowed = all_trees(len(scores), single_root)
    totals = total(scores, allowed)
    if totals.max() == -np.inf:
        with pytest.raises(ValueError, match="no tree"):
            trees.marginals(scores, single_root=single_root)
        return
    weights = np.exp(totals - totals.max())
    expected = np.zeros_like(scores)
    np.add.at(expected, (np.arange(len(scores)), allowed), weights[:, None] / weights.sum())
    assert trees.marginals(scores, single_root=single_root) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("scale", [1, 50, 1e5])
def test_marginals_of_a_long_sentence_full_of_cycles(scale):
    scores = np.random.default_rng(0).normal(size=(300, 301))
    scores[:, 1:] += scores[:, 1:].T.copy()
    result = trees.marginals(scores * scale)
    assert result.sum(1) == pytest.approx(1) and result[:, 0].sum() == pytest.approx(1)
    if scale == 1e5:
        assert result.argmax(1).tolist() == trees.edmonds(scores).tolist()


def test_edmonds_unwinds_thousands_of_nested_cycles():
    positions = np.arange(3001)
    scores = np.where(positions[1:, None] == positions + 1, 0.0, -9.0)
    scores[0, 2:] = -positions[2:] / 3001
    scores[:, 0] = -99
    scores[0, 0] = -98
    assert trees.edmonds(scores).tolist() == list(range(3000))


@pytest.mark.parametrize("name", trees.DECODERS)
def test_a_batch_ignores_its_padding_and_the_diagonal(name):
    random = np.random.default_rng(0)
    lengths = [30, 1, 0, 17, 30]
    batch = np.full((5, 30, 31), np.nan, np.float32)
    expected = np.zeros((5, 30), int)
    for index, words in enumerate(lengths):
        if words:
            scores = random.normal(size=(words, words + 1)).astype(np.float32)
            expected[index, :words] = trees.DECODERS[name](scores)
            assert is_tree(expected[index, :words])
            np.fill_diagonal(scores[:, 1:], np.nan)
            batch[index, :words, : words + 1] = scores
    assert trees.decode_batch(batch, lengths, name).tolist() == expected.tolist()


@pytest.mark.parametrize("function", [*trees.DECODERS.values(), trees.marginals])
@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (np.zeros((3, 3)), "shape"),
        (np.zeros((0, 1)), "shape"),
        ([[0, 0, np.nan], [0, 0, 0]], "NaN"),
        ([[0, 0, 0], [np.inf, 0, 0]], "NaN or \\+inf"),
        ([[0, 0, -np.inf], [0, -np.inf, 0]], "no tree"),
    ],
)
def test_bad_scores_are_refused(function, scores, message):
    with pytest.raises(ValueError, match=message):
        function(scores)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: trees.decode_batch(np.zeros((1, 2, 3)), [3]), "lengths from 0 to 2"),
        (lambda: trees.decode_batch(np.zeros((1, 2, 2)), [2]), "shape"),
        (lambda: trees.decode_batch(np.zeros((1, 2, 3)), [2], "prim"), "choose from"),
        (lambda: trees.k_best_edmonds(np.zeros((2, 3)), 0), "at least 1"),
        (lambda: trees.eisner(np.zeros((2, 3)), np.zeros((2, 3, 2))), "sibling scores of shape"),
        (lambda: trees.eisner(np.zeros((2, 3)), np.full((2, 3, 3), np.nan)), "finite"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_importing_the_decoders_loads_no_compiler():
    code = "import sys, tlstm_keras.trees; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
