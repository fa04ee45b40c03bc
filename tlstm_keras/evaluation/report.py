"""The page that tells a user how a transfer went."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..corpus import Sentence
from ..corpus.bibles.licences import forbids_commercial_use, forbids_derived_works
from ..description import Ingredient, Manifest
from .advice import Material, advice
from .chart import chart
from .drawing import draw
from .markup import Markup, element, join, page, table

_COUNTS = {
    "verses": "Verses matched",
    "unmatched_verses": "Verses left out",
    "examples": "Sentences",
    "words": "Words",
}
_ROLES = {
    "bible": "Your Bible",
    "text": "Your text",
    "lexicon": "Your lexicon",
    "spelling": "Your spelling rules",
    "source": "Source Bible",
    "source parser": "Its parser",
    "start": "First weights",
    "treebank": "Treebank of the first weights",
    "dev": "Dev trees of the first weights",
    "vectors": "Word vectors",
    "encoder": "Pretrained encoder",
    "head": "Its first weights",
}
_UNKNOWN = "not known"
_USES = {"derived works": forbids_derived_works, "commercial use": forbids_commercial_use}


def transfer_report(
    summary: Mapping[str, Any] | None,
    manifest: Manifest,
    material: Material,
    history: Mapping[str, Sequence[float]],
    samples: Iterable[Sentence],
) -> str:
    """Builds the report as an HTML page that needs no other file.

    Args:
        summary: the summary of a `Projection`, or None without a Bible.
        history: each curve's value at each epoch.
        samples: sentences that the new parser has parsed.
    """
    return page(
        "Transfer report",
        advice(material),
        _licences(manifest.trained_on),
        element("h2", "Sample trees"),
        draw(samples).fragment(),
        _projection(summary) if summary else "",
        _training(history),
    )


def _projection(summary: Mapping[str, Any]) -> Markup:
    counts = [(title, f"{summary[name]:,}") for name, title in _COUNTS.items()]
    counts.append(("Missing scores", f"{summary['missing']:.1%}"))
    counts += [(f"Setting: {name}", value) for name, value in summary.get("settings", {}).items()]
    sources = [
        (
            s["name"],
            s["parser"]["name"],
            f"{s['verses']:,}",
            f"{s['quality']:.2f}",
            f"{s['weight']:.1%}",
        )
        for s in sorted(summary["sources"], key=lambda source: -source["weight"])
    ]
    return join(
        element("h2", f"Projection onto {summary['target']['name']}"),
        table(counts),
        element("p", "A missing score is a possible arc on which no source had a vote."),
        element("h2", "Sources"),
        table(sources, ("Source", "Parser", "Verses matched", "Alignment quality", "Weight")),
        element(
            "p",
            "Alignment quality is the mean strength of a target word's best link, from 0 to 1. "
            "Close languages and literal translations score higher. It is not the parser's "
            "accuracy. The weight is the source's share of the vote.",
        ),
    )


def _licences(ingredients: Sequence[Ingredient]) -> Markup:
    rows = [
        (_ROLES.get(i.role, i.role), i.name, i.title, i.licence or _UNKNOWN, i.holder or _UNKNOWN)
        for i in ingredients
    ]
    return join(
        element("h2", "Licences"),
        *(element("p", element("strong", notice)) for notice in licence_notices(ingredients)),
        element(
            "p",
            "The parser was made from these works, and its file holds this list with their "
            "checksums. Check their terms before you share it.",
        ),
        table(rows, ("Role", "Name", "Title", "Licence", "Copyright holder"), words=True),
    )


def licence_notices(ingredients: Sequence[Ingredient]) -> list[str]:
    """Gives a warning for each work whose licence limits the use of a model made from it."""
    notices = []
    for ingredient in ingredients:
        uses = [use for use, forbids in _USES.items() if forbids(ingredient.licence)]
        if limits := " and ".join(uses):
            notices.append(
                f"The licence of {ingredient.name} ({ingredient.licence}) forbids {limits}. Ask "
                f"{ingredient.holder or 'its copyright holder'} before you share the parser."
            )
    return notices


def _training(history: Mapping[str, Sequence[float]]) -> Markup:
    charts = [chart(name, curve) for name, curve in history.items() if len(curve)]
    return join(
        element("h2", "Training"),
        *charts,
        element(
            "p",
            "The curves measure agreement with the projected votes. They are not the parser's "
            "accuracy: for that, correct some trees and run tlstm evaluate."
            if charts
            else "This training recorded no curves.",
        ),
    )
