"""The entry point: it picks the subcommand and turns a user's mistake into one line."""

import argparse
import gc
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence

from .. import __version__
from ..support.errors import InputError

# Each is a module here with `add_arguments(parser)` and `run(args)`. Only the one that is
# called gets imported.
_COMMANDS = {
    "transfer": "train a parser for a language from its Bible",
    "project": "prepare the projected treebank as a TFDS data set",
    "train": "train a parser on a treebank",
    "parse": "tag and parse text or CoNLL-U",
    "evaluate": "score a parse against gold trees",
    "export": "write a SavedModel for TF Serving",
    "verses": "print the verses of a Bible",
    "bibles": "search the eBible catalogue",
    "show": "draw trees as HTML or SVG",
    "demo": "run the whole job on a small corpus that comes with the package",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    # Importing TensorFlow makes many objects, which the collector would go over many times.
    gc.set_threshold(100_000)
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # oneDNN's ops announce themselves whatever the log level. The default network gains little.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    parser = argparse.ArgumentParser(
        prog="tlstm", description="A dependency parser for any language with a Bible translation."
    )
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary.capitalize())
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
        args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        print(f"tlstm: error: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
