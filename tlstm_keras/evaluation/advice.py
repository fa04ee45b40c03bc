"""The part of a transfer's report that says what to expect of the parser, and what to do next."""

import functools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from .familiarity import LIKELY
from .markup import Markup, element, join, table

FIELD_RESULTS = Path(__file__).with_name("field_results.json")
"""Each language's figures and scores, as written by `python -m benchmarks.field --write`."""

_NEAREST_LANGUAGES = 5
# With less than this share of the sentences translated, the parser is judged as if it had none.
_MOSTLY = 0.5
# The benchmark's rows have tags for 100 words.
_SOME_WORDS = 50
_FEW_KNOWN = 0.5


@dataclass(frozen=True)
class Material:
    """What the user has brought. A share is None where there is nothing to count it on.

    Attributes:
        bible_words: those that were projected onto now. `had_bible` says whether the model
            that was given as a start had learnt from one.
        quality: the alignment quality of the best source.
        known_as_written, known: the share of the texts' words that the Bible has, before and
            after they are respelt by `rules`.
        translated: the sentences with a translation that was used, and `languages` by language.
        listed_words: the forms in the lexicon, with those of the interlinear texts.
        tagged_share: of the texts' words, those to which the lexicon gives a tag.
        familiarity: how well XLM-R seems to know the language's words.
        encoder: the name of the parser's pretrained encoder, if it has one.
    """

    bible_words: int = 0
    quality: float | None = None
    sentences: int = 0
    words: int = 0
    known_as_written: float | None = None
    known: float | None = None
    rules: Sequence[str] = ()
    translated: int = 0
    languages: Mapping[str, int] = field(default_factory=dict)
    unusable_translations: int = 0
    glossed: int = 0
    listed_words: int = 0
    tagged_share: float | None = None
    had_bible: bool = False
    familiarity: float = 0.0
    encoder: str = ""

    @property
    def has_bible(self) -> bool:
        return self.had_bible or self.bible_words > 0

    @property
    def has_translations(self) -> bool:
        return self.translated > _MOSTLY * self.sentences

    @property
    def has_tags(self) -> bool:
        return self.listed_words >= _SOME_WORDS

    @property
    def row(self) -> str:
        """The row of the field benchmark whose user has brought the most similar things."""
        if not self.has_bible:
            return "no Bible"
        if self.has_translations:
            return "translations and words" if self.has_tags else "translations"
        return "words" if self.has_tags else "texts" if self.sentences else "Bible"


def advice(material: Material) -> Markup:
    """Gives three sections of HTML: what to expect, what to do next, and what was used."""
    return join(
        element("h2", "What to expect"),
        _expectation(material),
        element("h2", "What to do next"),
        element("ol", *(element("li", step) for step in _next_steps(material))),
        element("h2", "What was used"),
        table(_used(material), words=True),
    )


@functools.cache
def _results() -> dict[str, Any]:
    return json.loads(FIELD_RESULTS.read_text("utf-8"))


def _expectation(material: Material) -> Markup:
    figure, ours = "known", material.known
    if ours is None:
        figure, ours = "quality", material.quality
    languages = [own for own in _results().values() if material.row in own["rows"]]
    if ours is not None:
        languages = sorted(languages, key=lambda own: abs(own[figure] - ours))[:_NEAREST_LANGUAGES]
    if not languages:
        return element("p", "No language of our benchmark was tried with this material.")
    scores = [own["rows"][material.row] for own in languages]
    las = [score["las"] for score in scores]
    rows = [
        (own["name"], f"{own['known']:.0%}", f"{own['quality']:.2f}")
        + tuple(f"{score[name]:.0f}%" for name in ("upos", "uas", "las"))
        for own, score in zip(languages, scores)
    ]
    header = "Language", "Words in the Bible", "Alignment quality", "Right tags", "Right heads"
    return join(
        element(
            "p",
            "This parser's own accuracy cannot be known until you correct some trees. In our "
            "benchmark, the languages with the most similar figures and material got both the "
            "head and the label right for ",
            element("strong", f"{min(las):.0f}% to {max(las):.0f}% of the words"),
            ". Expect to correct the rest.",
            " They had no encoder. If yours knows the language, expect more."
            * bool(material.encoder),
        ),
        table(rows, (*header, "Right heads and labels")),
    )


