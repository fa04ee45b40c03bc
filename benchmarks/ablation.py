"""What each step of the default recipe adds, on dev data: `python -m benchmarks.ablation`."""

import argparse
from dataclasses import replace
from statistics import fmean

from tlstm_keras.training import PRESETS, Augmentation

from .common import print_table, show_progress
from .targets import experiment, less_training

_WHOLE = less_training(PRESETS["default"])
WITHOUT = {
    "nothing": _WHOLE,
    "the start from a source": replace(_WHOLE, start="random"),
    "light verbs": replace(_WHOLE, votes=replace(_WHOLE.votes, light_verbs=False)),
    "the preference for prose": replace(_WHOLE, selection=replace(_WHOLE.selection, prose=0)),
    "made-up stems": replace(_WHOLE, augmentation=Augmentation()),
    "self-trust": replace(_WHOLE, vote_optimiser=replace(_WHOLE.vote_optimiser, self_trust=0)),
    "late decoding": replace(_WHOLE, votes=replace(_WHOLE.votes, decoding="early")),
    "source weights": replace(_WHOLE, votes=replace(_WHOLE.votes, quality_power=0)),
}


def uas(code: str, step: str) -> float:
    name, recipe = f"without-{step.replace(' ', '-')}", WITHOUT[step]
    return experiment(code, name, recipe.votes, dev=True, preset=recipe)["uas"]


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
