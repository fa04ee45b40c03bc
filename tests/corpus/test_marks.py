import unicodedata
from dataclasses import replace

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import (
    LABELS,
    TAGS,
    InputError,
    Sentence,
    format_conllu,
    marks,
    read_annotation,
    read_treebank,
)
from tlstm_keras.corpus.conllu_format import parse_conllu
from tlstm_keras.corpus.marks.record import codes

GUESS = marks.mark_unchecked(
    Sentence(
        ("El", "niño", "vio", "del", "río", "."),
        ("DET", "NOUN", "VERB", "ADP", "NOUN", "PUNCT"),
        (2, 3, 0, 5, 3, 3),
        ("det", "nsubj", "root", "case", "obl", "punct"),
        ("el", "niño", "ver", "del", "río", "."),
        feats=("_", "Gender=Masc|Number=Sing", "_", "_", "_", "_"),
        misc=("_", "Gloss=boy", "_", "_", "SpaceAfter=No|Gloss=river", "_"),
        other_lines=((0, "# sent_id = 1"), (0, "# text_en = The boy saw from the river.")),
    )
)
TEXT = format_conllu(GUESS)
COMMENTS = "".join(line for line in TEXT.splitlines(True) if line.startswith("#"))


def read(text):
    return list(parse_conllu([text], "a.conllu"))


def edited(*replacements, text=TEXT):
    for old, new in zip(replacements[::2], replacements[1::2]):
        assert old in text
        text = text.replace(old, new)
    return text


def own_cells(sentence):
    own = marks.marks_of(sentence).own
    return {column: [w for w, mine in enumerate(row) if mine] for column, row in own.items()}


def resaved_by_an_editor(text):
    """ArboratorGrew sorts FEATS and MISC, and adds to the comments, whose order may change."""
    (tokens,) = conllu.parse(text)
    tokens.metadata = conllu.Metadata(
        {"user_id": "ana", "timestamp": "1700000000", **dict(reversed(tokens.metadata.items()))}
    )
    for token in tokens:
        for column in ("feats", "misc"):
            token[column] = token[column] and dict(reversed(token[column].items()))
    return tokens.serialize()


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        resaved_by_an_editor(TEXT),
        unicodedata.normalize("NFD", TEXT),
        edited("Gloss=boy", "Gloss=child", "The boy", "A child", "sent_id = 1", "sent_id = x"),
        edited("\tniño\tniño", "\tniñu\tniño"),
        edited("3\tobl", "_\t_"),
        edited("# tlstm_checked = no\n", ""),
    ],
    ids=range(7),
)
def test_what_is_no_correction_leaves_every_value_a_guess(text):
    assert own_cells(read(text)[0]) == {}


@pytest.mark.parametrize(
    "text",
    [
        edited("3\tobl", "2\tobl"),
        edited("3\tobl", "3\tobj"),
        resaved_by_an_editor(edited("3\tobl", "3\tobl:arg")),
        edited("checked = no", "checked=Yes "),
        "# tlstm_checked = yes\n" + TEXT,
        TEXT.removeprefix(COMMENTS),
    ],
    ids=range(6),
)
def test_a_corrected_or_accepted_tree_is_the_persons_whole(text):
    (sentence,) = read(text)
    (tree,), unchecked, guessed = marks.annotation_of([sentence])
    assert (unchecked, guessed, tree.from_text) == ([], 0, False)
    assert replace(tree, other_lines=(), origin="") == replace(sentence, other_lines=(), origin="")
    assert "tlstm" not in format_conllu(tree)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        (edited("NOUN", "PROPN"), {"tags": [1, 4]}),
        (edited("\tver\t", "\tmirar\t"), {"lemmas": [2]}),
        (edited("Gender=Masc|Number=Sing", "_"), {"feats": [1]}),
        (edited("Gloss=boy", "Checked=head, DEPREL"), {"heads": [1], "labels": [1]}),
        (edited("3\tobl\t_\t", "2\tobl\t_\tChecked=Head|"), {"heads": [4]}),
        (edited("3\tobl", "2\tnmod", "= no", "= partly"), {"heads": [4], "labels": [4]}),
    ],
    ids=range(6),
)
def test_other_changes_count_only_for_their_cells(text, cells):
    assert own_cells(read(text)[0]) == cells


def test_only_the_persons_cells_are_learnt():
    annotation = marks.annotation_of(read(TEXT + edited("\tADP", "\tADV", "Masc", "Fem")))
    (tree,) = annotation.trees
    assert tree.tags == ("_", "_", "_", "ADV", "_", "_") and tree.from_text
    assert tree.heads is tree.labels is tree.lemmas is tree.feats is None
    assert [s.glosses()[1] for s in annotation.unchecked] == ["boy", "boy"]


