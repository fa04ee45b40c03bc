"""Plots for the manual."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

FOLDER = Path(__file__).parents[2] / "docs" / "figures"


@contextlib.contextmanager
def plot(name: str, panels: int = 1) -> Iterator[Any]:
    """Yields the axes, and then writes an SVG file that is the same for the same figures."""
    with matplotlib.rc_context({"svg.hashsalt": name, "svg.fonttype": "none", "font.size": 9}):
        figure = Figure(figsize=(2 + 3 * panels, 3.2), layout="constrained")
        yield figure.subplots(1, panels, sharey=True)
        FOLDER.mkdir(exist_ok=True)
        figure.savefig(FOLDER / f"{name}.svg", metadata={"Date": None, "Creator": None})
    print(f"Wrote {FOLDER / name}.svg")


def labelled_points(
    axes: Any, labels: Iterable[str], xs: Iterable[float], ys: Iterable[float]
) -> None:
    axes.scatter(xs, ys, s=10)
    for label, *place in zip(labels, xs, ys):
        axes.annotate(label, place, (3, 1), textcoords="offset points")
