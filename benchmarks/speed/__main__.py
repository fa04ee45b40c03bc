"""Prints the speed table: `python -m benchmarks.speed [NAME ...]`. Use a quiet machine."""

import argparse
import importlib
import sys
import traceback

from . import options
from .harness import HEADER

# fmt: off
NAMES = (
    "layers", "decoding", "alignment", "parsing", "training", "transfer", "mst", "serving",
    "startup",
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
    parser.add_argument("--model", help="our Wolof model for `parsing`, in place of training one")
    args = parser.parse_args()
    if unknown := set(args.names) - set(NAMES):
        parser.error(f"no benchmark {', '.join(sorted(unknown))}: choose from {', '.join(NAMES)}")
    options.fresh, options.tiny, options.model = args.fresh, args.tiny, args.model

    print(HEADER, flush=True)
    status = 0
    for name in args.names or NAMES:
        try:
            for row in importlib.import_module(f"{__package__}.{name}").rows():
                print(row.markdown(), flush=True)
        except Exception:  # The other rows are still worth their minutes.
            traceback.print_exc()
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
