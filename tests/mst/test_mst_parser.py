import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tlstm_keras as tk
from benchmarks import validity
from benchmarks.validity import validator_errors
from tlstm_keras import trees
from tlstm_keras.corpus import InputError, Sentence, check_tree, read_treebank, write_conllu
from tlstm_keras.mst import MstParser, is_model_file, model_file
from tlstm_keras.parsing.scores import Evidence

WORDS = {
    "DET": ["the", "a"],
    "ADJ": ["old", "red", "naïve"],
    "NOUN": ["dog", "cat", "park", "girl", "boat"],
    "VERB": ["sees", "likes", "finds"],
    "ADP": ["of", "in"],
}


def treebank(size, seed):
    """Subject, verb, object, and a phrase: after `of` it is the object's, after `in` the verb's.

    Only the features tell which of the first two nouns is the subject.
    """
    generator = random.Random(seed)
    for _ in range(size):
        rows = []

        def phrase(head, label, rows=rows):
            noun = len(rows) + generator.choice([2, 3])
            modifiers = [("DET", noun, "det"), ("ADJ", noun, "amod")]
            rows += [*modifiers[: noun - len(rows) - 1], ("NOUN", head, label)]
            return noun

        roles = generator.sample(["nsubj", "obj"], 2)
        verb = phrase(None, roles[0]) + 1
        rows.append(("VERB", 0, "root"))
        noun = phrase(verb, roles[1])
        rows.append(None)
        preposition = generator.choice(WORDS["ADP"])
        last = phrase(*((noun, "nmod") if preposition == "of" else (verb, "obl")))
        rows[noun] = "ADP", last, "case"
        tags, heads, labels = zip(*rows)
        words = [preposition if tag == "ADP" else generator.choice(WORDS[tag]) for tag in tags]
        feats = [{"nsubj": "Case=Nom", "obj": "Case=Acc"}.get(label, "_") for label in labels]
        heads = tuple(verb if head is None else head for head in heads)
        yield Sentence(tuple(words), tags, heads, labels, tuple(words), feats=tuple(feats))


TRAIN, TEST = list(treebank(80, 0)), list(treebank(20, 1))


@pytest.fixture(scope="module")
def parser():
    return MstParser.train(TRAIN, epochs=3)


@pytest.fixture(scope="module")
def saved(parser, tmp_path_factory):
    path = tmp_path_factory.mktemp("mst") / "model.anything"
    parser.save(path)
    return path


def outcome(analyses):
    return [(s.tags, s.heads, s.labels, scores.tolist()) for s, scores in analyses]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"decoder": "eisner"},
        {"joint_labels": True},
        {"order": 1},
        {"order": 1, "decoder": "approximate"},
        {"order": 1, "joint_labels": True},
    ],
)
def test_each_kind_learns_the_grammar_and_survives_saving(options, tmp_path):
    trained = MstParser.train(TRAIN, epochs=4, **options)
    trained.save(tmp_path / "model.mst")
    loaded = MstParser.load(tmp_path / "model.mst")
    assert loaded.settings == trained.settings
    assert loaded.tokenizer.get_config() == trained.tokenizer.get_config()
    assert outcome(loaded.analyse(TEST)) == outcome(trained.analyse(TEST))
    bare = tk.evaluate(TEST, loaded.parse([sentence.words for sentence in TEST]))
    assert (bare.upos, bare.uas) == (100, 100) and 75 < bare.las < 96
    assert tk.evaluate(TEST, loaded.parse(TEST, keep_tags=True)).las > 98


def test_gold_columns_do_not_reach_a_parse_of_words(parser):
    bare = [Sentence(sentence.words) for sentence in TEST]
    assert outcome(parser.analyse(TEST)) == outcome(parser.analyse(bare))


def test_a_parse_depends_on_its_own_sentence_alone(parser):
    mixed = [s if index % 2 else Sentence(s.words, s.tags) for index, s in enumerate(TEST)]
    for keep_tags in (False, True):
        together = outcome(parser.analyse(mixed, keep_tags=keep_tags))
        assert together == [outcome(parser.analyse([s], keep_tags=keep_tags))[0] for s in mixed]
        assert [heads for _, heads, *_ in together] == [sentence.heads for sentence in TEST]


@given(
    st.lists(st.text(max_size=6), min_size=1, max_size=15),
    st.sampled_from([None, *trees.DECODERS]),
    st.booleans(),
)
def test_any_words_get_a_tree_with_one_root(parser, words, decoder, keep_tags):
    given = Sentence(words, ["UNHEARD"] * len(words))
    ((sentence, scores),) = parser.analyse([given], keep_tags=keep_tags, decoder=decoder)
    check_tree(sentence)
    assert sentence.heads.count(0) == 1
    assert [label == "root" for label in sentence.labels] == [h == 0 for h in sentence.heads]
    assert scores.shape == (len(words), len(words) + 1) and scores.dtype == np.float32
    assert np.isfinite(scores).all()


