"""What LIFT and MDF dictionaries have in common: a headword with its forms and senses."""

import re
from dataclasses import dataclass, field
from typing import cast

from ..categories import Categories
from .entry import Entry, Kind
from .utterance import bare, morpheme_kind

# A definition of up to this many words serves as a gloss. A longer one is a description.
_LONGEST_DEFINITION = 3
_CIRCUMFIX = re.compile(r"(\w[^ ]*?)(?:-?(?:\.\.\.?|…)-?|- -)(\w[^ ]*)")


@dataclass
class Lexeme:
    """An entry of a dictionary.

    Attributes:
        forms: the headword and then its variants, each with its FLEx morph type or "".
        inflected: complete words from its paradigm.
        main: the entry that this one is a variant of.
    """

    forms: list[tuple[str, str]]
    citations: list[str] = field(default_factory=list)
    inflected: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    glosses: dict[str, list[str]] = field(default_factory=dict)
    main: "Lexeme | None" = None

    def add_glosses(self, language: str, text: str, is_definition: bool = False) -> None:
        """Adds the glosses that semicolons separate."""
        for gloss in filter(None, map(str.strip, text.split(";"))):
            if not is_definition or len(gloss.split()) <= _LONGEST_DEFINITION:
                self.glosses.setdefault(language, []).append(gloss)


def entries_of(lexeme: Lexeme, categories: Categories) -> list[Entry]:
    """Gives an entry for each form, all with the citation form or the headword as their lemma."""
    main = lexeme.main or lexeme
    headwords = [*main.citations, *(form for form, _ in main.forms)]
    lemma = bare(headwords[0]) if headwords else None
    found = list(map(categories.note, filter(None, lexeme.categories)))
    found = found or list(map(categories.tags, main.categories))
    tags = tuple(dict.fromkeys(tag for tags in found for tag in tags))
    glosses = {
        code: tuple(dict.fromkeys(g)) for code, g in (lexeme.glosses or main.glosses).items()
    }

    kinds: dict[tuple[str, str], None] = {}
    for form, morph_type in lexeme.forms:
        kinds.update(dict.fromkeys(_parts(form, morph_type)))
    if any(kind in ("stem", "word") for _, kind in kinds) or not kinds:
        listed = {form for form, _ in kinds}
        whole = [*lexeme.citations, *lexeme.inflected]
        kinds.update({(form, "word"): None for form in whole if form == bare(form) not in listed})
    return [Entry(form, tags, lemma, glosses, cast(Kind, kind)) for form, kind in kinds if form]


def _parts(form: str, morph_type: str) -> list[tuple[str, str]]:
    """Gives the bare form and its kind: two for a circumfix, and none for an infix."""
    if morph_type in ("circumfix", "") and (match := _CIRCUMFIX.fullmatch(form)):
        return [(match[1], "prefix"), (match[2], "suffix")]
    kind = morpheme_kind(form, "" if morph_type == "circumfix" else morph_type)
    if kind == "clitic":
        return [(bare(form), "proclitic"), (bare(form), "enclitic")]
    if kind == "stem" and (" " in form or morph_type == "particle"):
        kind = "word"
    return [] if kind == "infix" else [(bare(form), kind)]
