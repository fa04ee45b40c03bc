import errno
import os
import stat
import subprocess
import sys
import threading
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.support import storage
from tlstm_keras.support.errors import InputError
from tlstm_keras.support.storage import atomic_path, cached, is_intact, refuse_to_overwrite, seal

TREE = "1\tHi\t_\tINTJ\t_\t_\t0\troot\t_\t_\n\n"


def write(path, text):
    with atomic_path(path) as scratch:
        scratch.write_text(text)


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "field" / "2026").mkdir(parents=True)
    (path := tmp_path / "field" / "2026" / "notes.conllu").write_text(TREE)
    return path


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TLSTM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize("name", ["same", "spelling", "symlink", "hard link"])
@pytest.mark.parametrize("as_folder", [False, True])
def test_an_input_is_no_output_under_any_name(notes, tmp_path, name, as_folder):
    output = {"same": notes, "spelling": notes.parent / ".." / "2026" / notes.name}.get(name)
    if output is None:
        output = tmp_path / "model.keras"
        (output.symlink_to if name == "symlink" else output.hardlink_to)(notes)
    with pytest.raises(InputError, match="name another output"):
        refuse_to_overwrite([tmp_path / "new", output], [None, tmp_path if as_folder else notes])


def test_results_may_be_kept_beside_the_inputs_and_made_again(notes):
    model, report = notes.with_name("mine.keras"), notes.with_name("mine.report.html")
    zipfile.ZipFile(model, "w").close()
    report.write_text("<p>")
    others = [None, "", "fi", "http://localhost:8501/parser", object(), os.devnull]
    refuse_to_overwrite(
        [model, report, notes.with_name("new"), os.devnull], [notes.parent, *others]
    )
    with pytest.raises(InputError):
        refuse_to_overwrite([model], [model])


def test_show_and_export_keep_their_inputs(notes, tlstm):
    page = notes.with_name("trees.html")
    page.write_text(TREE)
    for command in [["show", page], ["show", notes, "--gold", page], ["export", page]]:
        status, _, errors = tlstm(*command, "-o", page)
        assert status == 1 and "also the input" in errors and page.read_text() == TREE


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_a_replaced_file_keeps_its_mode_and_is_private_meanwhile(notes, mode):
    notes.chmod(mode)
    os.utime(notes, (0, 0))
    with atomic_path(notes) as scratch:
        scratch.write_text("new")
        assert stat.S_IMODE(scratch.parent.stat().st_mode) == 0o700
    assert (notes.read_text(), stat.S_IMODE(notes.stat().st_mode)) == ("new", mode)
    assert notes.stat().st_mtime > 0


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_replaced_file_keeps_its_owner(notes):
    os.chown(notes, 1234, 5678)
    write(notes, "new")
    assert (notes.stat().st_uid, notes.stat().st_gid) == (1234, 5678)


def test_a_read_only_file_is_refused_early_and_late(notes, monkeypatch):
    notes.chmod(0o444)
    if os.geteuid() == 0:  # Root may write to anything.
        monkeypatch.setattr(os, "access", lambda path, mode: path != notes)
    for attempt in (lambda: refuse_to_overwrite([notes], []), lambda: write(notes, "new")):
        with pytest.raises(PermissionError, match="read-only"):
            attempt()
    assert notes.read_text() == TREE


def test_links_and_pipes_are_written_through(notes, tmp_path):
    (link := tmp_path / "link").symlink_to(notes)
    write(link, "new")
    assert link.is_symlink() and notes.read_text() == "new"

    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=write, args=(pipe, "piped"))
    writer.start()
    assert pipe.read_text() == "piped"
    writer.join()
    assert pipe.is_fifo()


def test_a_redirected_descriptor_is_written_to_at_its_place(notes):
    with notes.open("wb", buffering=0) as file:
        file.write(b"before, ")
        write(f"/dev/fd/{file.fileno()}", "ours, ")
        file.write(b"after")
    assert notes.read_text() == "before, ours, after"


def test_errors_name_the_output_and_not_the_scratch_file(notes):
    with pytest.raises(IsADirectoryError) as caught:
        write(notes.parent, "new")
    assert caught.value.filename == str(notes.parent)


@pytest.mark.parametrize(
    "error",
    [
        RuntimeError(f"write failed: errno = 28, '{os.strerror(errno.ENOSPC)}'"),
        OSError("100000 requested and 2544 written"),
    ],
)
def test_a_full_disk_is_recognised_inside_a_librarys_error(error):
    with pytest.raises(OSError) as caught, storage.writing("model"):
        raise error
    assert (caught.value.errno, caught.value.filename) == (errno.ENOSPC, "model")
    with pytest.raises(RuntimeError), storage.writing("model"):
        raise RuntimeError("a bug")


@pytest.mark.parametrize("to_file", [False, True])
def test_a_full_disk_gives_one_line_with_the_path_and_loses_nothing(notes, tmp_path, to_file):
    (page := tmp_path / "trees.html").write_text("old")
    command = [sys.executable, "-B", "-m", "tlstm_keras", "show", notes, *["-o", page] * to_file]
    with (tmp_path / "stdout").open("w") as stdout:
        limited = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *command]
        run = subprocess.run(limited, stdout=stdout, stderr=subprocess.PIPE, text=True)
    line = f"tlstm: error: {page if to_file else '<stdout>'}: {os.strerror(errno.EFBIG)}\n"
    assert (run.returncode, run.stderr, page.read_text()) == (1, line, "old")


@given(st.binary(max_size=20), st.booleans())
def test_a_cache_entry_is_built_again_only_after_damage(damage, to_seal):
    builds = []

    def entry():
        return cached("kind/entry", lambda path: builds.append(path.write_bytes(b"x" * 21)))

    path = entry()
    builds.clear()
    assert entry() == path and not builds
    (storage.seal_path(path) if to_seal else path).write_bytes(damage)
    assert entry().read_bytes() == b"x" * 21 and len(builds) == 1


def test_an_entry_with_no_seal_is_kept_only_if_it_can_vouch_for_itself(cache):
    cache.mkdir()
    with zipfile.ZipFile(path := cache / "parses.npz", "w") as archive:
        archive.writestr("heads", "0123" * 50)
    whole = path.read_bytes()
    assert cached(path.name, lambda p: p.write_text("again")).read_bytes() == whole
    path.write_bytes(whole[: len(whole) // 2])
    assert cached(path.name, lambda p: p.write_text("again")).read_text() == "again"


def test_a_sealed_folder_can_move_and_gain_files_but_not_lose_a_byte(notes, tmp_path):
    assert not is_intact(tmp_path / "field")
    seal(tmp_path / "field")
    folder = (tmp_path / "field").rename(tmp_path / "moved")
    (folder / ".DS_Store").touch()
    assert is_intact(folder)
    (folder / "2026" / notes.name).write_text(TREE[:-1])
    assert not is_intact(folder)


def test_a_damaged_folder_in_the_cache_is_replaced(cache):
    def build(folder):
        folder.mkdir()
        (folder / "weights").write_text("whole")

    (cached("peer", build) / "weights").unlink()
    assert (cached("peer", build) / "weights").read_text() == "whole"


def test_work_goes_on_where_the_cache_cannot_be_made(cache, caplog):
    cache.touch()
    assert cached("kind/entry", lambda path: path.write_text("made")).read_text() == "made"
    assert cached("kind/entry", lambda path: path.write_text("twice")).read_text() == "made"
    assert caplog.text.count("cannot write to the cache") == 1
