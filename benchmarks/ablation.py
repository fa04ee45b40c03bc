"""What each step of the default recipe adds, on dev data: `python -m benchmarks.ablation`."""

import argparse
from statistics import fmean
from unittest import mock

from tlstm_keras.projection import examples, plan, voting
from tlstm_keras.workflows import transfer_material

from . import targets
from .common import print_table, show_progress

_LESS_TRAINING = {"_BEST_WORDS": 40_000, "_TRAINING_WORDS": 160_000}
# A module, and what replaces one of its names.
WITHOUT = {
    "nothing": (transfer_material, _LESS_TRAINING),
    "the start from a source": (transfer_material, {"_nearest_network": lambda *_: None}),
    "light verbs": (plan, {"with_light_verbs": lambda text, votes: votes}),
    "a taste for prose": (transfer_material, {"worth": lambda example: example["coverage"]}),
    "made-up stems": (transfer_material, {"with_unknown_words": lambda items, seed: items}),
    "self-trust": (transfer_material, {"_TUNING": transfer_material._TUNING | {"self_trust": 0.0}}),
    "late decoding": (examples, {"sharpen": examples.best_tree}),
    "source weights": (voting, {"_QUALITY_POWER": 0}),
}


def uas(code: str, step: str) -> float:
    module, replacements = WITHOUT[step]
    count = targets.counted_votes
    with (
        # Other weights need a count of their own, which no other step may share.
        mock.patch.object(
            targets, "counted_votes", count.__wrapped__ if module is voting else count
        ),
        mock.patch.multiple(transfer_material, **_LESS_TRAINING),
        mock.patch.multiple(module, **replacements),
    ):
        name = f"without-{step.replace(' ', '-')}"
        return targets.experiment(code, name, dev=True)["uas"]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("codes", nargs="*", default=["da", "fa", "gv"], metavar="CODE")
    codes = arguments.parse_args().codes
    show_progress()
    columns = [[uas(code, step) for step in WITHOUT] for code in codes]
    rows = ([step, *row, fmean(row)] for step, row in zip(WITHOUT, zip(*columns)))
    print_table(["UAS without", *codes, "mean"], rows)


if __name__ == "__main__":
    main()
