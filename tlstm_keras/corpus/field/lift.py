"""Lexicons in LIFT, which FLEx, WeSay and The Combine export."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from ..categories import Categories
from ..languages import UNDETERMINED, language_code
from .entry import Entry
from .lexemes import Lexeme, entries_of
from .utterance import clean
from .xml_files import read_elements


def read_lift(blocks: Iterable[str], name: str, categories: Categories) -> list[Entry]:
    """Reads every form of every entry, in each of its writing systems."""
    lexemes: list[Lexeme] = []
    by_id: dict[str, Lexeme] = {}
    variants: list[tuple[Lexeme, str]] = []
    for entry in read_elements(blocks, name, ["lift"], {"entry"}, "a LIFT lexicon"):
        if entry.get("dateDeleted"):
            continue
        lexemes.append(lexeme := _lexeme(entry))
        for element in [entry, *entry.findall("sense")]:
            by_id.update(dict.fromkeys(filter(None, map(element.get, ("id", "guid"))), lexeme))
        # FLEx keeps a variant as an entry of its own that points to the main one.
        for relation in entry.findall("relation[@type='_component-lexeme']"):
            is_complex = relation.find("trait[@name='complex-form-type']") is not None
            if _trait(relation, "variant-type") or not (is_complex or entry.findall("sense")):
                variants.append((lexeme, relation.get("ref", "")))
    for lexeme, reference in variants:
        lexeme.main = by_id.get(reference)
    return [entry for lexeme in lexemes for entry in entries_of(lexeme, categories)]


def _lexeme(entry: Element) -> Lexeme:
    morph_type = _trait(entry, "morph-type")
    lexeme = Lexeme([(form, morph_type) for form in _texts(entry, "lexical-unit/form")])
    lexeme.citations = _texts(entry, "citation/form")
    for variant in entry.findall("variant"):
        own_type = _trait(variant, "morph-type") or morph_type
        lexeme.forms += [(form, own_type) for form in _texts(variant, "form")]
    for sense in [*entry.iter("sense"), *entry.iter("subsense")]:
        infos = sense.findall("grammatical-info")
        lexeme.categories += [clean(info.get("value")) for info in infos]
        for gloss in sense.findall("gloss") or sense.findall("definition/form"):
            language = language_code(gloss.get("lang", "")) or UNDETERMINED
            lexeme.add_glosses(
                language, "".join(_texts(gloss, ".")), is_definition=gloss.tag == "form"
            )
    return lexeme


def _trait(element: Element, name: str) -> str:
    trait = element.find(f"trait[@name='{name}']")
    return "" if trait is None else trait.get("value", "")


def _texts(element: Element, path: str) -> list[str]:
    """Gives the text of each form. That of a sound recording is a file name, and is left out."""
    forms = [f for f in element.findall(path) if not re.search("(?i)audio", f.get("lang", ""))]
    texts = [clean("".join(text.itertext())) for form in forms for text in form.findall("text")]
    return [text for text in texts if text]
