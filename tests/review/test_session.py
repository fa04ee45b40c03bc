from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import tlstm_keras as tk
from tlstm_keras.corpus import check_tree, format_conllu, marks, read_annotation
from tlstm_keras.review.actions import answer
from tlstm_keras.review.glossary import glossary
from tlstm_keras.review.views import doubtful_words, list_view, sentence_view, status_view

FIELD_STORY = Path(__file__).parents[2] / "datasets/example/story.txt"
ANSWERS = FIELD_STORY.with_name("story_answers.conllu")
MULTIWORD = """\
# sent_id = a
# text = Voy al río, mamá.
# text_en = I go to the river, mum.
1\tVoy\t_\t_\t_\t_\t_\t_\t_\tGloss=go
2-3\tal\t_\t_\t_\t_\t_\t_\t_\t_
2\ta\t_\t_\t_\t_\t_\t_\t_\tGloss=to
3\tel\t_\t_\t_\t_\t_\t_\t_\tGloss=the
4\trío\t_\tPROPN\t_\t_\t1\tobj\t_\tSpaceAfter=No
5\t,\t_\t_\t_\t_\t_\t_\t_\t_
6\tmamá\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
7\t.\t_\t_\t_\t_\t_\t_\t_\t_

# sent_id = b
# text = Dámelo ya
# text_en = Give it to me now.
1\tDámelo\t_\tVERB\t_\t_\t0\troot\t_\t_
2\tya\t_\tADV\t_\t_\t1\tadvmod\t_\t_

"""


def do(session, position, action, word=None, value=None, **more):
    """Acts as the page does, on the sentence that it would be showing."""
    session.open(position)
    seen = {"position": position, "version": session.entries[position].version}
    return answer(session, {"action": action, "word": word, "value": value, **seen, **more})


def on_disk(name="story.conllu"):
    return list(tk.read_conllu(name))


def test_a_text_is_parsed_into_a_file_of_its_own_and_taken_up_again(review):
    with review() as session:
        do(session, 0, "labels", 5, "iobj")
        do(session, 1, "accept")
        do(session, 2, "skip")
    assert Path("story.txt").read_text("utf-8").startswith("Un zorro")
    session = review(None)
    assert [sentence_view(session, n)["state"] for n in range(3)] == [
        "waiting", "checked", "skipped",
    ]  # fmt: skip
    assert session.next() == 0 and session.open(0).labels[5] == "iobj"
    trees = read_annotation("story.conllu").trees
    assert trees[0].labels == ("_",) * 5 + ("iobj", "_") and "_" not in trees[1].labels


def test_the_file_of_another_text_is_refused_and_a_longer_text_is_pointed_out(review):
    review().close()
    before = Path("story.conllu").read_bytes()
    with pytest.raises(tk.InputError, match="story.conllu: this file exists and holds another"):
        review("Nada que ver.", "story.text")
    session = review("El perro ladra.\nHay una frase nueva.\n")
    assert "lacks 1 of the sentences" in session.document.notice
    assert Path("story.conllu").read_bytes() == before


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("\n", {}, "found no sentences"),
        (None, {}, "story.txt: no such file"),
        ("Hola.", {"output": "story.txt"}, "also the input"),
        ("Hola.", {"retrain_every": -1}, "at least 0"),
    ],
)
def test_a_review_that_cannot_begin_writes_nothing(review, content, options, message):
    with pytest.raises(tk.InputError, match=message):
        review(content, **options)
    assert not Path("story.conllu").exists()


def test_one_file_has_one_review(review):
    first = review()
    with pytest.raises(tk.InputError, match="another `tlstm review` has this file open"):
        review(None, "story.conllu")
    first.close()
    assert len(review(None, "story.conllu").entries) == 3


