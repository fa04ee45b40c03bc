"""The CoNLL-U file under review. Each change is written at once, and outside edits are taken in."""

import os
from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..corpus import read_conllu
from ..corpus.marks import self_contained
from ..support.errors import InputError
from ..support.storage import atomic_path
from .entry import Entry


class OutOfDateError(InputError):
    """The sentence that was to be changed is no longer as the page showed it."""

    def __init__(self) -> None:
        super().__init__(
            "This sentence was changed in another tab or program, so your last step was not "
            "applied. Here it is as it stands now."
        )


class Change(NamedTuple):
    """Neighbouring entries, and those that take their place."""

    before: Sequence[Entry]
    after: Sequence[Entry]

    def reversed(self) -> "Change":
        return Change(self.after, self.before)


class Document:
    """The sentences of the file under review. The file on disk is always the master copy.

    Attributes:
        content: the file's bytes, as they were last read or written.
        notice: what the user should know about the last outside edit.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries: list[Entry] = []
        self.notice = ""
        self._changes: list[Change] = []
        self.content = b""
        self._stamp: tuple[int, ...] | None = None
        self._read(path.read_bytes())

    def apply(self, change: Change) -> int:
        """Makes a change on the disk, and gives its position. If that fails, nothing changes."""
        start = _position(change.before, self.entries)
        if start is None:
            raise OutOfDateError
        stop = start + len(change.before)
        self._write([*self.entries[:start], *change.after, *self.entries[stop:]], self.content)
        self._changes.append(change)
        return start

    def refresh(self) -> None:
        """Takes in what another program has written. It raises if that is not CoNLL-U."""
        stamp = self._stamp_on_disk()
        if stamp is not None and stamp != self._stamp:
            if (content := self.path.read_bytes()) != self.content:
                try:
                    self._read(content)
                except InputError as error:
                    raise InputError(
                        f"{error}. Mend the file to go on: it is left as it is."
                    ) from None
            self._stamp = stamp

    def _stamp_on_disk(self) -> tuple[int, ...] | None:
        """Gives `None` for a file that has been moved away, which the next change writes anew."""
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino

    def _write(self, entries: list[Entry], expected: bytes) -> None:
        """Writes these entries, unless the file holds something other than `expected`."""
        content = b"".join([entry.content for entry in entries])
        with atomic_path(self.path) as scratch:
            with scratch.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            # This check comes last, and compares bytes, since some disks have coarse clocks.
            if self.path.exists() and self.path.read_bytes() != expected:
                self._stamp = None
                raise OutOfDateError
        self.entries, self.content = entries, content

    def _read(self, content: bytes) -> None:
        found = [Entry(*pair) for pair in self_contained(list(read_conllu(self.path)))]
        if not found:
            raise InputError(f"{self.path}: found no sentences here")
        known = defaultdict[bytes, deque[Entry]](deque)
        for entry in self.entries:
            known[entry.content].append(entry)
        entries = [known[e.content].popleft() if known[e.content] else e for e in found]
        restored = self._with_changes_restored(entries)
        own_work = {entry for change in self._changes for entry in change.after}
        replaced = own_work.intersection(self.entries).difference(restored)
        notices = ["The file was changed by another program, and is shown as it is now."]
        if replaced:
            notices.append(self._keep_copies([e for e in self.entries if e in replaced]))
        self.notice = " ".join(notices) if self.entries else ""
        if restored == entries:
            self.content, self.entries = content, entries
        else:
            self._write(restored, content)
            self.notice += " It lacked some of your work here, which has been put back."

    def _with_changes_restored(self, entries: list[Entry]) -> list[Entry]:
        """Reapplies our changes, if an editor has saved a copy of the file from before them."""
        current = set(self.entries)
        entries = list(entries)
        outdated = {entry.content for entry in entries if entry not in current}
        for before, after in self._changes:
            contents = [entry.content for entry in before]
            if outdated.intersection(contents):
                start = _position(contents, [entry.content for entry in entries])
                if start is not None:
                    entries[start : start + len(before)] = after
                    outdated.update(entry.content for entry in after)
        return entries

    def _keep_copies(self, entries: Sequence[Entry]) -> str:
        """Appends these sentences to a backup file, whose suffix makes `train` skip it."""
        copies = self.path.with_name(f"{self.path.name}.replaced")
        with copies.open("ab") as file:
            file.writelines(entry.content for entry in entries)
        return f"It changed sentences that you had worked on here. {copies.name} has your versions."


def _position(run: Sequence[object], items: Sequence[object]) -> int | None:
    """Finds where the items of `run` follow one another."""
    for start, item in enumerate(items):
        if item == run[0] and list(items[start : start + len(run)]) == list(run):
            return start
    return None
