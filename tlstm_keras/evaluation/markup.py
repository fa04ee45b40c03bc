"""Building HTML and SVG, with all of the user's text escaped."""

import html
import re
from collections.abc import Iterable, Sequence

INK, FAINT, LINE, WRONG, GOLD = "#1c1f24", "#5d6672", "#d5d9df", "#c43c00", "#0068b0"
FONT = "system-ui, 'Noto Sans', sans-serif"

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STYLE = f"""
body {{ font: 16px/1.5 {FONT}; color: {INK}; background: #fff; margin: 2rem; }}
h2 {{ margin-top: 2rem; }}
p {{ max-width: 48rem; }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums; }}
th, td {{ padding: .25rem .75rem; border-bottom: 1px solid {LINE}; text-align: right; }}
tr > :first-child {{ text-align: left; padding-left: 0; overflow-wrap: anywhere; }}
.words th, .words td {{ text-align: left; vertical-align: top; }}
figure {{ content-visibility: auto; contain-intrinsic-size: auto 15rem; }}
"""


class Markup(str):
    """Text that has been escaped."""


def escape(text: object) -> Markup:
    if isinstance(text, Markup):
        return text
    return Markup(html.escape(_NOT_XML.sub("\ufffd", str(text))))


def join(*parts: object) -> Markup:
    return Markup("".join(map(escape, parts)))


def element(name: str, /, *children: object, **attributes: object) -> Markup:
    """Builds an element. `font_size=12` gives the attribute `font-size`, and `None` gives none."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{join(*children)}</{name}>")


def table(
    rows: Iterable[Sequence[object]], header: Sequence[str] = (), *, words: bool = False
) -> Markup:
    """Builds a table. Columns after the first are right-aligned, unless `words` is true."""
    lines = [element("tr", *(element("td", cell) for cell in row)) for row in rows]
    heading = element("tr", *(element("th", cell) for cell in header)) if header else ""
    return element("table", heading, *lines, class_="words" if words else None)


def svg(width: float, height: float, *children: object, **attributes: object) -> Markup:
    return element(
        "svg",
        *children,
        xmlns="http://www.w3.org/2000/svg",
        width=round(width),
        height=round(height),
        font_family=FONT,
        text_anchor="middle",
        direction="ltr",
        fill=INK,
        **attributes,
    )


def page(title: str, *body: object) -> str:
    """Builds a whole HTML page, which loads no other files and runs no scripts."""
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"{element('title', title)}<style>{_STYLE}</style></head>\n"
        f"{element('body', element('h1', title), *body)}</html>\n"
    )