def test_an_interlinear_text_shows_its_glosses_and_translation(review):
    view = sentence_view(review(FIELD_STORY.read_text("utf-8")), 0)
    assert list(view["translations"].values()) == ["The grandmother bought bread."]
    assert ">grandmother</text>" in view["picture"]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_unmarked_values_are_the_users_and_only_acting_changes_the_file(review, saved):
    session = review(saved(MULTIWORD), "story.conllu")
    assert session.next() == 0 and session.entries[1].is_done
    shown = session.open(0)
    assert (shown.tags[3], shown.heads[3], shown.labels[3]) == ("PROPN", 1, "obj")
    assert "_" not in shown.labels
    assert Path("story.conllu").read_bytes() == saved(MULTIWORD).encode()
    assert do(session, 0, "accept")["sentence"] is None
    first, second = on_disk()
    assert first.heads == shown.heads and first.text == "Voy al río, mamá."
    assert MULTIWORD.endswith(format_conllu(second))


def test_the_rest_is_parsed_around_a_correction_and_stays_a_guess(review):
    session = review()
    old_root = session.open(0).heads.index(0)
    view = do(session, 0, "heads", 5, 0)["sentence"]
    (tree, *_) = on_disk()
    check_tree(tree)
    assert old_root != 5 and tree.heads.count(0) == 1 and tree.heads[5] == 0
    assert [word["own"] for word in view["words"] if word["own"]] == [["heads", "labels"]]
    assert view["state"] == "waiting"


def test_a_correction_overrules_the_earlier_ones_that_contradict_it(review):
    session = review(ANSWERS.read_text("utf-8"), "story.conllu")
    assert on_disk()[0].heads == (2, 3, 0, 3, 3)
    assert "error" not in do(session, 0, "heads", 2, 2)
    assert on_disk()[0].heads == (2, 0, 2, 3, 3) and on_disk()[0].labels[1] == "root"
    assert not session.entries[0].is_done


def test_an_accepted_sentence_can_be_found_and_corrected(review):
    session = review()
    do(session, 2, "accept")
    do(session, 0, "accept")
    assert [row["position"] for row in list_view(session, "checked", "", 0)["rows"]] == [0, 2]
    assert [row["position"] for row in list_view(session, "all", "ZORRO", 0)["rows"]] == [0, 1]
    view = do(session, 2, "tags", 0, "VERB")["sentence"]
    assert view["state"] == "checked"
    assert view["problems"] == [{"word": 0, "text": "a word that is VERB cannot be det"}]
    assert [row["position"] for row in list_view(session, "faulty", "", 0)["rows"]] == [2]


def test_accuracy_is_that_of_the_tree_before_any_correction(review):
    with review() as session:
        do(session, 2, "confirm", 1)
        do(session, 2, "confirm", 2)
        do(session, 2, "labels", 3, "vocative")
        do(session, 2, "heads", 0, 4)
        assert status_view(session)["accuracy"]["all"]["words"] == 0
        do(session, 2, "accept")
        do(session, 0, "accept")
    accuracy = status_view(review(None))["accuracy"]
    assert [(tree["words"], tree["heads"], tree["arcs"]) for tree in accuracy["each"]] == [
        (4, 3, 2), (7, 7, 7),
    ]  # fmt: skip
    assert accuracy["all"] == {"trees": 2, "words": 11, "heads": 10, "arcs": 9}


def test_a_new_parser_takes_over_only_the_sentences_that_nobody_has_begun(review):
    session = review("El zorro robó el pan y huyó.\n" * 3)
    first = [session.open(n) for n in range(3)]
    do(session, 0, "tags", 0, "DET")
    do(session, 1, "accept")
    session.undo()
    session.retraining.parser = tk.load("en")
    seen = {"position": 2, "version": session.entries[2].version}
    assert "sentence" not in answer(session, {"action": "look", **seen})
    shown = [session.open(n) for n in range(3)]
    assert [a.tags == b.tags for a, b in zip(first, shown)] == [True, True, False]