def _gain(row: str, over: str) -> float:
    """Gives the mean gain in LAS of one row over another, in the languages that have both."""
    both = [own["rows"] for own in _results().values() if {row, over} <= own["rows"].keys()]
    return fmean(rows[row]["las"] - rows[over]["las"] for rows in both) if both else 0.0


def _next_steps(material: Material) -> list[str]:
    """Lists what the user can still do, by its gain in the benchmark, and last correcting trees."""
    steps: list[tuple[float, str]] = []
    if not material.has_bible:
        steps.append((_gain("translations", "no Bible"), "Add a Bible translation, if one exists."))
    if not material.sentences:
        steps.append(
            (_gain("texts", "Bible"), "Pass the texts that you want to parse as --text FILE.")
        )
    if not material.has_translations:
        steps.append(
            (
                _gain("translations", "texts"),
                "Give your texts free translations into English, Spanish, French or another "
                "source language, and pass them as --text FILE.",
            )
        )
    rows = (
        ("translations and words", "translations")
        if material.has_translations
        else ("words", "texts")
    )
    tag_words = (
        "Run tlstm words MODEL FILE > words.tsv, fill in the tags of its 100 words, and pass the "
        "table as --lexicon words.tsv."
    )
    if not material.has_tags:
        steps.append((_gain(*rows), tag_words))
    advised = [
        f"{step} In our benchmark, this added {gain:.0f} points on average." if gain >= 1 else step
        for gain, step in sorted(steps, reverse=True)
    ]
    if material.familiarity >= LIKELY and not material.encoder:
        advised.insert(
            0,
            "The encoder XLM-R seems to have read much text in this language or a close one, so "
            "it is likely to make the parser much better. Run pip install "
            "'tlstm-keras[encoder]', and add --encoder FacebookAI/xlm-roberta-base. That "
            "downloads 1.1 GB once, and parsing is much slower.",
        )
    if material.has_tags:
        advised.append("Run tlstm words again, for the next words to tag.")
    if material.known is not None and material.known < _FEW_KNOWN:
        advised.append(
            "The Bible has few of your words. If you spell them otherwise, list your letters and "
            "the Bible's in a table, and pass it as --spelling FILE."
        )
    return [*advised, "Correct some parsed sentences, and train on those alone with --init MODEL."]


def _used(material: Material) -> Iterator[tuple[str, str]]:
    m = material
    earlier = "that of the starting model" if m.had_bible else "none"
    yield "Bible", f"{m.bible_words:,} words" if m.bible_words else earlier
    yield "Texts", f"{m.sentences:,} sentences, {m.words:,} words" if m.sentences else "none"
    if m.known is not None:
        yield "Your words that the Bible has, as you spell them", f"{m.known_as_written:.0%}"
        yield "Your words that the Bible has, once respelt", f"{m.known:.0%}"
    if m.sentences or m.rules:
        yield "Spelling rules", ", ".join(m.rules) or "none were needed"
    if m.sentences:
        by_language = ", ".join(f"{code}: {count:,}" for code, count in m.languages.items())
        yield (
            "Translated sentences",
            f"{m.translated:,} ({by_language})" if m.translated else "none",
        )
        yield "Glossed sentences", f"{m.glossed:,}" if m.glossed else "none"
    if m.unusable_translations:
        yield "Sentences translated only into other languages", f"{m.unusable_translations:,}"
    unlikely = ", and XLM-R is unlikely to know the language" * (m.familiarity < LIKELY)
    yield "Pretrained encoder", m.encoder or f"none{unlikely}"
    yield "Lexicon", f"{m.listed_words:,} forms" if m.listed_words else "none"
    if m.listed_words and m.tagged_share is not None:
        yield "Your words that the lexicon tags", f"{m.tagged_share:.0%}"
