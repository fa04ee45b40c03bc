"""Texts, translations, lexicons and spelling, from the user's files to the parses."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.corpus.lexicon import Entry, read_lexicon
from tlstm_keras.description import Description
from tlstm_keras.orthography import Orthography
from tlstm_keras.training.lexicon_learning import (
    allowing_tags_of,
    interlinear_entries,
    learn_lexicon,
)
from tlstm_keras.workflows.field_work import FieldFiles

EXAMPLE = shipped.FOLDER / "example"
SPANISH, ENGLISH = (list(tk.read_bible(EXAMPLE / f"{c}.tsv").verses.values()) for c in ("es", "en"))
# The made-up words are a verb and a noun that the Bible lacks.
STORY = """\\_sh v3.0  400  Text

\\ref story.1
\\tx El niño zumpa la kasa.
\\ft The boy paints the house.

\\ref story.2
\\tx La mujer kompra un blik.
\\ft The woman buys a basket.
"""


def lexicon_of(*entries, vocabulary=()):
    return learn_lexicon(entries, vocabulary, Orthography())


def test_tags_and_lemmas_reach_forms_through_stems_and_affixes():
    lexicon = lexicon_of(
        Entry("tal", ("VERB",), "talu", kind="stem"),
        Entry("ni", kind="prefix"),
        Entry("ka", ("VERB",), kind="suffix"),
        Entry("mo", ("NOUN",), kind="suffix"),
        Entry("se", ("ADP",), kind="enclitic"),
    )
    readings = [lexicon.look_up(word) for word in ("Nitalka", "talkamo", "talse", "se")]
    assert [(r.tags, r.lemma) for r in readings] == [
        (("VERB",), "talu"),
        (("NOUN",), None),
        (("VERB",), "talu"),
        (("ADP",), None),
    ]
    assert lexicon.look_up("talx") is None


def test_a_listed_word_reaches_forms_with_the_endings_that_the_text_has():
    stems = [f"{a}o{b}u" for a in "bdfgk" for b in "lmnr"]
    vocabulary = [*stems, *(stem + "lar" for stem in stems)]
    lexicon = lexicon_of(Entry("evim", ("NOUN",)), Entry("ile", ("ADP",)), vocabulary=vocabulary)
    assert lexicon.look_up("evimlar").tags == ("NOUN",)
    assert lexicon.look_up("evimsiz") is None and lexicon.look_up("ilelar") is None


def test_an_interlinear_word_teaches_its_stem_and_affixes():
    glossed = tk.Sentence(
        ["Nitalka", "worus"],
        ["VERB", "NOUN"],
        lemmas=["tal", "woru"],
        misc=["MSeg=ni-tal-ka", "MSeg=woru-s"],
        interlinear=True,
    )
    lexicon = lexicon_of(*interlinear_entries([glossed]))
    assert lexicon.look_up("talka")[0] == {"VERB": "tal"}
    assert lexicon.look_up("niworu")[0] == {"NOUN": "woru"}
    assert not list(interlinear_entries([replace(glossed, interlinear=False)]))


def test_trees_may_give_a_listed_word_further_tags():
    lexicon = lexicon_of(Entry("ta", ("VERB",)))
    widened = allowing_tags_of([tk.Sentence(["Ta"], ["AUX"])], lexicon, Orthography())
    assert widened.look_up("ta").tags == ("AUX", "VERB")


def test_rules_of_spelling_are_taken_where_none_can_be_learnt(tmp_path):
    (tmp_path / "letters.tsv").write_text("k\tc\n")
    work = FieldFiles(spelling=[tmp_path / "letters.tsv"]).read(tk.corpus.Tokenizer())
    known = Description(orthography=Orthography.learn(" ".join(SPANISH).split()))
    assert work.added_to(known, ()).orthography.known_form("kasa") == "casa"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A transfer with all that a user may bring."""
    folder = tmp_path_factory.mktemp("field")
    (folder / "story.txt").write_text(STORY, "utf-8")
    (folder / "words.tsv").write_text("mip\tADP\tmipo\nzor\tNOUN\nzor\tVERB\n")
    (folder / "letters.tsv").write_text("k\tc\n")
    tk.transfer(
        EXAMPLE / "es.tsv",
        [tk.Source(EXAMPLE / "en.tsv", "en")],
        folder / "es.keras",
        text=folder / "story.txt",
        lexicon=folder / "words.tsv",
        spelling=folder / "letters.tsv",
        epochs=3,
    )
    return folder


@pytest.fixture(scope="module")
def parser(folder):
    return tk.load(folder / "es.keras")