def test_only_the_least_sure_guesses_are_marked():
    assert doubtful_words([0.5, 0.2, None, 0.6, 0.3, 0.4]) == {1, 4}
    assert doubtful_words([0.95, 0.99, None, 0.85, 1.0, 1.0]) == {3}


def test_the_order_of_the_sentences(review):
    session = review("Hola.\nEl perro ve el pan.\nAdiós.\nEl pan ve el perro hoy.\n")
    assert session.next() == 1
    session.order.by_worth = False
    assert [do(session, n, "skip")["sentence"]["position"] for n in (1, 2, 3)] == [2, 3, 0]


def test_a_label_that_was_replaced_everywhere_does_not_make_trees_checked_later(review):
    review("El perro ladra.\n" * 6).close()
    file = Path("story.conllu")
    file.write_text(file.read_text("utf-8").replace("\tdet\t", "\tclf\t"), "utf-8")
    assert {tree.labels[0] for tree in on_disk()} == {"clf"}
    session = review(None)
    do(session, 0, "accept")
    do(session, 1, "accept")
    assert [m.is_checked for m in marks.read_marks(on_disk())] == [True] * 2 + [False] * 4


def test_lemmas_features_and_translations(review):
    session = review(MULTIWORD, "story.conllu")
    do(session, 0, "lemmas", 0, " i\u0301r\t")
    do(session, 0, "feats", 0, "Person = 1 Mood=Ind|Number=Sing")
    do(session, 0, "translation", value="Off I go.\n", language="en")
    tree = on_disk()[0]
    assert (tree.lemmas[0], tree.feats[0]) == ("\u00edr", "Mood=Ind|Number=Sing|Person=1")
    assert tree.translations() == {"en": "Off I go."}


@pytest.mark.parametrize(
    ("action", "word", "value", "message"),
    [
        ("heads", 0, 1, "another word"),
        ("heads", 0, 99, "another word"),
        ("heads", 0, "2", "no proper value"),
        ("tags", -1, "X", "no number"),
        ("tags", 0, "A\tB", "one word"),
        ("lemmas", 0, "a\0b", "control character"),
        ("lemmas", 0, "\ud800", "control character"),
        ("feats", 0, "plural", "Name=Value"),
        ("feats", 0, "Case=Acc Case=Dat", "once"),
        ("splitWord", 0, "Voy", "at least two"),
        ("joinWords", 0, None, "part of a written word"),
        ("joinWords", 6, None, "last word"),
        ("splitSentence", 0, None, "Select the word"),
        ("splitSentence", 2, None, "middle of a written word"),
        ("open", None, 2, "no number 3"),
        ("undo", None, None, "nothing to undo"),
        ("dance", None, None, "no action"),
    ],
)
def test_a_bad_step_is_explained_and_changes_nothing(review, action, word, value, message):
    session = review(MULTIWORD, "story.conllu")
    assert message in do(session, 0, action, word, value)["error"]
    assert Path("story.conllu").read_text("utf-8") == MULTIWORD


def test_words_are_split_and_joined_and_the_text_stays(review):
    session = review(MULTIWORD, "story.conllu")
    do(session, 1, "splitWord", 0, "Da me lo")
    tree = on_disk()[1]
    assert tree.words == ("Da", "me", "lo", "ya") and tree.tokens()[0][:3] == ("Dámelo", 0, 3)
    assert tree.tags[3] == "ADV" and marks.marks_of(tree).is_own("tags", 3)
    do(session, 0, "joinWords", 1)
    tree = on_disk()[0]
    assert tree.words[1] == "al" and tree.glosses()[:2] == ("go", "to-the")
    assert (tree.heads[2], tree.labels[2]) == (1, "obj")
    do(session, 0, "joinWords", 4)
    assert on_disk()[0].words[4] == "mamá."
    do(session, 0, "splitWord", 4, "mamá .")
    assert [token.form for token in on_disk()[0].tokens()][-2:] == ["mamá", "."]
    assert [tree.text for tree in on_disk()] == ["Voy al río, mamá.", "Dámelo ya"]


