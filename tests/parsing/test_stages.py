"""Choosing trees from scores and evidence, whatever the scheme."""

import numpy as np
import pytest

from tlstm_keras.corpus import LABELS, TAGS, Sentence
from tlstm_keras.parsing.scores import Evidence, Scores
from tlstm_keras.parsing.stages import choose_trees

SENTENCE = Sentence(("old", "dogs", "bark", "loudly"))
TREE = ("ADJ", "NOUN", "VERB", "ADV"), (2, 3, 0, 3), ("amod", "nsubj", "root", "advmod")
both_ways = pytest.mark.parametrize("ud_rules", [False, True])


def peaked(values, names):
    return np.array([[[3.0 * (value == name) for name in names] for value in values]], np.float32)


def choose(evidence=None, tags=TAGS, labels=LABELS, tree=TREE, ud_rules=False, decoder=None):
    arcs, label_scores = peaked(tree[1], range(5)), peaked(tree[2], labels)
    scores = Scores(arcs, peaked(tree[0], tags), lambda heads: label_scores, tags, labels)
    known = evidence and [evidence]
    return choose_trees(scores, [SENTENCE], known, ud_rules=ud_rules, decoder=decoder)[0]


@both_ways
def test_the_best_of_each_is_chosen(ud_rules):
    assert choose(ud_rules=ud_rules)[:3] == TREE


@both_ways
def test_untaught_columns_are_not_invented(ud_rules):
    choice = choose(tags=(), labels=(), ud_rules=ud_rules)
    assert choice[:3] == (None, TREE[1], ("dep", "dep", "root", "dep"))
    choice = choose(Evidence(tags=("_", "n", "_", "_")), tags=(), ud_rules=ud_rules)
    assert choice[:3] == (("_", "n", "_", "_"), *TREE[1:])


@both_ways
def test_only_the_root_is_labelled_root(ud_rules):
    labels = choose(tree=(*TREE[:2], ("root", "nsubj", "conj", "advmod")), ud_rules=ud_rules).labels
    assert [label == "root" for label in labels] == [False, False, True, False]


@pytest.mark.parametrize("root", ["ROOT", "PRED"])
def test_another_scheme_keeps_its_own_label_for_the_root(root):
    labels = ("ATR", "SBJ", root, "ADV")
    assert choose(labels=labels, tree=(*TREE[:2], labels)).labels == labels


@both_ways
def test_weights_tip_the_scores(ud_rules):
    arcs, tags, labels = np.zeros((4, 5)), np.zeros((4, len(TAGS))), np.zeros((4, len(LABELS)))
    arcs[0, 3] = tags[1, TAGS.index("PROPN")] = labels[1, LABELS.index("obl")] = 5
    names = [name.replace("obl", "obl:agent") for name in LABELS]
    evidence = Evidence(arc_weights=arcs, tag_weights=tags, label_weights=labels)
    choice = choose(evidence, labels=names, ud_rules=ud_rules)
    assert (choice.heads[0], choice.tags[1], choice.labels[1]) == (3, "PROPN", "obl:agent")
    assert choice.scores[0].tolist() == [0, 0, 3, 5, 0]


@both_ways
@pytest.mark.parametrize("decoder", ["edmonds", "eisner", "approximate"])
def test_given_arcs_are_kept_even_if_they_cross(ud_rules, decoder):
    choice = choose(Evidence(heads=(3, 4, -1, -1)), ud_rules=ud_rules, decoder=decoder)
    assert choice.heads == (3, 4, 0, 3)
    assert choice.scores.tolist() == peaked(TREE[1], range(5))[0].tolist()


@both_ways
def test_a_given_root_label_decides_the_root(ud_rules):
    choice = choose(Evidence(labels=("_", "root", "_", "my:own")), ud_rules=ud_rules)
    assert choice.heads[1] == 0 and choice.heads.count(0) == 1
    assert (choice.labels[1], choice.labels[3]) == ("root", "my:own")


@both_ways
@pytest.mark.parametrize("heads", [(2, 1, -1, -1), (0, 0, 0, 0), (2, 3, 4, 1)])
def test_given_heads_that_make_no_tree_are_kept(ud_rules, heads):
    chosen = choose(Evidence(heads=heads), ud_rules=ud_rules).heads
    assert all(given in (-1, head) for given, head in zip(heads, chosen))
