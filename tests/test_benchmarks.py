import shutil

import pytest

import tlstm_keras as tk
from benchmarks import common, field, field_set, keys, leaks, targets
from tlstm_keras import shipped
from tlstm_keras.corpus import format_conllu
from tlstm_keras.description import Ingredient

EXAMPLE = shipped.FOLDER / "example"
ENGLISH = [tk.Source(EXAMPLE / "en.tsv", "en")]
ENGLISH_TRAIN = "treebanks/en/en_ewt-ud-train.conllu"
RECORDS = {"es": []}
ONE_WORD = "# {}\n1\tYes\t_\tINTJ\t_\t_\t0\troot\t_\t_\n\n"


@pytest.fixture
def folder(tmp_path, toy_treebank, monkeypatch):
    """A data folder with the example corpus, and toy trees that stand in for two treebanks."""
    for module in (common, leaks):
        monkeypatch.setattr(module, "DATA", tmp_path)
    monkeypatch.setattr(targets, "WORK", tmp_path / ".work")
    monkeypatch.setattr(shipped, "ISO_639_3", {"en": "eng", "es": "spa"})
    shutil.copytree(EXAMPLE, tmp_path / "bibles")
    trees = list(tk.read_conllu(toy_treebank))
    tk.write_conllu(trees, tmp_path / "treebanks/es/a-ud-test.conllu")
    monkeypatch.setattr(leaks, "training_records", RECORDS.__getitem__)
    record_english(tmp_path, "".join(format_conllu(t) for t in trees if len(t) < 10))
    return tmp_path


def record_english(folder, conllu):
    """Has it on record that the English parser was trained on these trees."""
    (folder / "treebanks/en").mkdir(exist_ok=True)
    (folder / ENGLISH_TRAIN).write_text(conllu)
    RECORDS["en"] = [Ingredient.of_file("treebank", folder / ENGLISH_TRAIN)]


def test_the_trees_and_the_parser_of_a_sealed_target_cannot_be_opened(folder):
    gold = folder / "treebanks/es/a-ud-test.conllu"
    more = shutil.copytree(gold.parent, folder / "more-treebanks/es") / gold.name
    with leaks.sealed("es", ENGLISH):
        for file in (gold, more, shipped.FOLDER / "es.keras"):
            with pytest.raises(leaks.Leak):
                file.read_bytes()
        assert list(tk.read_conllu(folder / ENGLISH_TRAIN))
    assert list(tk.read_conllu(gold))


def test_a_source_that_knows_the_target_is_a_leak(folder):
    with pytest.raises(leaks.Leak, match="another language"), leaks.sealed("en", ENGLISH):
        pass
    record_english(folder, (folder / "treebanks/es/a-ud-test.conllu").read_text())
    with pytest.raises(leaks.Leak, match="trained on sentences"), leaks.sealed("es", ENGLISH):
        pass


def test_the_guard_goes_by_the_record_and_not_by_the_folder(folder):
    clean = (folder / ENGLISH_TRAIN).read_text()
    record_english(folder, (folder / "treebanks/es/a-ud-test.conllu").read_text())
    (folder / ENGLISH_TRAIN).write_text(clean + "\n")
    with pytest.raises(leaks.Leak, match="cannot be checked"), leaks.sealed("es", ENGLISH):
        pass


@pytest.mark.parametrize(
    ("theirs", "ours", "parallel"),
    [
        ("sent_id = w02013015", "sent_id = w02013015", True),
        ("sent_id = n05002004", "parallel_id = pud/n05002004/part2", True),
        ("parallel_id = cairo/7", "parallel_id = cairo/7", True),
        ("parallel_id = cairo/7", "parallel_id = cairo/17", False),
        ("sent_id = test-s12", "sent_id = test-s12", False),
    ],
)
def test_a_source_that_knows_the_target_in_translation_is_left_out(folder, theirs, ours, parallel):
    record_english(folder, ONE_WORD.format(theirs))
    (folder / "treebanks/es/b-ud-test.conllu").write_text(ONE_WORD.format(ours))
    assert [source.parser for source in targets.sources_for("es")] == ([] if parallel else ["en"])
    if parallel:
        with pytest.raises(leaks.Leak, match="translations"), leaks.sealed("es", ENGLISH):
            pass


def test_hindi_is_known_to_the_parsers_that_learnt_pud(data):
    others = [code for code in shipped.codes() if code != "hi"]
    assert [code for code in others if leaks.has_seen_translations(code, "hi")] == ["ar", "cs"]


