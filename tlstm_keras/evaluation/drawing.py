"""Drawing trees as an HTML page, as an SVG picture, or inline in Jupyter."""

import os
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..corpus import Sentence, read_conllu
from ..support.errors import InputError
from ..support.storage import StrPath, atomic_path
from .alignment import NO_HEAD, ROOT
from .markup import FAINT, GOLD, INK, WRONG, Markup, element, join, page, svg
from .scores import Evaluation, FileOrSentences, evaluate
from .tree_svg import Correction, tree_picture

_MOST_INLINE = 50
_MARGIN = 12
_LEGEND = element(
    "p",
    element("span", "Red and dashed", style=f"color:{WRONG}"),
    " differs from the gold. ",
    element("span", "Blue", style=f"color:{GOLD}"),
    ", below the words, is what the gold has instead.",
)


class Tree(NamedTuple):
    number: int
    sentence: Sentence
    corrections: dict[int, Correction]


def draw(
    sentences: FileOrSentences | Sentence,
    gold: FileOrSentences | None = None,
    *,
    errors_only: bool = False,
) -> "Drawing":
    """Draws sentences, or those of a CoNLL-U file.

    Args:
        gold: the right trees of the same text, to mark the differences from.
        errors_only: leave out the sentences that agree with the gold.
    """
    if errors_only and gold is None:
        raise InputError("to draw only the errors, give the gold trees as well")
    sentences = [sentences] if isinstance(sentences, Sentence) else sentences
    if gold is None:
        items = read_conllu(sentences) if isinstance(sentences, str | os.PathLike) else sentences
        trees = [Tree(n, sentence, {}) for n, sentence in enumerate(items, 1) if len(sentence)]
    else:
        trees = list(_corrected(evaluate(gold, sentences)))
    return Drawing([tree for tree in trees if tree.corrections or not errors_only])


class Drawing:
    """A drawing of some trees. Slice it to keep fewer: `draw(sentences)[:10]`."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self.trees = trees

    def __len__(self) -> int:
        return len(self.trees)

    def __getitem__(self, part: int | slice) -> "Drawing":
        return Drawing(self.trees[part] if isinstance(part, slice) else [self.trees[part]])

    def _repr_html_(self) -> str:
        rest = len(self) - _MOST_INLINE
        more = element("p", f"{rest} more are not shown: slice or save the drawing.")
        return str(join(self[:_MOST_INLINE].fragment(), more if rest > 0 else ""))

    def fragment(self) -> Markup:
        """Gives HTML that needs no style sheet, to go inside another page."""
        legend = _LEGEND if any(tree.corrections for tree in self.trees) else ""
        figures = list(map(_figure, self.trees)) or [element("p", "There are no trees to draw.")]
        no_maths = "tex2jax_ignore mathjax_ignore"  # Jupyter would typeset between two `$`.
        style = f"background:#fff;color:{INK}"
        return element("div", legend, *figures, class_=no_maths, style=style)

    def html(self, title: str = "Dependency trees") -> str:
        """Gives an HTML page that needs no other file. A long sentence scrolls sideways."""
        return page(title, self.fragment())

    def svg(self) -> str:
        """Gives one SVG picture, with the trees one under another."""
        pictures = [tree_picture(tree.sentence, tree.corrections) for tree in self.trees]
        width = max((picture.width for picture in pictures), default=0)
        parts, y = [element("rect", width="100%", height="100%", fill="#fff")], _MARGIN
        for picture in pictures:
            x = _MARGIN + (width - picture.width) * picture.right_to_left
            parts.append(element("g", picture.content, transform=f"translate({x} {y})"))
            y += picture.height + _MARGIN
        return f"{svg(width + 2 * _MARGIN, y, *parts)}\n"

    def save(self, path: StrPath) -> None:
        """Writes an HTML page or an SVG picture, depending on the file's suffix."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".html", ".htm", ".svg"):
            raise InputError(f"{path}: the name must end in .html or .svg")
        with atomic_path(path) as scratch:
            scratch.write_text(self.svg() if suffix == ".svg" else self.html(), encoding="utf-8")


def _figure(tree: Tree) -> Markup:
    sentence = tree.sentence
    picture = tree_picture(sentence, tree.corrections)
    name = element("bdi", sentence.comment("sent_id") or tree.number, style=f"color:{FAINT}")
    return element(
        "figure",
        element(
            "figcaption", name, "\u2003", element("bdi", sentence.text), style="text-align:start"
        ),
        element(
            "div",
            # Jupyter would shrink a long sentence until it could not be read.
            svg(picture.width, picture.height, picture.content, style="max-width:none"),
            style="overflow-x:auto",
            tabindex=0,
        ),
        dir="rtl" if picture.right_to_left else "ltr",
        style="margin:0 0 1.5em",
    )


def _corrected(result: Evaluation) -> Iterator[Tree]:
    gold, system = result.gold, result.system
    partners = {s: g for g, s in result.matches.items()}
    for index, (start, stop) in enumerate(pairwise(system.starts)):
        corrections = {}
        for word in range(start, stop):
            g = partners.get(word)
            if g is None:
                corrections[word - start] = Correction(is_word=False)
                continue
            fix = Correction()
            if g not in result.right["upos"] and gold.tags[g] != "_":
                fix = fix._replace(tag=gold.tags[g])
            if g not in result.right["las"] and gold.heads[g] != NO_HEAD:
                head = result.matches.get(gold.heads[g], -1)
                inside = head - start + 1 if start <= head < stop else None
                fix = fix._replace(
                    label=gold.labels[g], head=0 if gold.heads[g] == ROOT else inside
                )
            if fix != Correction():
                corrections[word - start] = fix
        yield Tree(index + 1, system.sentences[index], corrections)
