import doctest
import re
import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

import tlstm_keras as tk
from tlstm_keras.corpus.bibles import catalogue

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "datasets/example"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("datasets/*/*.md")])


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


def run_commands(page, tlstm):
    for line in "".join(blocks(page, "sh")).splitlines():
        if not line.startswith("tlstm "):
            subprocess.run(line, shell=True, check=True)
            continue
        command, _, file = line.partition(" > ")
        status, output, errors = tlstm(*shlex.split(command)[1:])
        assert status == 0, errors
        if file:
            Path(file).write_text(output, "utf-8")


def correct_the_story(server):
    """Plays the tutorial's reader, who makes each tree on the page what the answers have."""
    answers = list(tk.read_conllu(EXAMPLE / "story_answers.conllu"))

    def act(action, **details):
        request = {"action": action, **details}
        reply = server.app.test_client().post(f"{server.url}act", json=request).json
        assert "error" not in reply
        return reply["sentence"]

    shown = act("next")
    while shown:
        right = answers[shown["position"]]
        mistakes = (
            {"action": column, "word": word, "value": value}
            for column in ("heads", "tags", "labels")
            for word, value in enumerate(getattr(right, column))
            if shown["words"][word][column] != value
        )
        shown = act(**next(mistakes, {"action": "accept"}), version=shown["version"])


def test_the_tutorial(tlstm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", lambda address: True)
    monkeypatch.setattr(tk.review.ReviewServer, "run", correct_the_story)
    Path("datasets").symlink_to(ROOT / "datasets")
    run_commands("docs/tutorial.md", tlstm)
    assert tk.load("first.keras").description.lexicon.has_tags_for("zorro")
    held_out = EXAMPLE / "held_out.conllu"
    before, after = (tk.evaluate(held_out, f"{name}.conllu").las for name in ("before", "after"))
    assert 100 - after < (100 - before) / 2, "training should mend most of the mistakes"
    (released,) = Path("UD_Spanish-Stories").glob("*.conllu")
    assert tk.evaluate(EXAMPLE / "story_answers.conllu", released).las == 100


def test_the_review_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("story.txt").write_text("The dog sleeps.")
    exec(*blocks("docs/review.md", "python"), {"tk": tk})
    (tree,) = tk.read_conllu("story.conllu")
    assert tree.tags[0] == "DET" and tk.corpus.marks.marks_of(tree).is_checked


def test_the_python_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(blocks("docs/python.md", "python")), {})
    assert Path("mine.keras").exists()


def test_the_pages_that_need_only_trees(toy_treebank, tlstm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("wolof", "tagged", "gold", "other", "a", "b", "stories"):
        shutil.copy(toy_treebank, f"{name}.conllu")
    Path("story.txt").write_text("ta kato seeu.")
    run_commands("docs/mst.md", tlstm)
    tlstm("parse", "wolof.mst", "gold.conllu", "--output", "parsed.conllu")
    run_commands("docs/evaluation.md", tlstm)
    names = {"parser": tk.load("wolof.mst")}
    training, decoding = blocks("docs/mst.md", "python")
    reading, _ = blocks("docs/text.md", "python")
    exec("".join([training, reading, *blocks("docs/evaluation.md", "python")]), names)
    assert names["result"].las == 100 and Path("trees.svg").exists()
    examples = doctest.DocTestParser().get_doctest(decoding, {}, "mst", None, 0)
    assert doctest.DocTestRunner().run(examples) == (0, 4)


def test_the_bible_page(tlstm, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile("ABC.zip", "w") as archive:
        archive.write(EXAMPLE / "es.tsv", "es.tsv")
    monkeypatch.setattr(catalogue, "fetch", lambda translation: EXAMPLE / "en.tsv")
    exec(*blocks("docs/bibles.md", "python"), {})
    verses = tk.read_bible(EXAMPLE / "es.tsv").verses
    key, text = next(iter(verses.items()))
    assert capsys.readouterr().out.startswith(f"{[text]} {(key,)}\n")
    assert "hatbsa" in tlstm("bibles", "haitian")[1]


def test_the_projection_and_data_set_pages(toy_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, language in {"gv": "es", "en": "en", "fr": "en"}.items():
        shutil.copy(EXAMPLE / f"{language}.tsv", f"{name}.tsv")
    projecting, vectors = blocks("docs/projection.md", "python")
    names = {}
    # A ready parser, to spare the training of one.
    exec(projecting.replace('"treebanks/fr"', repr(str(toy_model))), names)
    loading, fitting = blocks("docs/dataset.md", "python")
    exec(loading.replace("projected_treebank/gv_…", names["result"].name), names)
    assert names["info"].metadata["settings"]["decoding"] == "early"
    assert (next(names["examples"].as_numpy_iterator())["scores"].sum(1) == 1).all()
    exec(fitting.replace("info.metadata)", "info.metadata, sample=10, epochs=1)"), names)
    assert names["training"].network.optimizer.iterations > 0

    for language, file in {"manx": "gv.tsv", "english": "en.tsv"}.items():
        verses = tk.read_bible(file).verses
        names[f"{language}_verses"] = {key: text.split() for key, text in verses.items()}
    Path("cc.gv.300.vec").write_text("1 2\nmie 0.6 0.8\n")
    exec(vectors, names)
    assert names["manx"].matrix.shape[1] == 500 and list(names["mine"].words) == ["mie"]


def test_every_command_in_the_manual_has_arguments_that_exist(tlstm, monkeypatch):
    text = "".join(page.read_text("utf-8") for page in PAGES).replace("\\\n", "")
    lines = re.findall(r"^(?:    )?(?:\$ |.* \| )?tlstm (\w[^|>#\n]*)", text, re.MULTILINE)
    assert len(lines) > 30
    for arguments in map(shlex.split, lines):
        monkeypatch.setattr(f"tlstm_keras.cli.{arguments[0]}.run", lambda args: None)
        assert tlstm(*arguments)[0] == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
