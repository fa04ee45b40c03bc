import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from udtools import Validator
from udtools.incident import Error

import tlstm_keras as tk
from tlstm_keras.corpus import Sentence, format_conllu, marks
from tlstm_keras.releasing import Document, split_documents

TREE = Sentence(
    ("Él", "duerme", "."),
    ("PRON", "VERB", "PUNCT"),
    (2, 0, 2),
    ("nsubj", "root", "punct"),
    ("él", "dormir", "."),
    misc=("Gloss=he|Confidence=0.500", "SpaceAfter=No", "_"),
    other_lines=((0, "# sent_id = 1"), (0, "# text = Él duerme.")),
)
GUESS = format_conllu(marks.mark_unchecked(TREE))
ACCEPTED = GUESS.replace("= no", "= yes")
FACTS = ["--code", "es", "--contributor", "Ruiz, Ana", "--contact", "ana@example.org"]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(text, name="story.conllu"):
    Path(name).write_text(text, "utf-8")
    return name


def errors_in(folder):
    files = sorted(map(str, Path(folder).glob("*.conllu")))
    assert files
    state = Validator(lang="ud", level=3, output=None).validate_files(files)
    return [incident.message for incident in state.error_tracker if isinstance(incident, Error)]


def test_the_checked_trees_become_a_repository(tlstm):
    corrected = GUESS.replace("nsubj", "obj").replace("sent_id = 1", "sent_id = 7")
    saved(f"# newdoc id = fox\n{GUESS}{corrected}# newdoc id = hen\n{GUESS}")
    saved(ACCEPTED.replace("\tduerme", "\tronca"), "talk.conllu")
    status, _, log = tlstm("release", ".", "--output", "UD_Old_Spanish-Tales", *FACTS)
    folder = Path("UD_Old_Spanish-Tales")
    assert status == 0 and "not checked yet: 2" in log and "again with --genre\n" in log
    names = {"es_tales-ud-test.conllu", "README.md", "LICENSE.txt", "CONTRIBUTING.md"}
    assert {file.name for file in folder.iterdir()} == names
    text = (folder / "es_tales-ud-test.conllu").read_text("utf-8")
    assert [line for line in text.splitlines() if line.startswith("#")] == [
        "# newdoc id = fox",
        "# sent_id = fox-7",
        "# text = Él duerme.",
        "# newdoc id = talk",
        "# sent_id = talk-1",
        "# text = Él ronca.",
    ]
    assert "Gloss=he\n" in text and errors_in(folder) == []
    readme = (folder / "README.md").read_text("utf-8")
    assert "2 were parsed automatically" in readme and "kept for 83%" in readme
    for line in ("Lemmas: automatic", "Features: not available", "Contributors: Ruiz, Ana"):
        assert f"\n{line}\n" in readme


def test_what_editors_leave_is_tidied():
    token = "1-2\tÉlduerme\tx\tX\t_\t_\t_\t_\t_\tSpaceAfter=No\n1\t"
    texts = [
        unicodedata.normalize("NFD", ACCEPTED),
        ACCEPTED.replace("VERB\t_\t_", "VERB\t_\tPerson=3|Mood=Sub,Ind"),
        ACCEPTED.replace("SpaceAfter=No", "SpaceAfter=Yes|Checked=Head"),
        ACCEPTED.replace("punct\t_\t_", "punct\t_\tSpaceAfter=No"),
        "# newpar\n# newpar\n# user_id = ana\n# sent_id = a b/c\n" + ACCEPTED,
        "# a loose note\n\n" + ACCEPTED.replace("\n2\t", "\n# a note inside\n2\t"),
        ACCEPTED.replace("\n1\t", f"\n{token}"),
        ACCEPTED.replace("nsubj\t_", "nsubj\t2:nsubj"),
        format_conllu(replace(TREE, other_lines=(), misc=("_", "_", "SpaceAfter=No"))),
        "# newdoc\n" + ACCEPTED,
    ]
    result = tk.release(saved("".join(texts)), "out")
    assert (result.trees, result.faults, errors_in("out")) == (len(texts), [], [])
    text = result.files["test"].read_text("utf-8")
    assert "user_id" not in text and "Checked" not in text and "# a note inside" in text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("nsubj", "det:x y", ":13: 'Él': det:x y is not a label of UD"),
        ("nsubj", "aux", ":13: 'Él': a word that is PRON cannot be aux"),
        ("2\tnsubj", "0\troot", ":14: 'duerme': word 1 is the root already"),
        ("0\troot", "1\troot", ":13: the heads form a cycle"),
        ("VERB\t_\t_", "VERB\t_\tperson=3", ":14: 'duerme': a feature must be written like"),
        ("VERB\t_\t_", "VERB\t_\tMood=A|Mood=B", ":14: 'duerme': it has Mood twice"),
        ("VERB\t_", "VERB\tv intr", ":14: 'duerme': its XPOS must have no spaces"),
        ("Gloss=he", "Gloss=he|Gloss=it", ":13: 'Él': it has Gloss twice"),
    ],
)
def test_a_broken_tree_is_named_and_set_aside(old, new, message):
    broken = ACCEPTED.replace(old, new)
    result = tk.release(saved(ACCEPTED + broken), "out")
    assert result.trees == 1 and result.faults[0].startswith("story.conllu" + message)
    assert Path("out/not-to-release/to-correct.conllu").read_text("utf-8") == broken
    assert errors_in("out") == []