def test_sentences_are_split_and_joined(review):
    session = review(MULTIWORD, "story.conllu")
    do(session, 0, "splitSentence", 5)
    assert [(tree.comment("sent_id"), tree.comment("text")) for tree in on_disk()] == [
        ("a", "Voy al río,"), ("a-2", "mamá."), ("b", "Dámelo ya"),
    ]  # fmt: skip
    do(session, 0, "joinSentences")
    do(session, 0, "joinSentences")
    (tree,) = on_disk()
    assert tree.translations() == {"en": "I go to the river, mum. Give it to me now."}
    assert tree.comment("text") == "Voy al río, mamá. Dámelo ya"
    assert (tree.heads[3], tree.heads[7:]) == (1, (0, 8))


@pytest.mark.parametrize(("head", "fault"), [(2, "form a cycle"), (9, "outside this sentence")])
def test_a_broken_tree_from_an_editor_can_be_mended_but_not_accepted(review, head, fault):
    session = review(MULTIWORD.replace("0\troot", f"{head}\tdep"), "story.conllu")
    assert fault in sentence_view(session, 1)["problems"][0]["text"]
    assert fault in do(session, 1, "accept")["error"]
    assert do(session, 1, "heads", 0, 0)["sentence"]["state"] == "checked"


def test_the_glossary_explains_all_of_ud_and_offers_the_files_own_names():
    tree = next(tk.read_conllu(ANSWERS))
    offered = glossary([replace(tree, labels=("nsubj:agent",) * 5, feats=("Evident=Nfh",) * 5)])
    meanings = {row["name"]: row["meaning"] for row in offered["tags"] + offered["labels"]}
    assert meanings.keys() == {*tk.corpus.TAGS, *tk.corpus.LABELS, "nsubj:agent"}
    assert all(meanings.values()) and "Evident=Nfh" in offered["features"]


STEPS = st.one_of(
    st.tuples(st.just("heads"), st.integers(0, 7)),
    st.tuples(st.just("labels"), st.sampled_from(["root", "obj", "punct", "my:own"])),
    st.tuples(st.just("tags"), st.sampled_from(["NOUN", "PUNCT"])),
    st.tuples(st.just("splitWord"), st.sampled_from(["x y", "a l", "x y z"])),
    st.tuples(
        st.sampled_from(
            [
                "confirm",
                "joinWords",
                "splitSentence",
                "joinSentences",
                "accept",
                "skip",
                "undo",
                "redo",
            ]
        ),
        st.none(),
    ),
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9), STEPS), min_size=6, max_size=12))
def test_any_steps_leave_trees_of_the_same_text_on_disk_and_can_be_undone(review, steps):
    with review(MULTIWORD, "story.conllu") as session:
        for position, word, (action, value) in steps:
            position %= len(session.entries)
            word %= len(session.entries[position].shown)
            reply = do(session, position, action, word, value)
            trees = on_disk()
            assert list(map(format_conllu, trees)) == [e.content.decode() for e in session.entries]
            assert [m.is_checked for m in marks.read_marks(trees)] == [
                entry.is_done for entry in session.entries
            ]
            assert "".join("".join(t.text.split()) for t in trees) == "Voyalrío,mamá.Dámeloya"
            assert all(tree.comment("text") == tree.text for tree in trees)
            assert len({tree.comment("sent_id") for tree in trees}) == len(trees)
            for tree in filter(marks.is_marked, trees):
                check_tree(tree)
                assert tree.heads.count(0) == 1
                assert [head == 0 for head in tree.heads] == [x == "root" for x in tree.labels]
            if action in ("heads", "labels", "tags") and "error" not in reply:
                assert getattr(trees[position], action)[word] == value
        while session.undoable:
            session.undo()
        assert Path("story.conllu").read_text("utf-8") == MULTIWORD
