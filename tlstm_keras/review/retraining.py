"""Retraining the parser on the checked trees, in another process, while the review goes on."""

import contextlib
import hashlib
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from ..corpus.conllu_format import treebank_files
from ..description import Manifest
from ..parsing import Parser
from ..support.errors import InputError
from ..support.storage import file_checksum
from ..workflows.loading import load

_EPOCH = re.compile(r"Epoch (\d+) of (\d+)")
# Training runs at a lower priority than the page. This is the default of the `nice` command.
_NICENESS = 10


class Retraining:
    """Holds the newest parser. Each one is trained from the first, on all the checked trees.

    Attributes:
        start: the first parser's file, or `None` if that parser cannot be trained further.
        output: the file of the retrained parser.
        other_trees: files and folders of checked trees, to learn besides those under review.
        is_retrained: `parser` is the one in `output`.
        progress: the share of a running training that is done, or `None` if none is running.
        error: why the last training failed, if it did.
    """

    def __init__(
        self, parser: Parser, start: Path | None, output: Path, other_trees: Sequence[Path] = ()
    ) -> None:
        self.parser, self.start, self.output, self.other_trees = parser, start, output, other_trees
        self.is_retrained = False
        self.progress: float | None = None
        self.error = ""
        self._process: subprocess.Popen[str] | None = None
        self._watcher: threading.Thread | None = None
        if start and output.is_file():
            with contextlib.suppress(InputError):  # A damaged one is simply trained again.
                earlier = load(output)
                if _checksums(earlier.manifest, "start")[:1] == [file_checksum(start)]:
                    self.parser, self.is_retrained = earlier, True

    def has_learnt(self, content: bytes) -> bool:
        """Says whether the parser was retrained on just this file and the other trees."""
        others = (file for path in self.other_trees for file in treebank_files(path))
        learnt = set(_checksums(self.parser.manifest, "treebank"))
        return self.is_retrained and learnt >= {
            hashlib.sha256(content).hexdigest(),
            *map(file_checksum, others),
        }

    def begin(self, file: Path, content: bytes) -> None:
        """Starts to train on a file, as it is in `content`. No training may be running."""
        if self.start is None:
            raise InputError("Only a neural model in a file can be retrained.")
        try:
            self._start(self.start, file, content)
        except OSError as error:
            self.error = str(error)

    def wait(self) -> None:
        """Returns when no training is running."""
        if self._watcher:
            self._watcher.join()

    def close(self) -> None:
        """Stops a running training, which leaves the last retrained parser as it was."""
        if self._process:
            self._process.terminate()
        self.wait()

    def _start(self, model: Path, file: Path, content: bytes) -> None:
        # Training reads a copy, since the file keeps changing and Windows cannot replace a file
        # that is being read.
        folder = tempfile.TemporaryDirectory(prefix="tlstm-")
        copy = Path(folder.name, file.name)
        copy.write_bytes(content)
        paths = [copy, *self.other_trees, model, self.output]
        *trees, start, output = (str(path.absolute()) for path in paths)
        # With -P, no file in the user's folder can pass for a module.
        command = [sys.executable, "-P", "-m", "tlstm_keras", "train", *trees]
        self._process = subprocess.Popen(
            [*command, "--init", start, "--output", output],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
        if hasattr(os, "setpriority"):
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, _NICENESS)
        self.progress, self.error = 0.0, ""
        self._watcher = threading.Thread(target=self._watch, args=(self._process, folder))
        self._watcher.start()

    def _watch(
        self, process: "subprocess.Popen[str]", folder: "tempfile.TemporaryDirectory[str]"
    ) -> None:
        last_line = ""
        try:
            with folder, process:
                for line in process.stdout or ():
                    last_line = line.strip() or last_line
                    if epoch := _EPOCH.search(line):
                        self.progress = max(self.progress or 0, int(epoch[1]) / int(epoch[2]))
            if process.returncode:
                cause = last_line.removeprefix("tlstm: error: ").replace(folder.name + os.sep, "")
                raise InputError(cause if process.returncode == 1 else "it was stopped")
            parser = load(self.output)
            # This warms the parser up, since the first parse is slow.
            parser.parse([["."]], confidence=True)
            self.parser, self.is_retrained = parser, True
        except (InputError, OSError) as error:
            self.error = str(error)
        finally:
            self.progress = None


def _checksums(manifest: Manifest, role: str) -> list[str]:
    return [ingredient.sha256 for ingredient in manifest.trained_on if ingredient.role == role]
