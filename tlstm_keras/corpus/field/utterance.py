"""What an interlinear text holds, whichever program wrote it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..blanks import trim

# FLEx's morph types that are not stems or roots of some sort.
_BOUND_KINDS = {
    "prefix": "prefix",
    "prefixing interfix": "prefix",
    "suffix": "suffix",
    "suffixing interfix": "suffix",
    "proclitic": "proclitic",
    "enclitic": "enclitic",
    **dict.fromkeys(["infix", "infixing interfix", "circumfix", "simulfix", "suprafix"], "infix"),
}
_UNSEEN = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff]+")
# Toolbox and FLEx write stars for what is not analysed, and DoReCo <p:> for a pause.
_UNFILLED = re.compile(r"\*{3,}|_|<p:?>")


@dataclass
class Morpheme:
    """A morpheme without its boundary marks. One that has no such marks counts as a stem."""

    form: str
    kind: str = "stem"
    gloss: str = ""
    category: str = ""
    citation: str = ""

    @property
    def is_clitic(self) -> bool:
        return self.kind.endswith("clitic")


@dataclass
class Word:
    """A word as it is written, or a punctuation mark.

    Attributes:
        categories, lemmas, analyses: several if an automatic analyser has left a choice. An
            analysis is a string of grammatical tags, such as `Sg+Nom`.
        start, end: in milliseconds.
    """

    form: str
    gloss: str = ""
    categories: Sequence[str] = ()
    lemmas: Sequence[str] = ()
    analyses: Sequence[str] = ()
    morphemes: Sequence[Morpheme] = ()
    start: int | None = None
    end: int | None = None


@dataclass(eq=False)
class Document:
    """One of the texts in a file."""

    name: str
    title: str = ""


@dataclass
class Utterance:
    """A sentence, with its text or its words or both. Its times are in milliseconds."""

    line: int
    text: str = ""
    words: list[Word] = field(default_factory=list)
    id: str = ""
    speaker: str = ""
    translations: dict[str, str] = field(default_factory=dict)
    start: int | None = None
    end: int | None = None
    document: Document | None = None


def clean(text: str | None) -> str:
    """Gives a value in NFC on one line with single spaces, or "" for a placeholder like `***`."""
    text = unicodedata.normalize("NFC", trim(_UNSEEN.sub(" ", text or "")))
    return "" if _UNFILLED.fullmatch(text) else text


def is_lexical(gloss: str) -> bool:
    """Tells whether a gloss has a word in it, and not only labels such as `3SG.PST`."""
    words = re.findall(r"(?<![^\W_])[^\W\d_]+", gloss)
    return any(word != word.upper() or word == word.lower() or word == "I" for word in words)


def bare(form: str) -> str:
    """Drops the marks of a morpheme's boundaries, and the star of a bound or unparsed stem."""
    return form.strip("-=~‑ ").lstrip("* ")


def morpheme_kind(form: str, morph_type: str = "") -> str:
    """Gives the kind of a morpheme by its FLEx type, or else by its hyphens and equals signs."""
    if kind := _BOUND_KINDS.get(morph_type.lower()):
        return kind
    if form.startswith("=") != form.endswith("="):
        return "enclitic" if form.startswith("=") else "proclitic"
    before, after = form.startswith(("-", "‑", "~")), form.endswith(("-", "‑", "~"))
    if morph_type.endswith(("stem", "root")) or not (before or after):
        return "clitic" if morph_type == "clitic" else "stem"
    return "infix" if before and after else "suffix" if before else "prefix"


def morpheme(
    form: str, gloss: str = "", category: str = "", citation: str = "", morph_type: str = ""
) -> Morpheme:
    """Makes a morpheme from values that may still have their boundary marks."""
    kind = morpheme_kind(form, morph_type)
    if kind == "stem" and not morph_type:  # Some projects mark only the glosses.
        kind = morpheme_kind(gloss if bare(gloss) else "")
    citation = bare(citation or ("" if form.startswith("*") else form))
    return Morpheme(bare(form), kind, bare(gloss), bare(category), citation)


def segment(form: str, gloss: str = "", category: str = "") -> list[Morpheme]:
    """Cuts a word such as `kanu-m=ti` into morphemes, with the gloss and category if they match."""
    clitic_groups = [group.split("-") for group in bare(form).split("=")]
    forms = [part for group in clitic_groups for part in group]
    if len(forms) == 1 or not all(forms) or form != bare(form):
        return [morpheme(form, gloss, category)]
    glosses, categories = [re.split("[-=]", text) for text in (gloss, category)]
    if len(glosses) != len(forms) and "=" not in form:
        return [morpheme(form, gloss, category)] if gloss else [morpheme(part) for part in forms]
    blank = [""] * len(forms)
    glosses, categories = [
        row if len(row) == len(forms) else blank for row in (glosses, categories)
    ]
    morphemes = list(map(morpheme, forms, glosses, categories))

    remaining = iter(morphemes)
    groups = [[next(remaining) for _ in group] for group in clitic_groups]
    # The equals sign does not say which side is the host. We take the side with a lexical gloss, or
    # else the longer one.
    weights = [(any(is_lexical(m.gloss) for m in g), sum(len(m.form) for m in g)) for g in groups]
    host = weights.index(max(weights))
    for group in groups[:host]:
        for part in group:
            part.kind = "proclitic" if part is group[-1] else "prefix"
    for group in groups[host + 1 :]:
        for part in group:
            part.kind = "enclitic" if part is group[0] else "suffix"
    return morphemes
