"""Figures 3, 4 and 5 of the 2017 paper: `python -m benchmarks.papers.figures [NUMBER ...]`."""

import argparse

import numpy as np
from scipy import stats

from ..common import print_table, show_progress
from ..targets import PAPER_TARGETS
from .network import VERSES, transferred
from .plots import labelled_points, plot

_COLOURS = {"early": "C0", "late": "C1"}
_BLANKS, _SEEDS = (0.0, 0.2, 0.4), (0, 1, 2)


def epochs_and_sample_size() -> None:
    rows = []
    with plot("epochs") as axes:
        for decoding, colour in _COLOURS.items():
            for verses, line in ((VERSES // 2, ":"), (VERSES, "-")):
                curve = transferred("en", decoding, verses=verses, curve=True)["curve"]
                label = f"{decoding}, {verses} verses"
                axes.plot(range(1, len(curve) + 1), curve, f"{colour}o{line}", label=label)
                rows.append([label, curve[0], curve[-1]])
        axes.set(xlabel="epoch", ylabel="UAS on English dev")
        axes.legend()
    print_table(["UAS", "first epoch", "last epoch"], rows)


def gain_against_missing_scores() -> None:
    results = [[transferred(code, decoding) for decoding in _COLOURS] for code in PAPER_TARGETS]
    missing = [late["missing"] for _, late in results]
    gains = np.array([late["uas"] - early["uas"] for early, late in results])
    with plot("missing") as axes:
        axes.axhline(0, color="grey", linewidth=0.5)
        labelled_points(axes, PAPER_TARGETS, missing, gains)
        axes.set(xlabel="missing scores, %", ylabel="late minus early UAS")
    correlation = stats.pearsonr(missing, gains).statistic
    rows = [["UAS", gains.mean(), stats.sem(gains), (gains > 0).sum(), correlation]]
    header = ["Late minus early", "mean", "standard error", "late wins", "r with missing"]
    print_table(header, rows, digits=2)


def blanking() -> None:
    rows, shares = [], [100 * blank for blank in _BLANKS]
    with plot("blanking") as axes:
        for decoding, colour in _COLOURS.items():
            uas = np.array(
                [
                    [transferred("en", decoding, blank=blank, seed=seed)["uas"] for seed in _SEEDS]
                    for blank in _BLANKS
                ]
            )
            axes.plot(shares, uas.mean(1), f"{colour}-", label=decoding)
            axes.plot(shares, uas, f"{colour}.")
            rows.append([decoding, *(f"{row.mean():.1f} ± {row.std(ddof=1):.1f}" for row in uas)])
        axes.set(xlabel="scores set to 0, %", ylabel="UAS on English test", xticks=shares)
        axes.legend()
    print_table(["UAS", *(f"{share:.0f}%" for share in shares)], rows)


FIGURES = {"3": epochs_and_sample_size, "4": gain_against_missing_scores, "5": blanking}


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("numbers", nargs="*", default=FIGURES, metavar="NUMBER")
    show_progress()
    for number in arguments.parse_args().numbers:
        FIGURES[number]()


if __name__ == "__main__":
    main()