def test_a_sentence_in_two_files_is_released_once():
    result = tk.release([saved(ACCEPTED), saved(ACCEPTED, "copy.conllu"), "story.conllu"], "out")
    assert result.faults == ["copy.conllu:1: this sentence is at story.conllu:1 already"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (GUESS, [], "story.conllu: no tree here is checked"),
        ("", [], "story.conllu: found no CoNLL-U sentences"),
        (ACCEPTED.replace("nsubj", "aux"), [], "every checked tree breaks a rule"),
        (ACCEPTED, ["--code", "../x"], "code must be"),
        (ACCEPTED, ["--name", "My tales"], "only the letters"),
        (ACCEPTED, ["--output", "."], "exists already"),
        (ACCEPTED, ["--output", "story.conllu"], "exists already"),
    ],
    ids=range(7),
)
def test_a_refusal_writes_nothing(tlstm, text, options, message):
    status, _, errors = tlstm("release", saved(text), "--output", "out", *options)
    assert status == 1 and message in errors
    assert [(f.name, f.read_text("utf-8")) for f in Path().iterdir()] == [("story.conllu", text)]


def test_an_empty_folder_is_filled_and_can_get_three_parts():
    Path("out").mkdir()
    text = "".join(f"# newdoc id = d{number}\n{ACCEPTED * 2}" for number in range(10))
    files = tk.release(saved(text), "out", always_split=True).files
    sizes = {part: len(list(tk.read_conllu(file))) for part, file in files.items()}
    assert sizes == {"train": 16, "dev": 2, "test": 2} and errors_in("out") == []


def documents(sizes):
    return [Document(f"d{number}", [Sentence("w" * size)]) for number, size in enumerate(sizes)]


@pytest.mark.parametrize(
    ("count", "expected"),
    [
        (19, {"test": 19}),
        (25, {"train": 15, "test": 10}),
        (50, {"train": 30, "dev": 10, "test": 10}),
        (200, {"train": 160, "dev": 20, "test": 20}),
    ],
)
def test_the_parts_have_the_sizes_that_ud_advises(count, expected):
    parts = split_documents(documents([1000] * count))
    assert {name: len(own) for name, own in parts.items()} == expected


@given(st.lists(st.integers(1, 30_000), min_size=1, max_size=12), st.booleans())
def test_each_document_is_in_one_part_and_no_part_is_empty(sizes, always):
    given_documents = documents(sizes)
    parts = split_documents(given_documents, always)
    assert all(parts.values()) and "test" in parts
    found = sorted(document.id for own in parts.values() for document in own)
    assert found == sorted(document.id for document in given_documents)


def test_real_treebanks_come_out_valid(data):
    for code in ("xav", "pa"):
        result = tk.release(data / "treebanks" / code, code)
        assert result.trees > 20 and errors_in(code) == []
