from dataclasses import replace

import numpy as np
import pytest

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.corpus import LABELS, TAGS, Sentence
from tlstm_keras.corpus.example import Example
from tlstm_keras.projection import Settings
from tlstm_keras.repair.repairing import repaired

WEIGHTS = shipped.repair_file(1)


@pytest.fixture(scope="module")
def trees():
    """Spanish parses, which the first repair network has never seen."""
    verses = tk.read_bible(shipped.FOLDER / "example" / "es.tsv").verses.values()
    parser = tk.load("es")
    return parser.parse(s for verse in verses for s in parser.tokenizer.split(verse))


@pytest.fixture(scope="module")
def voted(trees):
    """The parses as votes in which a third of the words are not aligned at all."""
    random = np.random.default_rng(0)

    def example(tree):
        labels = [label.partition(":")[0] for label in tree.labels]
        columns = {
            "heads": np.equal.outer(tree.heads, np.arange(len(tree) + 1)),
            "tags": np.equal.outer(tree.tags, TAGS),
            "labels": np.equal.outer(labels, LABELS),
        }
        aligned = 0.7 * (random.random((len(tree), 1)) > 1 / 3)
        return Example(
            Sentence(tree.words), {n: (v * aligned).astype("f4") for n, v in columns.items()}
        )

    return list(map(example, trees))


@pytest.mark.parametrize("fold", shipped.REPAIR_FOLDS)
def test_the_repair_fills_the_gaps_in_the_votes(trees, voted, fold):
    def right_heads(examples):
        best = np.concatenate([e.votes["heads"].argmax(1) for e in examples])
        return (best == np.concatenate([tree.heads for tree in trees])).mean()

    examples = repaired(voted, shipped.repair_file(fold))
    assert right_heads(voted) < 0.75 and right_heads(examples) > 0.85
    for before, after in zip(voted, examples):
        assert after.words == before.words
        assert not np.diagonal(after.votes["heads"], 1).any()
        for name, votes in after.votes.items():
            assert votes.shape == before.votes[name].shape
            assert (votes >= 0).all() and (votes.sum(1) < 1.001).all()


def test_the_order_of_the_sentences_does_not_matter(voted):
    forwards, backwards = repaired(voted[:80], WEIGHTS), repaired(voted[:80][::-1], WEIGHTS)[::-1]
    for one, other in zip(forwards, backwards):
        np.testing.assert_allclose(one.votes["heads"], other.votes["heads"], atol=0.011)


@pytest.mark.parametrize("words", [["a"], ["…"], ["\u0301", "12", "."]])
def test_a_text_without_any_votes_gets_finite_ones(words):
    widths = {"heads": len(words) + 1, "tags": len(TAGS), "labels": len(LABELS)}
    votes = {name: np.zeros((len(words), width), "f4") for name, width in widths.items()}
    (example,) = repaired([Example(Sentence(words), votes)], WEIGHTS)
    assert all(np.isfinite(array).all() for array in example.votes.values())
    assert example.votes["heads"].sum() > 0.7 * len(words)


def test_the_papers_votes_are_not_repaired_and_bad_settings_are_refused():
    assert Settings().repair_file == WEIGHTS
    assert Settings(repair=0).repair_file is Settings(votes="scores").repair_file is None
    for wrong in ({"repair": 3}, {"most_sources": -1}):
        with pytest.raises(tk.InputError):
            replace(Settings(), **wrong)