def test_a_gap_in_a_corrected_tree_is_not_the_persons():
    (sentence,) = read(edited("3\tobl", "2\tobl", "5\tcase", "_\tcase"))
    assert not marks.marks_of(sentence).is_checked
    assert own_cells(sentence)["heads"] == [0, 1, 2, 4, 5]


def test_a_label_that_is_replaced_throughout_checks_no_tree():
    renamed = edited("\tobl", "\tobl:mod")
    corrected = edited("\tdet", "\tamod", text=renamed)
    found = marks.read_marks(read(renamed * 5 + corrected))
    assert [own.is_checked for own in found] == [False] * 5 + [True]
    assert found[0].own.keys() == {"labels"}
    assert sum(own.is_checked for own in marks.read_marks(read(renamed * 5 + TEXT))) == 5


def recut(*rows):
    """GUESS's comments above other words, as ConlluEditor leaves them."""
    words, tags, heads, labels = zip(*(row.split() for row in rows))
    sentence = Sentence(words, tags, tuple(map(int, heads)), labels)
    return read(COMMENTS + format_conllu(sentence))[0]


def tree_cells(sentence):
    return {name: cells for name, cells in own_cells(sentence).items() if name in ("tags", "heads")}


START = ["El DET 2 det", "niño NOUN 3 nsubj", "vio VERB 0 root"]


def test_split_and_joined_words_are_the_persons_and_the_rest_stays_a_guess():
    split = [*START, "de ADP 6 case", "el DET 6 det", "río NOUN 3 obl", ". PUNCT 3 punct"]
    assert tree_cells(recut(*split)) == {"tags": [3, 4], "heads": [3, 4]}
    assert marks.first_guess(recut(*split)) == (7, 5, 5)
    joined = recut(*START, "delrío NOUN 3 obl", ". PUNCT 3 punct")
    assert tree_cells(joined) == {"tags": [3], "heads": [3]}
    split[5] = "río NOUN 2 obl"
    assert marks.marks_of(recut(*split)).is_checked


def test_cutting_or_joining_sentences_checks_nothing_until_a_head_is_chosen():
    assert tree_cells(recut(*START)) == {}
    assert tree_cells(recut("del ADP 2 case", "río NOUN 0 root", ". PUNCT 0 punct")) == {}
    whole = [*START, "del ADP 5 case", "río NOUN 3 obl", ". PUNCT 3 punct"]
    assert tree_cells(recut(*whole, "Corre VERB 0 root")) == {}
    assert marks.marks_of(recut(*whole, "Corre VERB 3 parataxis")).is_checked


@given(st.integers(0, 5), st.integers(0, 6), st.sampled_from(LABELS))
def test_a_cell_that_is_set_is_the_only_one_checked_and_the_first_guess_is_kept(word, head, label):
    changed = marks.with_cells(GUESS, word, heads=head, labels=label)
    for form in (changed, marks.without_guesses(changed), marks.mark_skipped(changed)):
        (saved,) = read(resaved_by_an_editor(format_conllu(form)))
        assert own_cells(saved) == {"heads": [word], "labels": [word]}
    accepted = marks.mark_checked(marks.mark_skipped(changed))
    wrong_head = head != GUESS.heads[word]
    wrong_arc = wrong_head or label != GUESS.labels[word]
    assert marks.first_guess(accepted) == (6, 6 - wrong_head, 6 - wrong_arc)
    assert marks.marks_of(accepted).is_checked and not marks.is_skipped(accepted)
    assert marks.marks_of(marks.with_cells(accepted, 0, tags="X")).is_checked


def test_no_two_names_of_ud_share_a_code():
    for names in (TAGS, LABELS):
        assert len(set(codes(Sentence(names), "words"))) == len(names)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT * 2, "a.conllu: no tree here is checked"),
        (TEXT + edited("heads:02", "heads:03"), "a.conllu:12: .* has been changed"),
        (edited("guess = 1", "guess = 2"), "a.conllu:1: .* upgrade"),
        (edited("= no", "= maybe"), "a.conllu:1: .* yes, no or partly, not 'maybe'"),
        (TEXT + edited("3\tobl", "4\tobl"), "a.conllu:19: the heads form a cycle: word 4"),
    ],
    ids=range(5),
)
def test_a_bad_marked_file_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "a.conllu").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        read_treebank(tmp_path / "a.conllu")


def test_sentences_keep_their_marks_in_another_file_and_order(tmp_path):
    corrected = edited("3\tobl", "2\tnmod")
    (tmp_path / "a.conllu").write_text(corrected + TEXT, "utf-8-sig", newline="\r\n")
    (tmp_path / "b.conllu").write_text(TEXT + TEXT, "utf-8")
    trees, unchecked, guessed = read_annotation(tmp_path)
    assert ([tree.labels[4] for tree in trees], len(unchecked), guessed) == (["nmod"], 3, 3)
