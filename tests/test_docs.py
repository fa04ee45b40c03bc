import doctest
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import tlstm_keras as tk

ROOT = Path(__file__).parents[1]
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


def test_the_tutorial(tlstm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("datasets").symlink_to(ROOT / "datasets")
    run_commands("docs/tutorial.md", tlstm)
    gold = list(tk.read_conllu("corrected.conllu"))
    assert tk.evaluate(gold, tk.load("second.keras").parse(gold)).las == 100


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
