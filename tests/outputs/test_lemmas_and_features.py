import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tlstm_keras as tk
from tlstm_keras.outputs import OUTPUTS, WORD_OUTPUTS, Choices, Inventory, Output
from tlstm_keras.outputs.lemmas import apply_rule, rule_for

WORDS = st.text("abABéİßΣ'-e\u0301", min_size=1, max_size=8)
LEMMAS = {"seeu": "see", "eatu": "eat", "bigi": "big", "redi": "red", "oldi": "old"}
FEATS = {"NOUN": "Number=Sing", "VERB": "Mood=Ind|Tense=Past"}


@given(WORDS, WORDS)
def test_a_rule_gives_the_lemma_that_it_was_made_from(word, lemma):
    word, lemma = (unicodedata.normalize("NFC", text) for text in (word, lemma))
    assert apply_rule(rule_for(word, lemma), word) == lemma


def test_a_rule_reaches_the_words_that_it_fits():
    rule = rule_for("Cities", "city")
    assert [apply_rule(rule, word) for word in ("ponies", "dogs")] == ["pony", None]
    assert apply_rule(rule_for("gemacht", "machen"), "gesagt") == "sagen"


def test_features_fit_the_tag_that_a_word_ends_up_with():
    tree = tk.Sentence(["a", "b"], ["NOUN", "VERB"], feats=["Number=Sing|Case=Nom", "Mood=Ind"])
    inventory = OUTPUTS["feats"].learn([tree], Inventory(taught=False))
    choices = Choices(np.array([[0, 1]] * 3), np.zeros((3, 2)))
    values = OUTPUTS["feats"].values("abc", ["NOUN", "VERB", "X"], choices, inventory)
    assert values == ["Case=Nom|Number=Sing", "Mood=Ind", "Case=Nom|Number=Sing"]


def annotated(tree):
    lemmas = tuple(LEMMAS.get(word, word) for word in tree.words)
    return replace(tree, lemmas=lemmas, feats=tuple(FEATS.get(tag, "_") for tag in tree.tags))


@pytest.fixture(scope="module")
def model(toy_treebank, toy_model, tmp_path_factory):
    """A parser that knows the trees already, and is taught the two columns from 50 of them."""
    folder = tmp_path_factory.mktemp("lemmas")
    tk.write_conllu(map(annotated, list(tk.read_conllu(toy_treebank))[:50]), folder / "few.conllu")
    tk.train(folder / "few.conllu", folder / "m.keras", init=toy_model, epochs=12)
    return folder / "m.keras"


@pytest.fixture(scope="module")
def parser(model):
    return tk.load(model)


def test_fifty_trees_teach_both_columns_and_they_reach_new_words(parser, toy_treebank):
    gold = list(map(annotated, list(tk.read_conllu(toy_treebank))[50:]))
    scores = tk.evaluate(gold, parser.parse([tree.words for tree in gold]))
    assert (scores.lemmas, scores.ufeats, scores.las) == (100, 100, 100)
    new = tk.Sentence(["ta", "kato", "runu", "."], ["DET", "NOUN", "VERB", "PUNCT"])
    (parsed,) = parser.parse([new], keep_tags=True)
    assert (parsed.lemmas[2], parsed.feats[2]) == ("run", "Mood=Ind|Tense=Past")


def test_a_column_that_the_user_has_filled_anywhere_is_left_alone(parser):
    bare = tk.Sentence(("ta", "kato", "seeu"))
    first, second = parser.parse([bare, replace(bare, lemmas=("_", "mine", "_"))])
    assert (first.lemmas, second.lemmas) == (None, ("_", "mine", "_"))
    assert first.feats == second.feats == ("_", "Number=Sing", "Mood=Ind|Tense=Past")


def test_a_file_is_read_to_its_end_before_a_column_is_filled(parser, tmp_path, monkeypatch):
    monkeypatch.setattr("tlstm_keras.parsing.parser._CHUNK_WORDS", 3)
    bare = tk.Sentence(("ta", "kato", "seeu"))
    tk.write_conllu([bare] * 5 + [replace(bare, feats=("_", "A=B", "_"))], tmp_path / "in.conllu")
    parsed = list(tk.parse_files(parser, [tmp_path / "in.conllu"]))
    assert [s.feats for s in parsed] == [None] * 5 + [("_", "A=B", "_")]
    assert {s.lemmas for s in parsed} == {("ta", "kato", "see")}


def test_the_gaps_of_an_interlinear_text_are_filled(parser):
    glossed = tk.Sentence(("ta", "kato", "seeu"), lemmas=("_", "mine", "_"), interlinear=True)
    assert parser.parse([glossed])[0].lemmas == ("ta", "mine", "see")


def test_plain_batches_still_train_a_network_that_has_further_outputs(parser, toy_treebank):
    network = parser.network
    network.compile(run_eagerly=True)
    trees = list(tk.read_conllu(toy_treebank))[:2]
    figures = network.evaluate(
        tk.data.batches(trees, labels=network.labels), return_dict=True, verbose=0
    )
    assert figures["lemmas_loss"] == 0 < figures["tags_loss"]


def test_one_entry_in_the_table_adds_an_output(toy_treebank, tmp_path, monkeypatch):
    class LanguageTags(Output):
        name = served_as = "xpos"

    for table in (OUTPUTS, WORD_OUTPUTS):
        monkeypatch.setitem(table, "xpos", LanguageTags())
    trees = [replace(t, xpos=[tag[0] for tag in t.tags]) for t in tk.read_conllu(toy_treebank)]
    tk.write_conllu(trees, tmp_path / "xpos.conllu")
    parser = tk.train(tmp_path / "xpos.conllu", tmp_path / "m.keras", epochs=2)
    assert parser.parse([["ta", "kato", "seeu"]])[0].xpos == ("D", "N", "V")