def test_czech_keeps_the_parsers_that_learnt_pud(data):
    assert not leaks.has_seen_translations("ar", "cs")


def test_a_shipped_parser_has_no_score_on_a_file_that_it_saw(folder):
    copy = shutil.copy(shipped.FOLDER / "en.keras", folder / "mine.keras")
    renamed = shutil.copy(folder / ENGLISH_TRAIN, folder / "gold.conllu")
    for model, gold in [("en", folder / ENGLISH_TRAIN), (copy, renamed)]:
        with pytest.raises(leaks.Leak, match="no score"):
            leaks.refuse_seen(model, gold)
        leaks.refuse_seen(model, folder / "treebanks/es/a-ud-test.conllu")


def test_every_shipped_parser_has_a_record_that_agrees_with_its_table():
    table = (shipped.FOLDER / "README.md").read_text("utf-8").splitlines()
    for code in shipped.codes():
        (row,) = (line for line in table if line.startswith(f"| `{code}` |"))
        assert leaks.training_records(code)
        for record in leaks.training_records(code):
            assert record.title.removeprefix("UD ") in row


def test_each_target_has_a_repair_network_that_never_saw_it(folder):
    for target in (*targets.PAPER_TARGETS, *field_set.NAMES):
        assert target not in shipped.REPAIR_FOLDS[leaks.repair_for(target)]
    with pytest.raises(leaks.Leak, match="repair"), leaks.sealed("es", ENGLISH, repair=2):
        pass


def test_a_bible_is_found_in_either_form(folder):
    (folder / "bibles/nhi.txt").touch()
    assert [common.bible_file(code).name for code in ("es", "nhi")] == ["es.tsv", "nhi.txt"]


@pytest.mark.parametrize(
    ("file", "content", "measured_again"),
    [
        ("package/vote.py", '"""Votes."""\ndef f( x ):  # Why.\n  "What."\n  return x+1', False),
        ("package/cli/main.py", "print(2)", False),
        ("package/README.md", "More words.", False),
        ("package/vote.py", "def f(x):\n    return x + 2", True),
        ("package/shipped/en.keras", "other weights", True),
        ("benchmarks/transfer.py", "EPOCHS = 3", True),
        ("data/gold.conllu", "other trees", True),
    ],
)
def test_a_result_is_kept_until_something_could_change_it(
    tmp_path, monkeypatch, file, content, measured_again
):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    monkeypatch.setenv("TLSTM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(keys, "PACKAGE", tmp_path / "package")
    monkeypatch.setattr(keys, "BENCHMARKS", tmp_path / "benchmarks")
    monkeypatch.setattr(keys, "_LEFT_OUT", [tmp_path / "package/cli"])
    monkeypatch.setattr(common, "code_key", keys.code_key.__wrapped__)
    monkeypatch.setattr(common, "DATA", tmp_path / "data")
    write("package/vote.py", "def f(x):\n    return x + 1")
    write("data/gold.conllu", "trees")
    assert common.recorded("uas", lambda: "first") == "first"
    write(file, content)
    assert common.recorded("uas", lambda: "again") == ("again" if measured_again else "first")
    assert common.recorded("uas", lambda: "seeded", [common.DATA, {"seed": 1}]) == "seeded"


def test_an_experiment_makes_the_parser_that_transfer_does(folder, monkeypatch):
    options, made = {"sample": 20, "epochs": 1}, []
    monkeypatch.setattr(targets, "score", lambda parser, gold: made.append(parser) or {})
    result = targets.experiment("es", "default", **options)
    public = tk.transfer(EXAMPLE / "es.tsv", ENGLISH, folder / ".es.keras", **options)
    assert all((a == b).all() for a, b in zip(*(p.network.get_weights() for p in (*made, public))))
    assert targets.experiment("es", "default", **options) == result and len(made) == 1


def test_the_field_set_is_cut_by_its_rules_and_its_parser_sees_only_words(data):
    manx, hausa = field_set.parts("gv"), field_set.parts("ha")
    assert "train" in manx.tuning[0].origin and "test" in manx.reporting[0].origin
    assert {"southern" in tree.origin for tree in hausa.tuning + hausa.reporting} == {True}
    assert len(hausa.reporting) - len(hausa.tuning) in (0, 1)
    gold = hausa.reporting[0]
    bare, translated = (field._given(gold, translations) for translations in (False, True))
    assert (bare.tags, bare.heads, bare.lemmas, bare.glosses()) == (None,) * 4
    assert not bare.translations() and translated.translations() == gold.translations() != {}
