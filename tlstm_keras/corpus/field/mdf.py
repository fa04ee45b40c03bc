"""Toolbox dictionaries, with the markers of the Multi-Dictionary Formatter."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...support.errors import InputError
from ..categories import Categories
from ..languages import UNDETERMINED, language_code
from .entry import Entry
from .lexemes import Lexeme, entries_of
from .markers import Field, read_fields
from .utterance import bare, clean

_HEADWORDS = ("lx", "lex", "hw")
_PARADIGM = re.compile(r"pdv|sg|pl|rd|[1-4][sdp]|1[ei]")
# The last letter says English, national language or regional language. Projects add others.
_GLOSS = re.compile(r"(?P<kind>[gd])(?:(?P<letter>[enrl])|[_-](?P<code>\w+))")
# MDF's codes for fonts inside a field: `fv:word` and `|fv{some words}`.
_FONT_CODE = re.compile(r"\bf[a-z]:|\|[a-z]+\{([^{}]*)\}")


def read_mdf(blocks: Iterable[str], name: str, categories: Categories) -> list[Entry]:
    """Reads the entries and their subentries."""
    records = list(_records(read_fields(blocks)))
    if not records:
        raise InputError(f"{name}:1: expected a Toolbox lexicon, whose entries start with \\lx")
    lexemes = [_lexeme(record, categories) for record in records]
    # Of several homonyms, the first is taken for the main entry unless the reference has a number.
    by_headword: dict[str, Lexeme] = {}
    for record, lexeme in zip(records, lexemes):
        number = "".join(field.value for field in record if field.marker == "hm")
        for key in (record[0].value, record[0].value + number):
            by_headword.setdefault(re.sub("[ _]", "", key), lexeme)
    for record, lexeme in zip(records, lexemes):
        for field in record:
            if field.marker == "mn" and not lexeme.categories:
                lexeme.main = by_headword.get(re.sub("[ _]", "", field.value))
    return [entry for lexeme in lexemes for entry in entries_of(lexeme, categories)]


def _records(fields: Iterable[Field]) -> Iterator[list[Field]]:
    record: list[Field] = []
    for field in fields:
        field = field._replace(value=clean(_FONT_CODE.sub(r"\1", field.value)))
        if field.marker in (*_HEADWORDS, "se"):
            if record:
                yield record
            record = [field]
        elif record and field.value:
            record.append(field)
    if record:
        yield record


def _lexeme(record: Sequence[Field], categories: Categories) -> Lexeme:
    lexeme = Lexeme([(record[0].value, "")])
    definitions = []
    for _, marker, value in record[1:]:
        listed = [form.strip() for form in re.split("[,;]", value) if form.strip()]
        if marker in ("ps", "pos"):
            lexeme.categories.append(value)
        elif marker == "lc":
            lexeme.citations += listed
        elif marker in ("va", "a"):  # Toolbox's parser looks in \a for a morpheme's other forms.
            lexeme.forms += [(form, "") for form in listed]
        elif _PARADIGM.fullmatch(marker):
            lexeme.inflected += listed
        elif match := _GLOSS.fullmatch(marker):
            code = "en" if match["letter"] == "e" else language_code(match["code"] or "")
            if match["kind"] == "g":
                lexeme.add_glosses(code or UNDETERMINED, value.replace("_", " "))
            else:
                definitions.append((code or UNDETERMINED, value))
    glossed = set(lexeme.glosses)
    for language, definition in definitions:
        if language not in glossed:
            lexeme.add_glosses(language, definition, is_definition=True)
    if not lexeme.categories:  # The part of speech in the national language.
        lexeme.categories = [field.value for field in record if field.marker == "pn"]
    if _is_bound_stem(lexeme, categories):
        lexeme.forms = [(form, "bound stem") for form, _ in lexeme.forms]
    return lexeme


def _is_bound_stem(lexeme: Lexeme, categories: Categories) -> bool:
    """Tells whether a headword with a hyphen is a stem that needs an affix, and not an affix."""
    headword = lexeme.forms[0][0]
    is_open_class = any(
        {"NOUN", "VERB", "ADJ"} & set(categories.tags(c)) for c in lexeme.categories
    )
    glosses = [gloss for each in lexeme.glosses.values() for gloss in each]
    has_word = any(re.match(r"[^\W\d]", gloss) and not gloss.isupper() for gloss in glosses)
    return bare(headword) != headword and "=" not in headword and is_open_class and has_word