def test_the_lexicon_is_respected_and_gives_lemmas(parser):
    (parsed,) = parser.parse([["El", "mip", "zor", "."]])
    assert parsed.tags[1] == "ADP" and parsed.tags[2] in ("NOUN", "VERB")
    assert parsed.lemmas == ("_", "mipo", "_", "_")
    given = tk.Sentence(["El", "mip", "come"], ["_", "NOUN", "_"])
    assert parser.parse([given], keep_tags=True)[0].tags == ("DET", "NOUN", "VERB")


def test_their_spelling_is_understood_and_kept(parser):
    words = ["La", "kasa", "es", "grande"]
    theirs, bibles = parser.analyse([tk.Sentence(words), tk.Sentence(["La", "casa", *words[2:]])])
    assert theirs.sentence.words[1] == "kasa"
    np.testing.assert_allclose(theirs.scores, bibles.scores, atol=1e-3)


def test_a_translation_that_was_never_seen_guides_the_parse(parser):
    plain, translated = (
        next(iter(parser.tasks([tk.Sentence(["El", "perro", "come", "pan"], other_lines=lines)])))[
            0
        ][1]
        for lines in ((), [(0, "# text_en = The dog eats bread.")])
    )
    assert plain.arc_weights is None
    assert translated.arc_weights.argmax(1).tolist() == [2, 3, 0, 3]


def test_their_files_come_through_to_conllu(folder, tlstm):
    story = folder / "story.txt"
    status, output, _ = tlstm("parse", folder / "es.keras", story, story)
    assert status == 0 and output.count(" = The boy paints the house.") == 2
    ids = [line for line in output.splitlines() if line.startswith("# sent_id")]
    assert len(set(ids)) == 4
    assert "zumpa\t_\tVERB\t_\t_\t0\troot" in output


def test_the_report_and_the_manifest_say_what_was_used(folder, parser):
    report = (folder / "es.report.html").read_text("utf-8")
    for expected in ("2 sentences", "k → c", "2 (en: 2)", "What to do next", "CC BY-SA 4.0"):
        assert expected in report
    roles = {item.name: item.role for item in parser.manifest.trained_on}
    names = "es.tsv", "en.tsv", "story.txt", "words.tsv", "letters.tsv"
    assert [roles[name] for name in names] == ["bible", "source", "text", "lexicon", "spelling"]


def test_words_lists_doubtful_words_and_comes_back_as_a_lexicon(folder, tlstm, tmp_path):
    (tmp_path / "new.txt").write_text("El flurb come pan. Un flurb mip la casa, 12 flurb.")
    status, output, _ = tlstm("words", folder / "es.keras", tmp_path / "new.txt", "--count", 4)
    header, *rows = csv.reader(io.StringIO(output.lstrip("\ufeff")), delimiter="\t")
    assert status == 0 and len(rows) == 4
    assert (rows[0][0], rows[0][header.index("count")]) == ("flurb", "3")
    assert not {"mip", "12", "."} & {row[0] for row in rows}
    (tmp_path / "filled.tsv").write_text(output.replace("flurb\t", "flurb\tNOUN", 1), "utf-8")
    assert read_lexicon(tmp_path / "filled.tsv") == [Entry("flurb", ("NOUN",))]


def test_translated_texts_alone_give_a_parser(tmp_path):
    tokenizer = tk.corpus.Tokenizer()
    sentences = [
        tk.Sentence(next(tokenizer.split(ours)).words, other_lines=[(0, f"# text_en = {theirs}")])
        for ours, theirs in zip(SPANISH[:150], ENGLISH)
    ]
    tk.write_conllu(sentences, tmp_path / "texts.conllu")
    parser = tk.transfer(None, None, tmp_path / "m.keras", text=tmp_path / "texts.conllu", epochs=4)
    (parsed,) = parser.parse([["El", "perro", "come", "el", "pan", "."]])
    assert parsed.heads == (2, 3, 0, 5, 3, 3)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("transfer", "expected a Bible, or texts"),
        ("transfer --text plain.txt", "need free translations"),
        ("transfer --text plain.txt --preset paper", "paper takes no texts"),
        ("transfer --text empty.txt", "empty.txt: found no sentences"),
        ("train story.txt", "interlinear texts have none"),
    ],
)
def test_a_mistake_gets_one_line(command, message, tmp_path, tlstm, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in {"plain": "El perro come.", "empty": "", "story": STORY}.items():
        (tmp_path / f"{name}.txt").write_text(content, "utf-8")
    status, _, errors = tlstm(*command.split(), "--output", "m.keras")
    assert status == 1 and message in errors and errors.count("\n") == 1
