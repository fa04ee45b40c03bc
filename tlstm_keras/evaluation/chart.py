"""A training curve as SVG."""

import math
from collections.abc import Sequence

from .markup import FAINT, GOLD, LINE, Markup, element, svg

_WIDTH, _HEIGHT = 380, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 365, 48, 190
_MOST_TICKS = 10


def chart(title: str, curve: Sequence[float]) -> Markup:
    """Draws a line chart with one value for each epoch. Values that are not finite are skipped."""
    points = [(epoch, value) for epoch, value in enumerate(curve, 1) if math.isfinite(value)]
    values = [float(value) for _, value in points] or [0]
    low, high = min(values), max(values)
    if low == high:
        low, high = low - (abs(low) or 1) / 10, high + (abs(high) or 1) / 10
    epochs = len(curve)

    def x(epoch: int) -> float:
        share = (epoch - 1) / (epochs - 1) if epochs > 1 else 0.5
        return round(_LEFT + (_RIGHT - _LEFT) * share, 1)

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
    for epoch in range(1, epochs + 1, math.ceil(epochs / _MOST_TICKS)):
        parts.append(element("text", epoch, x=x(epoch), y=_BOTTOM + 18))
    line = " ".join(f"{x(epoch)},{y(value)}" for epoch, value in points)
    parts.append(element("polyline", points=line, fill="none", stroke=GOLD, stroke_width=2))
    for epoch, value in points:
        tip = element("title", f"epoch {epoch}: {value:.4g}")
        parts.append(element("circle", tip, cx=x(epoch), cy=y(value), r=3, fill=GOLD))
    return svg(_WIDTH, _HEIGHT, *parts, font_size=12, role="img", aria_label=f"{title} by epoch")
