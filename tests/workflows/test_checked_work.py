"""`parse`, `train` and `evaluate` on files that are partly corrected."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tlstm_keras as tk
from benchmarks.validity import validator_errors
from tlstm_keras.corpus import Sentence, check_tree, format_conllu, marks, read_treebank
from tlstm_keras.corpus.sentence import UNATTACHED
from tlstm_keras.mst import MstParser

TEXT = "ta kato seeu ta bigi dogo.\nta redi fiso eatu.\nta boko eatu ta kato.\n"


@pytest.fixture(scope="module")
def trees(toy_treebank):
    return read_treebank(toy_treebank)


@pytest.fixture(scope="module")
def linear_model(trees, tmp_path_factory):
    path = tmp_path_factory.mktemp("linear") / "toy.mst"
    MstParser.train(trees[:40], epochs=1).save(path)
    return path


@pytest.fixture(scope="module", params=["toy_model", "linear_model"])
def parser(request):
    return tk.load(request.getfixturevalue(request.param))


@pytest.fixture
def parsed(linear_model, tlstm, tmp_path, monkeypatch):
    """The parses of TEXT, which are also in `parsed.conllu`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.txt").write_text(TEXT)
    assert tlstm("parse", linear_model, "story.txt", "--output", "parsed.conllu")[0] == 0
    return list(tk.read_conllu("parsed.conllu"))


def edit(sentence, word, **values):
    """Changes cells as an outside editor does, with no mark."""
    columns = {name: list(getattr(sentence, name) or "_" * len(sentence)) for name in values}
    for name, value in values.items():
        columns[name][word] = value
    return replace(sentence, **{name: tuple(column) for name, column in columns.items()})


def with_gaps(tree, random, share):
    def thinned(column, gap):
        return tuple(gap if random.random() < share else value for value in column)

    heads = thinned(tree.heads, UNATTACHED)
    return Sentence(tree.words, thinned(tree.tags, "_"), heads, thinned(tree.labels, "_"))


def test_text_is_marked_and_plain_conllu_only_with_confidence(parser, trees):
    for text in (TEXT, [trees[0].words]):
        assert all(marks.marks_of(s).own == {} for s in parser.parse(text))
    wrong = edit(trees[0], 0, labels="amod")
    assert parser.parse([wrong]) == [trees[0]]
    assert not marks.is_marked(parser.parse([wrong], keep_arcs=True)[0])
    (kept,) = parser.parse([wrong], keep_tags=True, confidence=True)
    assert marks.marks_of(kept).own.keys() == {"tags"}


def test_a_second_parse_replaces_only_guesses(parser, trees):
    stale = marks.mark_unchecked(edit(trees[0], 0, labels="amod", lemmas="guessed"))
    corrected, retagged = edit(stale, 0, heads=len(stale) - 1), edit(stale, 0, tags="PRON")
    half = marks.with_cells(stale, 0, heads=len(stale) - 1, lemmas="mine")
    blanked = edit(corrected, 1, heads=UNATTACHED, labels="_")
    pasted = edit(trees[0], 0, labels="nmod")
    sentences = [stale, corrected, pasted, retagged, half, blanked]
    for _ in range(2):
        sentences = parser.parse(sentences, confidence=True)
        fresh, *checked, new_tag, new_half, completed = sentences
        assert (fresh.labels, fresh.lemmas) == (trees[0].labels, None)
        assert checked == [corrected, pasted]
        assert new_tag.tags[0] == "PRON" and marks.marks_of(new_tag).own.keys() == {"tags"}
        assert (new_half.heads[0], new_half.lemmas[0]) == (len(stale) - 1, "mine")
        assert "Confidence=1.000" in new_half.misc[0]
        check_tree(completed)
        assert completed.labels[0] == "amod"
        assert [not own for own in marks.marks_of(completed).own["heads"]].index(True) == 1


def test_kept_guesses_stay_guesses_and_interlinear_values_stay_the_users(parser, trees):
    stale = marks.mark_unchecked(edit(trees[0], 0, labels="nmod"))
    (kept,) = parser.parse([stale], keep_tags=True, keep_arcs=True)
    assert kept.labels[0] == "nmod" and marks.marks_of(kept).own == {}
    glossed = Sentence(("ta", "kato"), ("PRON", "_"), lemmas=("_", "kat"), interlinear=True)
    again = parser.parse([replace(parser.parse([glossed])[0], interlinear=False)])[0]
    assert marks.marks_of(again).own == {"tags": [True, False], "lemmas": [False, True]}
    assert (again.tags[0], again.lemmas[1]) == ("PRON", "kat")


@given(st.integers(0, 1000))
def test_a_completed_tree_keeps_what_was_given_and_is_valid(parser, seed):
    # The parser has never seen these words or this structure.
    tree = Sentence(
        ("fiso", "and", "oldi", "men", ",", "seeu", "of", "ta", "."),
        ("NOUN", "CCONJ", "ADJ", "NOUN", "PUNCT", "VERB", "ADP", "PRON", "PUNCT"),
        (6, 4, 4, 1, 1, 0, 8, 6, 6),
        ("nsubj", "cc", "amod", "conj", "punct", "root", "case", "obl", "punct"),
    )
    partial = with_gaps(tree, Random(seed), 0.5)
    (completed,) = parser.parse([partial], keep_tags=True, keep_arcs=True)
    for name in ("tags", "heads", "labels"):
        pairs = zip(getattr(partial, name), getattr(completed, name))
        assert all(old in (new, "_", UNATTACHED) for old, new in pairs)
    assert validator_errors(completed) == []