@pytest.fixture(scope="module", params=[False, True], ids=["two stages", "joint"])
def either_kind(request, parser):
    return MstParser.train(TRAIN, epochs=1, joint_labels=True) if request.param else parser


@given(
    st.lists(st.sampled_from(["a", "dog", "sees", "of", "old", "«", ","]), min_size=1, max_size=12),
    st.sampled_from([None, *trees.DECODERS]),
)
def test_a_jumble_of_words_gets_a_valid_tree(either_kind, words, decoder):
    [tree] = either_kind.parse([words], decoder=decoder)
    assert validator_errors(tree) == []
    assert [tag == "PUNCT" for tag in tree.tags] == [word in "«," for word in words]


def test_the_validity_benchmark(saved, tmp_path, monkeypatch, capsys):
    write_conllu(TEST, tmp_path / "gold.conllu")
    monkeypatch.setattr(sys, "argv", ["validity", str(saved), str(tmp_path / "gold.conllu")])
    validity.main()
    cells = capsys.readouterr().out.strip().splitlines()[-1].strip("| ").split(" | ")
    row = dict(zip(validity.HEADER, cells, strict=True))
    assert (row["Invalid sentences with"], float(row["UPOS with"])) == ("0.00%", 100)
    assert 75 < float(row["LAS with"]) < 100


def test_evidence_is_kept_and_labels_follow_it(either_kind, monkeypatch):
    words = ["the", "dog", "sees", "a", "cat", "of", "the", "park"]
    known = Evidence(tags=["_"] * 7 + ["PROPN"], heads=[-1] * 7 + [3])
    monkeypatch.setattr(either_kind, "advisers", [lambda tasks: [(s, known) for s, _ in tasks]])
    [tree] = either_kind.parse([words])
    assert tree.tags == ("DET", "NOUN", "VERB", "DET", "NOUN", "ADP", "DET", "PROPN")
    assert (tree.heads, tree.labels[7]) == ((2, 3, 0, 5, 3, 8, 8, 3), "obl")


def test_another_scheme_follows_its_own_trees(tmp_path):
    tree = Sentence(("in", "town", "."), ("R", "N", "Z"), (3, 1, 0), ("AuxP", "Adv", "Pred"))
    MstParser.train([tree] * 3, epochs=3).save(tmp_path / "model.mst")
    assert MstParser.load(tmp_path / "model.mst").parse([Sentence(tree.words)]) == [tree]


def test_an_untaught_column_is_not_invented():
    bare = [Sentence(s.words, heads=s.heads) for s in TRAIN]
    parsed = MstParser.train(bare, dev=TEST, epochs=3).parse([s.words for s in TEST])
    assert {s.tags for s in parsed} == {None} and tk.evaluate(TEST, parsed).uas > 90
    assert {label for s in parsed for label in s.labels} == {"dep", "root"}


def test_a_model_of_the_first_release_keeps_its_valid_parses():
    folder = Path(__file__).parents[1] / "stored" / "0.1.0"
    then = read_treebank(folder / "linear.conllu")
    now = MstParser.load(folder / "linear.mst").parse([tree.words for tree in then])
    assert not any(map(validator_errors, now)) and not all(map(validator_errors, then))
    for old, new in zip(then, now):
        is_same = (old.tags, old.heads, old.labels) == (new.tags, new.heads, new.labels)
        assert is_same or validator_errors(old)


def test_crossing_arcs_are_learned():
    crossing = Sentence(list("abcd"), ["X"] * 4, (2, 0, 1, 2))
    for order in (1, 2):
        trained = MstParser.train([crossing] * 3, order=order)
        (parsed,) = trained.parse([crossing.words])
        assert (parsed.heads, parsed.labels) == (crossing.heads, ("dep", "root", "dep", "dep"))
        assert trained.parse([crossing.words], decoder="eisner")[0].heads != crossing.heads


def test_one_word_is_enough_to_train_on():
    trained = MstParser.train([Sentence(["Hi"], ["INTJ"], [0], ["root"])], epochs=1)
    assert sorted(trained.parse([["Hi", "Hi"]])[0].labels) == ["dep", "root"]


