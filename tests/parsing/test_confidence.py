import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras import trees
from tlstm_keras.corpus import Sentence
from tlstm_keras.corpus.sentence import UNATTACHED
from tlstm_keras.parsing.confidence import CLUE_WEIGHTS, clues, with_confidence
from tlstm_keras.parsing.ranking import confidences

TREE = Sentence(["a", "b", "c", "d", "."], ["X", "X", "X", "X", "PUNCT"], [2, 0, 4, 2, 2])


def scores_for(tree, sureness):
    return sureness * np.eye(len(tree) + 1, dtype=np.float32)[list(tree.heads)]


def test_the_clues_describe_each_arc():
    found = clues(TREE, np.array([0.5, 1.0, 0.0, 0.5, 0.5]))
    assert found.keys() == CLUE_WEIGHTS.keys()
    assert found["head is a neighbour"].tolist() == [True, False, True, False, False]
    assert found["head is the root word"].tolist() == [True, False, False, True, True]
    assert found["final punctuation"].tolist() == [False] * 4 + [True]
    assert found["probability of the neighbours' arcs"].tolist() == [0.75, 0.25, 0.75, 0.25, 0.5]
    np.testing.assert_allclose(np.exp(found["log of the head's dependents"]), [3, 1, 1, 3, 3])


def test_a_transferred_parser_doubts_far_arcs_more_and_a_given_head_not_at_all():
    scores, given_heads = scores_for(TREE, 30), [UNATTACHED] * 4 + [2]
    assert confidences(with_confidence(TREE, scores, None, transferred=False)) == [1.0] * 5
    *_, near, far, told = confidences(with_confidence(TREE, scores, given_heads, transferred=True))
    assert far < near < told == 1


@given(st.integers(1, 9), st.integers(0, 99))
def test_surer_scores_never_lower_the_confidence(size, seed):
    heads = trees.edmonds(np.random.default_rng(seed).normal(size=(size, size + 1)))
    tree = Sentence(["w"] * size, heads=heads.tolist())
    unsure, sure = (
        np.array(confidences(with_confidence(tree, scores_for(tree, k), None, transferred=True)))
        for k in (0, 20)
    )
    assert (unsure >= 0).all() and (unsure <= sure).all() and (sure <= 1).all()
