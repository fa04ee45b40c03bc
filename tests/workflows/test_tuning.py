"""A transferred parser learns a few trees, and keeps its Bible, lexicon and translations."""

import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.advising.conventions import Conventions, votes_of
from tlstm_keras.corpus import TAGS, marks
from tlstm_keras.corpus.example import Example
from tlstm_keras.description import Ingredient, Manifest
from tlstm_keras.support.storage import cache_dir
from tlstm_keras.training import PRESETS
from tlstm_keras.training.training_set import from_trees
from tlstm_keras.workflows.kept_bible import keep_bible, kept_bible
from tlstm_keras.workflows.options import Options
from tlstm_keras.workflows.tuning import is_tuning

EXAMPLE = shipped.FOLDER / "example"
SPANISH, ENGLISH = (list(tk.read_bible(EXAMPLE / f"{c}.tsv").verses.values()) for c in ("es", "en"))
CHECKED, UNCHECKED, UNSEEN = slice(12), slice(12, 30), slice(30, 130)


def in_own_convention(tree):
    """This user takes articles for pronouns that modify their noun."""
    tags = ["PRON" if tag == "DET" else tag for tag in tree.tags]
    labels = ["nmod" if label == "det" else label for label in tree.labels]
    return replace(tree, tags=tags, labels=labels)


@pytest.fixture(scope="module")
def gold():
    sentences = [
        tk.Sentence(next(tk.corpus.Tokenizer().split(ours)).words, other_lines=[(0, comment)])
        for ours, comment in zip(SPANISH, (f"# text_en = {text}" for text in ENGLISH))
    ]
    parses = tk.load("es").parse(sentences)
    return [in_own_convention(replace(tree, lemmas=None, feats=None)) for tree in parses]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, gold):
    """A transferred parser, a file of its parses of which some are corrected, and the tuned one."""
    folder = tmp_path_factory.mktemp("tuning")
    (folder / "words.tsv").write_text("mip\tADP\n")
    source, start = tk.Source(EXAMPLE / "en.tsv", "en"), folder / "start.keras"
    first = tk.transfer(EXAMPLE / "es.tsv", [source], start, lexicon=folder / "words.tsv", epochs=3)
    guesses = first.parse(gold[UNCHECKED], confidence=True)
    tk.write_conllu([*map(marks.mark_checked, gold[CHECKED]), *guesses], folder / "story.conllu")
    # The model finds its Bible under any name.
    shutil.move(start, folder / "moved.keras")
    tk.train(folder / "story.conllu", folder / "tuned.keras", init=folder / "moved.keras")
    return folder


def scores(model, trees):
    return tk.evaluate(trees, tk.load(model).parse([tk.Sentence(tree.words) for tree in trees]))


def test_the_trees_convention_reaches_new_sentences(folder, gold):
    before, after = (scores(folder / f"{name}.keras", gold[UNSEEN]) for name in ("moved", "tuned"))
    assert after.las > before.las + 10 and after.upos > before.upos + 10
    assert after.uas > before.uas - 2


def test_the_lexicon_stays_and_translations_vote_in_the_trees_convention(folder):
    parser = tk.load(folder / "tuned.keras")
    assert parser.parse([["El", "mip", "come"]])[0].tags[1] == "ADP"
    lines = [(0, "# text_en = The dog eats bread.")]
    (((_, evidence),),) = parser.tasks(
        [tk.Sentence(["El", "perro", "come", "pan"], other_lines=lines)]
    )
    assert evidence.arc_weights.argmax(1).tolist() == [2, 3, 0, 3]
    assert TAGS[evidence.tag_weights[0].argmax()] == "PRON"


def test_the_model_holds_no_verse_but_the_cache_does(folder):
    bible = kept_bible(tk.load(folder / "tuned.keras").manifest)
    with zipfile.ZipFile(folder / "tuned.keras") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    runs = [example.words[1:5] for example in bible.examples if len(example) > 5]
    assert len(runs := runs[::20]) > 10
    for separator in (" ", '", "', '","'):
        assert not [run for run in runs if separator.join(run).encode() in content]


def test_it_learns_on_a_computer_without_the_bible(folder, gold, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("TLSTM_CACHE", str(tmp_path / "empty"))
    tk.train(folder / "story.conllu", tmp_path / "m.keras", init=folder / "moved.keras")
    assert "es.tsv is not in this computer's cache" in caplog.text
    before = scores(folder / "moved.keras", gold[UNSEEN])
    assert scores(tmp_path / "m.keras", gold[UNSEEN]).las > before.las + 10


def test_only_a_transferred_parser_with_few_trees_is_tuned(folder, gold):
    def tunes(model, trees):
        options = Options(init=model)
        return is_tuning(from_trees(trees, options.recipe, options.init_model.description), options)

    assert tunes(folder / "moved.keras", gold[:1]) and tunes(folder / "tuned.keras", gold[:1])
    assert not tunes("es", gold[:1])
    assert not tunes(folder / "moved.keras", gold[:100] * 20)
    assert not tunes(folder / "moved.keras", [replace(gold[0], heads=None, labels=None)])


def test_a_kept_bible_comes_back_and_a_damaged_one_counts_as_missing(gold, tmp_path, monkeypatch):
    monkeypatch.setenv("TLSTM_CACHE", str(tmp_path))
    manifest, other = (
        Manifest(trained_on=(Ingredient.of_file("bible", EXAMPLE / f"{code}.tsv"),))
        for code in ("es", "en")
    )
    projected = {t.words: Example(tk.Sentence(t.words), votes_of(t)) for t in gold[:9]}
    keep_bible(manifest, list(projected.values()), PRESETS["default"])
    kept = kept_bible(manifest).examples
    assert len(kept) == len(projected) and kept_bible(other) is None
    for example in kept:
        np.testing.assert_equal(example.votes, projected[example.words].votes)
    (file,) = cache_dir().rglob("*.npz")
    file.write_bytes(file.read_bytes()[:-200])
    assert kept_bible(manifest) is None


@given(st.lists(st.tuples(st.sampled_from(TAGS), st.sampled_from([*TAGS, "_"])), min_size=1))
def test_conventions_move_votes_and_lose_none(pairs):
    voted, own = (tk.Sentence(["w"] * len(pairs), tags) for tags in zip(*pairs))
    votes = votes_of(voted)
    moved = Conventions.learn([(votes, own)] * 100).own_tags(votes["tags"])
    np.testing.assert_allclose(moved.sum(1), 1, atol=1e-5)
    for row, (tag, _) in zip(moved, pairs):
        instead = [theirs for ours, theirs in pairs if ours == tag and theirs != "_"] or [tag]
        assert instead.count(TAGS[row.argmax()]) == max(map(instead.count, instead))