def test_the_command_keeps_checked_work_in_place_and_can_parse_afresh(parsed, linear_model, tlstm):
    corrected = edit(parsed[0], 0, labels="nmod")
    tk.write_conllu([corrected, *parsed[1:]], "parsed.conllu")
    assert tlstm("parse", linear_model, "parsed.conllu", "--output", "parsed.conllu")[0] == 0
    assert list(tk.read_conllu("parsed.conllu")) == [corrected, *parsed[1:]]
    afresh = ("parse", linear_model, "parsed.conllu", "--afresh")
    assert tlstm(*afresh)[1] == "".join(map(format_conllu, parsed))
    assert "also the input" in tlstm(*afresh, "--output", "parsed.conllu")[2]


def test_given_heads_in_a_cycle_are_refused_with_their_line(parsed, linear_model, tlstm):
    tk.write_conllu([Sentence(("a", "b", "c"), heads=(UNATTACHED, 3, 2))], "cycle.conllu")
    status, _, errors = tlstm("parse", linear_model, "cycle.conllu", "--keep-arcs")
    assert status == 1 and "cycle.conllu:2: the heads form a cycle" in errors


def test_corrected_trees_among_guesses_teach_just_what_they_do_alone(parsed, tlstm):
    corrected = edit(parsed[0], 0, labels="nmod")
    tk.write_conllu([parsed[1], corrected, parsed[2]], "mixed.conllu")
    tk.write_conllu([marks.without_marks(corrected)], "alone.conllu")
    for name in ("mixed", "alone"):
        tk.train(f"{name}.conllu", f"{name}.mst", preset="mst", epochs=1)
    mixed, alone = (tk.load(f"{name}.mst") for name in ("mixed", "alone"))
    assert mixed.tokenizer.get_config() == alone.tokenizer.get_config()
    for ours, theirs in zip(mixed.analyse(parsed), alone.analyse(parsed)):
        assert np.array_equal(ours.scores, theirs.scores)
    unchecked = tk.corpus.read_annotation("mixed.conllu").unchecked
    assert [(s.words, s.heads) for s in unchecked] == [(s.words, None) for s in parsed[1:]]
    for arguments in (["parsed.conllu"], ["alone.conllu", "--dev", "parsed.conllu"]):
        status, _, errors = tlstm("train", *arguments, "--output", "none.keras")
        assert status == 1 and "parsed.conllu: " in errors and "tlstm_checked = yes" in errors


@pytest.mark.parametrize("joint_labels", [False, True])
def test_the_linear_parser_learns_from_trees_of_which_none_is_whole(trees, joint_labels):
    random = Random(0)
    partial = [with_gaps(edit(t, 0, heads=UNATTACHED), random, 0.4) for t in trees[:60:2]]
    partial += [with_gaps(edit(t, 1, heads=UNATTACHED), random, 0.4) for t in trees[1:60:2]]
    trained = MstParser.train(partial, epochs=3, joint_labels=joint_labels)
    scores = tk.evaluate(trees[100:], trained.parse(trees[100:]))
    assert min(scores.upos, scores.las) > 95


def test_batches_have_no_target_for_a_gap_or_an_unchecked_guess(parsed, linear_model):
    half = marks.with_cells(parsed[0], 1, heads=3)
    partial = Sentence(half.words, labels=("det", *"_" * (len(half) - 1)))
    ((_, targets),) = tk.data.batches([half, partial, *parsed[1:]]).as_numpy_iterator()
    counts = {name: np.nansum(target) for name, target in targets.items()}
    assert counts == {"heads": 1, "tags": 0, "labels": 1}
    with pytest.raises(tk.InputError, match="no tree here is checked"):
        tk.data.batches(parsed)
    assert len(tk.data.batches(tk.load(linear_model).parse(TEXT))) == 1


def test_evaluate_scores_only_the_checked_gold_and_says_so(parsed, tlstm):
    corrected = edit(parsed[1], 0, labels="nmod")
    gold = [parsed[0], corrected, edit(parsed[2], 0, heads=UNATTACHED)]
    tk.write_conllu(gold, "gold.conllu")
    options = ("--json", "--by", "label", "--baseline", "same.conllu", "--samples", 10)
    tk.write_conllu([*gold[:2], parsed[2]], "same.conllu")
    _, output, errors = tlstm("evaluate", "gold.conllu", "parsed.conllu", *options)
    result, alone = json.loads(output), tk.evaluate([corrected], [parsed[1]])
    assert "2 of the 3 gold trees are unchecked" in errors
    assert (result["las"], result["unchecked_gold_sentences"]) == (80, 2)
    assert result["counts"] == alone.to_dict()["counts"]
    assert result["by"]["label"] == alone.table("label")
    assert result["bootstrap"]["las"]["difference"] == -20
    assert "1 of these trees have heads that" in tlstm("evaluate", "gold.conllu", "same.conllu")[2]
    status, _, errors = tlstm("evaluate", "parsed.conllu", "parsed.conllu")
    assert status == 1 and "no tree of this gold is checked" in errors


def test_the_manuals_example(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/treebank.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python\n")[1].split("```")[0], {"tk": tk, "parser": tk.load("en")})
    (tree,) = tk.read_conllu("UD_English-Tales/en_tales-ud-test.conllu")
    assert tree.labels == ("det", "nsubj", "root", "det", "obl", "punct")
