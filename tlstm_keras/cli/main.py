"""The entry point, which picks the subcommand and reports a user's mistake in one line."""

import argparse
import atexit
import contextlib
import gc
import importlib
import io
import logging
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from .. import __version__
from ..support.errors import InputError
from ..support.storage import writing

# Each is a module here with `add_arguments(parser)` and `run(args)`. Only the one that is
# called gets imported.
_COMMANDS = {
    "transfer": "train a parser for a language from its Bible and translated texts",
    "project": "carry other languages' parses over to a Bible, and store them as a data set",
    "train": "train a parser on a treebank, or on trees that you have corrected",
    "parse": "tag and parse text, CoNLL-U, or files from FLEx, ELAN and Toolbox",
    "review": "correct a parser's trees in the browser, while it learns from them",
    "words": "list the words whose tags would teach a parser the most",
    "evaluate": "score a parse against the correct trees",
    "release": "write the checked trees as a repository of Universal Dependencies",
    "export": "write a SavedModel for TF Serving",
    "categories": "show which universal tag (UPOS) each name for a part of speech gets",
    "verses": "print the verses of a Bible",
    "bibles": "search for a Bible that can be downloaded from eBible",
    "show": "draw trees as HTML or SVG",
    "demo": "run the whole job on a small corpus that comes with the package",
}


class _Output:
    """Wraps standard output, so that the error for a full disk names it."""

    name = "<stdout>"

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self._stream, attribute)

    def write(self, text: str) -> int:
        with writing(self.name):
            return self._stream.write(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        with writing(self.name):
            self._stream.flush()


def _drop_output() -> None:
    """Keeps Python from trying to flush standard output again on its way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    # Importing TensorFlow makes many objects, which the collector would go over many times.
    gc.set_threshold(100_000)
    # This skips the collection at exit, which takes a tenth of a second.
    atexit.register(gc.freeze)
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # oneDNN's ops announce themselves whatever the log level. The default network gains little.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    parser = argparse.ArgumentParser(
        prog="tlstm", description="A dependency parser for any language with a Bible translation."
    )
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=summary[0].upper() + summary[1:]
        )
        if arguments[:1] == [name]:
            command = importlib.import_module(f"{__package__}.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    args = parser.parse_args(arguments)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    log = logging.getLogger("tlstm_keras")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    try:
        # A full disk under an output or a cache entry is reported with that path. Any other failed
        # write is of a library's temporary file.
        with writing("the temporary folder"), contextlib.redirect_stdout(_Output(sys.stdout)):
            args.run(args)
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader has closed the pipe, as `head` does.
        _drop_output()
        return 141
    except (InputError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
            if error.filename == _Output.name:
                _drop_output()
        print(f"tlstm: error: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
