"""Prints the speed tables: `python -m benchmarks.speed [NAME ...]`. Use a quiet machine."""

import argparse
import importlib
import sys
import traceback

from ..results import publish
from . import options
from .harness import table_of

# fmt: off
NAMES = (
    "layers", "decoding", "alignment", "accuracy", "parsing", "training", "transfer", "projection",
    "mst", "serving", "inputs", "startup",
)
# fmt: on


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(NAMES)} (all)")
    parser.add_argument("--fresh", action="store_true", help="train the peers again")
    parser.add_argument(
        "--tiny",
        action="store_true",
        help="check that parsing, training and transfer run, on too little work to measure",
    )
    parser.add_argument("--model", help="our Wolof model, in place of training one")
    parser.add_argument(
        "--peers", nargs="+", choices=options.peers, default=options.peers, help="only these"
    )
    parser.add_argument(
        "--brief-udpipe", action="store_true", help="give UDPipe a quarter of the million words"
    )
    parser.add_argument("--write", action="store_true", help="put the tables into the docs")
    args = parser.parse_args()
    if unknown := set(args.names) - set(NAMES):
        parser.error(f"no benchmark {', '.join(sorted(unknown))}: choose from {', '.join(NAMES)}")
    if args.write and args.tiny:
        parser.error("the figures of --tiny mean nothing, so they cannot be written")
    vars(options).update({name: getattr(args, name) for name in vars(options)})

    status = 0
    for name in args.names or NAMES:
        try:
            header, *rows = table_of(importlib.import_module(f"{__package__}.{name}").rows())
            publish(f"speed-{name}", header, rows, write=args.write)
        except Exception:  # The other tables are still worth their minutes.
            traceback.print_exc()
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
