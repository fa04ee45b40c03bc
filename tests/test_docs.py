import re
import shlex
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


def test_the_tutorial(tlstm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("datasets").symlink_to(ROOT / "datasets")
    for line in "".join(blocks("docs/tutorial.md", "sh")).splitlines():
        if not line.startswith("tlstm "):
            subprocess.run(line, shell=True, check=True)
            continue
        command, _, file = line.partition(" > ")
        status, output, errors = tlstm(*shlex.split(command)[1:])
        assert status == 0, errors
        if file:
            Path(file).write_text(output, "utf-8")
    gold = list(tk.read_conllu("corrected.conllu"))
    assert tk.evaluate(gold, tk.load("second.keras").parse(gold)).las == 100


def test_the_python_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(blocks("docs/python.md", "python")), {})
    assert Path("mine.keras").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
