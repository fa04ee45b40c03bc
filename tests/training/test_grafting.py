from collections import Counter
from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras import trees
from tlstm_keras.corpus import Sentence, check_tree
from tlstm_keras.corpus.sentence import UNATTACHED
from tlstm_keras.training.grafting import grafted

DOGS = Sentence(
    ("big", "dogs", "bark"), ("ADJ", "NOUN", "VERB"), (2, 3, 0), ("amod", "nsubj", "root")
)
CATS = Sentence(("cats", "purr"), ("NOUN", "VERB"), (2, 0), ("nsubj", "root"))


def test_phrases_of_one_kind_change_places():
    made = {(tree.words, tree.heads) for tree in grafted([DOGS, CATS], 30, 1.0, seed=0)}
    new = {(("cats", "bark"), (2, 0)), (("big", "dogs", "purr"), (2, 3, 0))}
    assert made == new | {(tree.words, tree.heads) for tree in (DOGS, CATS)}
    assert grafted([DOGS, CATS], 2, 0.0, seed=0) == [DOGS, CATS] * 2


def test_a_tree_with_a_gap_is_left_alone():
    unfinished = replace(DOGS, heads=(UNATTACHED, 3, 0))
    assert grafted([unfinished, CATS], 10, 1.0, seed=0) == [unfinished, CATS] * 10


def arcs_of(tree):
    """Each word with its tag and label, and the side that its head is on."""
    rows = enumerate(zip(tree.words, tree.tags, tree.labels, tree.heads))
    return {
        (word, tag, label, np.sign(head and head - at - 1)) for at, (word, tag, label, head) in rows
    }


@given(st.lists(st.integers(1, 8), min_size=1, max_size=5), st.integers(0, 99))
def test_grafts_are_trees_in_which_each_word_keeps_its_role(sizes, seed):
    generator, old = np.random.default_rng(seed), []
    for number, size in enumerate(sizes):
        heads = trees.edmonds(generator.normal(size=(size, size + 1))).tolist()
        words = [f"{number}.{word}" for word in range(size)]
        labels = [generator.choice(["obj", "obl"]) if head else "root" for head in heads]
        old.append(Sentence(words, ["NOUN"] * size, heads, labels))
    for tree in grafted(old, 3, 1.0, seed):
        check_tree(tree)
        assert Counter(tree.heads)[0] == 1
        assert arcs_of(tree) <= set().union(*map(arcs_of, old))
