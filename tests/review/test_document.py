"""Nothing is lost to a second tab, an editor, a full disk or a kill."""

import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

import tlstm_keras as tk
from tlstm_keras.review.actions import answer

FILE = Path("story.conllu")


@pytest.fixture
def session(review):
    return review()


def tab(session, position):
    """Gives a function that acts as a tab would that was last updated now."""
    view = answer(session, {"action": "open", "value": position})["sentence"]
    seen = {"position": position, "version": view["version"]}
    return lambda action, **details: answer(session, {"action": action, **seen, **details})


def edit(old, new, text=None):
    text = text or FILE.read_text("utf-8")
    assert old in text
    FILE.write_text(text.replace(old, new), "utf-8")


def trees():
    return list(tk.read_conllu(FILE))


def test_a_second_tab_cannot_accept_a_tree_that_it_has_not_seen(session):
    first, second, third = tab(session, 0), tab(session, 0), tab(session, 2)
    first("splitSentence", word=3)
    reply = second("accept")
    assert "another tab" in reply["error"] and len(reply["sentence"]["words"]) == 3
    assert "error" not in third("accept")
    assert [entry.is_done for entry in session.entries] == [False, False, False, True]


def test_an_outside_edit_of_another_sentence_is_kept(session):
    page = tab(session, 0)
    edit("\tladra\t", "\tLADRA\t")
    reply = page("tags", word=0, value="NUM")
    assert "error" not in reply and "another program" in reply["notice"]
    assert (trees()[0].tags[0], trees()[2].words[2]) == ("NUM", "LADRA")


def test_an_outside_edit_that_the_files_date_hides_is_kept_too(session, monkeypatch):
    page = tab(session, 0)
    stamp = session.document._stamp_on_disk()
    monkeypatch.setattr(session.document, "_stamp_on_disk", lambda: stamp)
    edit("\tladra\t", "\tLADRA\t")
    assert "not applied" in page("tags", word=0, value="NUM")["error"]
    assert "error" not in page("tags", word=0, value="NUM")
    assert (trees()[0].tags[0], trees()[2].words[2]) == ("NUM", "LADRA")


def test_an_editor_that_saves_an_old_copy_takes_none_of_the_work_away(session):
    old_copy = FILE.read_text("utf-8")
    tab(session, 0)("tags", word=0, value="NUM")
    tab(session, 0)("accept")
    tab(session, 1)("splitSentence", word=5)
    ours = FILE.read_text("utf-8")
    edit("\tladra\t", "\tLADRA\t", old_copy)
    assert "put back" in answer(session, {"action": "look"})["notice"]
    assert FILE.read_text("utf-8") == ours.replace("\tladra\t", "\tLADRA\t")
    session.undo()
    assert len(trees()) == 3


def test_where_both_changed_a_sentence_our_version_is_kept_beside_the_file(session):
    old_copy = FILE.read_text("utf-8")
    tab(session, 2)("tags", word=0, value="NUM")
    edit("\tladra\t", "\tLADRA\t", old_copy)
    reply = answer(session, {"action": "undo"})
    assert "story.conllu.replaced" in reply["notice"] and "no way to undo" in reply["error"]
    assert trees()[2].words[2] == "LADRA"
    assert next(tk.read_conllu("story.conllu.replaced")).tags[0] == "NUM"


@pytest.mark.parametrize("damage", [lambda text: text.replace("\tladra\t", " "), lambda text: ""])
def test_a_damaged_file_is_left_alone_until_it_is_mended(session, damage):
    page, whole = tab(session, 0), FILE.read_text("utf-8")
    FILE.write_text(damage(whole), "utf-8")
    assert page("accept")["error"].startswith("story.conllu:")
    assert FILE.read_text("utf-8") == damage(whole)
    FILE.write_text(whole, "utf-8")
    assert page("accept")["status"]["checked"] == 1


def test_a_file_that_was_moved_away_is_written_again(session):
    page = tab(session, 0)
    FILE.unlink()
    page("accept")
    assert len(trees()) == 3


def test_a_full_disk_changes_neither_the_file_nor_the_page(session, small_disk):
    page, before = tab(session, 0), FILE.read_bytes()
    with small_disk(100):
        reply = page("accept")
    assert "not saved" in reply["error"] and reply["status"]["checked"] == 0
    assert FILE.read_bytes() == before
    assert page("accept")["status"]["checked"] == 1


def test_the_command_loses_nothing_to_a_kill(review):
    review().close()
    command = [sys.executable, "-m", "tlstm_keras", "review", "es", "story.txt", "--no-browser"]
    environment = os.environ | {"PYTHONPATH": str(Path(tk.__file__).parents[1])}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            address = process.stdout.readline().strip()
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

            def act(**request):
                body, kind = json.dumps(request).encode(), {"Content-Type": "application/json"}
                return json.load(opener.open(urllib.request.Request(f"{address}act", body, kind)))

            act(action="accept", version=act(action="open", value=1)["sentence"]["version"])
        finally:
            process.kill()
    assert [entry.is_done for entry in review(None).entries] == [False, True, False]
