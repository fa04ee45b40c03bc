import numpy as np

from tlstm_keras.corpus import TAGS
from tlstm_keras.workflows.modern_text import with_unknown_words, worth


def example(words, tags, coverage=0.8):
    votes = np.eye(len(TAGS))[[TAGS.index(tag) for tag in tags.split()]]
    return {"tokens": words.encode().split(), "tag_votes": votes, "coverage": coverage}


def test_nouns_and_agreement_are_worth_more():
    prose, talk = "NOUN VERB NOUN", "PRON VERB PRON"
    assert worth(example("a b c", prose)) > worth(example("a b c", talk))
    assert worth(example("a b c", prose)) > worth(example("a b c", prose, coverage=0.5))


def test_only_some_nominals_get_new_stems_and_they_keep_ending_and_capital():
    examples = [example("Märtha builds bridges", "PROPN VERB NOUN")] * 200
    changed = [[t.decode() for t in e["tokens"]] for e in with_unknown_words(examples, seed=0)]
    names, verbs, _ = zip(*changed)
    assert set(verbs) == {"builds"} and 120 < names.count("Märtha") < 180
    assert all(name.istitle() and name.endswith("a") for name in names)
    assert examples[0]["tokens"][0].decode() == "Märtha"