@pytest.mark.parametrize("epochs_before_the_crash", [1, 2, 3, 5, 6])
def test_a_resumed_run_gives_the_same_file(saved, tmp_path, monkeypatch, epochs_before_the_crash):
    write, written = model_file.write, []

    def write_and_crash(*arguments):
        write(*arguments)
        written.append(arguments[0])
        if len(written) == epochs_before_the_crash:
            raise KeyboardInterrupt

    monkeypatch.setattr(model_file, "write", write_and_crash)
    with pytest.raises(KeyboardInterrupt):
        MstParser.train(TRAIN, epochs=3, checkpoint=tmp_path / "state")
    resumed = MstParser.train(TRAIN, epochs=3, checkpoint=tmp_path / "state")
    assert len(written) == 6
    resumed.save(tmp_path / "model.mst")
    assert (tmp_path / "model.mst").read_bytes() == saved.read_bytes()


def test_another_runs_checkpoint_is_not_resumed(parser, tmp_path):
    other = MstParser.train(TRAIN, epochs=3, seed=1, checkpoint=tmp_path / "state")
    again = MstParser.train(TRAIN, epochs=3, checkpoint=tmp_path / "state")
    assert outcome(other.analyse(TEST)) != outcome(parser.analyse(TEST))
    assert outcome(again.analyse(TEST)) == outcome(parser.analyse(TEST))


@pytest.mark.parametrize("size", [0, 7, 22, 5000])
def test_a_cut_checkpoint_is_rebuilt(tmp_path, size):
    state = tmp_path / "state"
    first = MstParser.train(TEST, epochs=1, checkpoint=state)
    whole = state.read_bytes()
    state.write_bytes(whole[:size])
    again = MstParser.train(TEST, epochs=1, checkpoint=state)
    assert outcome(again.analyse(TEST)) == outcome(first.analyse(TEST))
    assert state.read_bytes() == whole


def test_a_file_that_is_no_checkpoint_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="notes: this is not a checkpoint"):
        MstParser.train(TRAIN, checkpoint=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize(
    ("spoil", "message", "recognised"),
    [
        (lambda content: content[:-100], "damaged", True),
        (lambda content: content[:5000] + bytes(9) + content[5009:], "damaged", True),
        (lambda content: content[:16], "damaged", True),
        (lambda content: content.replace(b"model ", b"model 9", 1), "upgrade", True),
        (lambda content: b"PK" + content, "not a model", False),
        (lambda content: b"", "not a model", False),
    ],
)
def test_a_bad_model_file_is_refused(saved, tmp_path, spoil, message, recognised):
    path = tmp_path / "bad.mst"
    path.write_bytes(spoil(saved.read_bytes()))
    assert is_model_file(path) == recognised
    with pytest.raises(InputError, match=f"bad.mst: .*{message}"):
        MstParser.load(path)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"heads": None}, {}, "file:3: .*HEAD"),
        ({"heads": [0, 7]}, {}, "HEAD 7"),
        ({"heads": [2, 1]}, {}, "cycle"),
        ({"heads": [0]}, {}, "2 words, but 1 heads"),
        ({}, {"order": 3}, "1 or 2"),
        ({}, {"decoder": "edmonds"}, "for order 2: choose from eisner, approximate"),
        ({}, {"epochs": 0}, "epochs"),
    ],
)
def test_bad_training_input_is_refused(change, options, message):
    sentence = replace(Sentence(["a", "b"], ["X", "X"], [0, 1], origin="file:3"), **change)
    with pytest.raises(InputError, match=message):
        MstParser.train([sentence], **options)


def test_tensorflow_is_never_imported(saved):
    code = (
        "import sys; from tlstm_keras import mst\n"
        "assert mst.is_model_file(sys.argv[1]) and 'numba' not in sys.modules\n"
        "assert mst.MstParser.load(sys.argv[1]).parse('a dog sees the cat')[0].heads[2] == 0\n"
        "assert not {'tensorflow', 'keras'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, saved]).returncode == 0


def test_confidence_is_calibrated_on_real_text(data):
    folder = data / "treebanks" / "wo"
    trained = MstParser.train(read_treebank(folder / "wo_wtb-ud-train.conllu")[::3], epochs=4)
    dev = read_treebank(folder / "wo_wtb-ud-dev.conllu")[::3]
    right, confidence = [], []
    for gold, (parsed, scores) in zip(dev, trained.analyse(dev)):
        right += [*np.equal(gold.heads, parsed.heads)]
        confidence += [*trees.marginals(scores)[range(len(gold)), parsed.heads]]
    assert np.mean(right) > 0.68
    assert np.mean(confidence) == pytest.approx(np.mean(right), abs=0.05)
    assert np.mean(np.compress(np.greater(confidence, 0.9), right)) > 0.9
