"""The page that tells a user how a transfer went."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..corpus import Sentence
from .drawing import draw
from .markup import FAINT, GOLD, LINE, WRONG, Markup, element, page, svg

_COUNTS = {
    "verses": "Verses matched",
    "unmatched_verses": "Verses left out",
    "examples": "Training examples",
    "words": "Words",
}
_WIDTH, _HEIGHT = 380, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 365, 48, 190


def transfer_report(
    summary: Mapping[str, Any], history: Mapping[str, Sequence[float]], samples: Iterable[Sentence]
) -> str:
    """A self-contained HTML page.

    Args:
        summary: that of a `Projection`.
        history: each curve's value at each epoch. `val_x` shares a chart with `x`.
        samples: sentences that the new parser has parsed.
    """
    counts = [(title, f"{summary[name]:,}") for name, title in _COUNTS.items()]
    counts.append(("Missing scores", f"{summary['missing']:.1%}"))
    counts += [(f"Setting: {name}", value) for name, value in summary.get("settings", {}).items()]
    sources = [
        (s["name"], f"{s['verses']:,}", _meter(s["quality"], ".2f"), _meter(s["weight"], ".1%"))
        for s in sorted(summary["sources"], key=lambda source: -source["weight"])
    ]
    names = dict.fromkeys(
        name.removeprefix("val_") for name, curve in history.items() if len(curve)
    )
    charts = [_chart(n, history.get(n, ()), history.get(f"val_{n}", ())) for n in names]
    return page(
        "Transfer report",
        element("h2", "Projection"),
        _table(counts),
        element("p", "A missing score is a possible arc on which no source had a vote."),
        element("h2", "Sources"),
        _table(sources, header=("Source", "Verses matched", "Alignment quality", "Weight")),
        element(
            "p",
            "Alignment quality is the mean strength of a target word's best link, from 0 to 1. "
            "Close languages and literal translations score higher. "
            "The weight is the source's share of the vote.",
        ),
        element("h2", "Training"),
        *charts,
        element(
            "p",
            "The curves measure agreement with the projected votes. They are not the parser's "
            "accuracy: for that, correct some trees and run tlstm evaluate."
            if charts
            else "This training recorded no curves.",
        ),
        element("h2", "Sample trees"),
        draw(samples).fragment(),
    )


def _table(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> Markup:
    lines = [element("tr", *(element("td", cell) for cell in row)) for row in rows]
    heading = element("tr", *(element("th", cell) for cell in header)) if header else ""
    return element("table", heading, *lines)


def _meter(share: float, style: str) -> Markup:
    return element("span", format(share, style), " ", element("meter", value=f"{share:.3f}"))


def _chart(title: str, training: Sequence[float], validation: Sequence[float]) -> Markup:
    values = [float(value) for value in (*training, *validation) if math.isfinite(value)] or [0]
    low, high = min(values), max(values)
    if low == high:
        low, high = low - (abs(low) or 1) / 10, high + (abs(high) or 1) / 10
    epochs = max(len(training), len(validation))

    def x(epoch: int) -> float:
        return round(
            _LEFT + (_RIGHT - _LEFT) * ((epoch - 1) / (epochs - 1) if epochs > 1 else 0.5), 1
        )

    def y(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (float(value) - low) / (high - low), 1)

    middle = (_LEFT + _RIGHT) // 2
    parts = [
        element("text", title, x=middle, y=16, font_size=14, font_weight="bold"),
        element("text", "epoch", x=middle, y=_BOTTOM + 34, fill=FAINT),
    ]
    for value in (low, (low + high) / 2, high):
        parts.append(element("path", d=f"M{_LEFT} {y(value)}H{_RIGHT}", stroke=LINE))
        parts.append(
            element("text", f"{value:.3g}", x=_LEFT - 8, y=y(value) + 4, text_anchor="end")
        )
    for epoch in range(1, epochs + 1, math.ceil(epochs / 10)):
        parts.append(element("text", epoch, x=x(epoch), y=_BOTTOM + 18))
    both = len(training) and len(validation)
    for name, curve, colour, shift in (
        ("training", training, GOLD, -40),
        ("validation", validation, WRONG, 40),
    ):
        points = [(epoch, value) for epoch, value in enumerate(curve, 1) if math.isfinite(value)]
        if both or (name == "validation" and len(curve)):
            parts.append(element("text", name, x=middle + shift, y=34, fill=colour))
        line = " ".join(f"{x(epoch)},{y(value)}" for epoch, value in points)
        parts.append(element("polyline", points=line, fill="none", stroke=colour, stroke_width=2))
        for epoch, value in points:
            tip = element("title", f"epoch {epoch}: {value:.4g}")
            parts.append(element("circle", tip, cx=x(epoch), cy=y(value), r=3, fill=colour))
    return svg(_WIDTH, _HEIGHT, *parts, font_size=12, role="img", aria_label=f"{title} by epoch")
