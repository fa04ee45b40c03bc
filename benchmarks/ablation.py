"""What each step of the default recipe adds: `python -m benchmarks.ablation [CODE ...]`.

It scores the tuning trees of the field set's tuning half, after a third of the usual training.
"""

import argparse
from dataclasses import replace
from statistics import fmean

from tlstm_keras.training import PRESETS, Augmentation

from .common import show_progress
from .field import Language
from .field_set import TUNING_HALF
from .results import publish
from .targets import less_training

_WHOLE = less_training(PRESETS["default"])
_OPTIMISER = _WHOLE.vote_optimiser
WITHOUT = {
    "nothing": _WHOLE,
    "the repair": replace(_WHOLE, votes=replace(_WHOLE.votes, repair=0)),
    "the choice of sources": replace(_WHOLE, votes=replace(_WHOLE.votes, most_sources=0)),
    "source weights": replace(_WHOLE, votes=replace(_WHOLE.votes, quality_power=0)),
    "late decoding": replace(_WHOLE, votes=replace(_WHOLE.votes, decoding="early")),
    "the start from a source": replace(_WHOLE, start="random"),
    "the preference for prose": replace(_WHOLE, selection=replace(_WHOLE.selection, prose=0)),
    "changed words": replace(_WHOLE, augmentation=Augmentation()),
    "self-trust": replace(_WHOLE, vote_optimiser=replace(_OPTIMISER, self_trust=0)),
}


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("codes", nargs="*", default=list(TUNING_HALF), metavar="CODE")
    codes = arguments.parse_args().codes
    show_progress()
    rows = []
    for step, recipe in WITHOUT.items():
        scores = [Language(c, tuning=True, recipe=recipe).result("Bible")["las"] for c in codes]
        rows.append([step, *scores, fmean(scores)])
    publish("ablation", ["LAS without", *codes, "mean"], rows, write=False)


if __name__ == "__main__":
    main()
