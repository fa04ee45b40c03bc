from dataclasses import replace

import numpy as np
import pytest

from tlstm_keras.corpus import LABELS, TAGS, Sentence
from tlstm_keras.corpus.example import Example
from tlstm_keras.corpus.lexicon import Entry
from tlstm_keras.description import Architecture, Description, Manifest, ModelConfig
from tlstm_keras.orthography import Orthography
from tlstm_keras.training import PRESETS, Augmentation, Selection
from tlstm_keras.training.augmentation import augmented
from tlstm_keras.training.lexicon_learning import learn_lexicon
from tlstm_keras.training.lexicon_votes import corrected
from tlstm_keras.training.presets import recipe_of
from tlstm_keras.training.selection import selected, usefulness


def example(words, tags, coverage=0.8, heads=None, labels=None):
    def one_hot(names, among):
        return np.eye(len(among), dtype="f4")[[among.index(name) for name in names.split()]]

    votes = {"tags": one_hot(tags, TAGS)}
    if heads:
        votes |= {
            "heads": np.eye(len(heads) + 1, dtype="f4")[heads],
            "labels": one_hot(labels, LABELS),
        }
    return Example(Sentence(words.split()), votes, coverage=coverage)


def test_nouns_and_agreement_are_worth_more():
    prose, talk = example("a b c", "NOUN VERB NOUN"), example("d e f", "PRON VERB PRON", 0.81)
    assert usefulness(prose) > usefulness(talk)
    assert usefulness(prose) > usefulness(replace(prose, coverage=0.5))
    assert selected([talk, prose], Selection(words=4), seed=0) == [prose]
    assert selected([talk, prose], Selection(words=4, prose=0), seed=0) == [talk]


def test_only_some_content_words_get_new_stems_and_they_keep_ending_and_capital():
    examples = [example("Märtha builds these bridges", "PROPN VERB DET NOUN")] * 400
    changed = augmented(examples, Augmentation(0.25), seed=0)
    names, verbs, determiners, _ = zip(*(e.words for e in changed))
    assert 270 < names.count("Märtha") < verbs.count("builds") < 370 and {*determiners} == {"these"}
    assert all(name.istitle() and name.endswith("a") for name in names)
    assert {e.undisguised for e in changed} == {tuple(examples[0].words)}


def test_a_misspelt_word_differs_by_one_letter():
    changed = augmented([example("of these", "ADP DET")] * 200, Augmentation(misspelt=0.5), seed=0)
    short, long = zip(*(e.words for e in changed))
    assert {*short} == {"of"} and 90 < long.count("these") < 140
    assert {*map(len, long)} == {4, 5, 6}


def test_a_sentence_that_loses_its_marks_keeps_its_tree():
    tree = {"heads": [3, 1, 0, 3], "labels": "vocative punct root punct"}
    examples = [example("Martha , come .", "PROPN PUNCT VERB PUNCT", **tree)] * 50
    changed = augmented(examples, Augmentation(unpunctuated=1), seed=0)
    trees = {(" ".join(e.words), *e.votes["heads"].argmax(1).tolist()) for e in changed}
    assert trees == {("Martha come", 2, 0), ("Martha come .", 2, 0, 2)}


def test_a_lexicon_corrects_tags_and_labels_and_takes_weight_from_their_heads():
    right = example("in town", "ADP NOUN", heads=[2, 0], labels="case root")
    wrong = example("big ko runs", "ADJ NOUN VERB", heads=[2, 3, 0], labels="amod nsubj root")
    lexicon = learn_lexicon([Entry("ko", ("ADP",))], [], Orthography())
    untouched, mended = corrected([right, wrong], lexicon)
    assert untouched is right
    assert [TAGS[k] for k in mended.votes["tags"].argmax(1)] == ["ADJ", "ADP", "VERB"]
    assert [LABELS[k] for k in mended.votes["labels"].argmax(1)] == ["amod", "case", "root"]
    np.testing.assert_allclose(mended.votes["heads"].sum(1), [0, 0, 1], atol=1e-3)


@pytest.mark.parametrize("name", ["default", "accurate", "paper", "delexicalized"])
def test_a_model_goes_on_with_its_own_preset_with_or_without_a_manifest(name):
    sizes = replace(PRESETS[name].architecture, depth=2, width=5)
    assert recipe_of(ModelConfig(sizes, Description())).optimiser == PRESETS[name].optimiser
    recorded = ModelConfig(Architecture(), Description(manifest=Manifest({"name": name})))
    assert recipe_of(recorded).optimiser == PRESETS[name].optimiser
