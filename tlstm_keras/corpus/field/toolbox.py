"""Interlinear texts from Toolbox and Shoebox, also as ELAN exports them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from ...support.errors import InputError
from ...support.progress import log
from ..layout import Layout
from .columns import aligned_words
from .markers import Field, read_fields
from .roles import (
    IGNORED,
    choices,
    language_by_name,
    names_a_translation,
    report_unused,
    role_by_name,
    settled_roles,
    unclear,
)
from .utterance import Document, Utterance, clean

_ANALYSES = ("morpheme", "gloss", "pos", "lemma")
# ELAN's markers for times. The second pair is from when it was called EUDICO.
_TIMES = {"elanbegin": "start", "elanend": "end", "eudicot0": "start", "eudicot1": "end"}
_TITLES = ("id", "name", "title", "ti")
_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,3}):)?(\d{1,9}(?:[.,]\d+)?)")


def read_toolbox(blocks: Iterable[str], name: str, layout: Layout) -> Iterator[Utterance]:
    """Streams the sentences. The lines of one may be wrapped over several blocks."""
    fields = [field for field in read_fields(blocks) if not field.marker.startswith("_")]
    if not fields:
        raise InputError(f"{name}:1: expected Toolbox text, with lines that start as \\tx does")
    roles, languages = _marker_roles(fields, name, layout)
    document, unmatched = None, []
    for record in _records(fields, roles):
        for field in record:
            if roles.get(field.marker) == "title":
                document = Document(clean(field.value), clean(field.value))
        for sentence in _sentences(record, roles):
            utterance, matched = _utterance(sentence, roles, languages)
            utterance.document = document
            unmatched += [] if matched else [utterance.line]
            yield utterance
    if unmatched:
        log.warning(
            "%s:%d: a line of analysis does not line up with its words, and is left out "
            "(sentences with such a line: %d)",
            name,
            unmatched[0],
            len(unmatched),
        )


def _marker_roles(
    fields: Sequence[Field], name: str, layout: Layout
) -> tuple[dict[str, str], dict[str, str]]:
    """Gives the role of each marker that is read, and the language of each translation marker."""
    examples: dict[str, str] = {}
    for field in fields:
        examples[field.marker] = examples.get(field.marker) or clean(field.value)
    chosen = choices(layout, examples, f"{name}:{fields[0].line}")
    settled = settled_roles(layout, chosen)
    named = {marker: _role_of(marker) for marker in examples if marker not in chosen}
    if title := next((m for m in _TITLES if m in named), None):
        named[title] = "title"
    roles = {marker: choice.role for marker, choice in chosen.items()}
    roles |= {
        m: r for m, r in named.items() if r and r not in settled and (examples[m] or r == "id")
    }
    unknown = [marker for marker, role in named.items() if role is None and examples[marker]]
    if "text" not in settled:
        _find_text(fields, roles, unknown, name, examples)

    languages, taken = {}, set()
    for marker, role in list(roles.items()):
        if role == "translation":
            given = chosen[marker].language if marker in chosen else None
            languages[marker] = given or language_by_name(marker)
        slot = (role, languages.get(marker))
        if slot in taken and role != IGNORED:
            del roles[marker]
            unknown.append(marker)
        taken.add(slot)
    report_unused(name, [f"\\{marker}" for marker in unknown if marker not in roles])
    return roles, languages


def _role_of(marker: str) -> str | None:
    role = _TIMES.get(marker.lower()) or role_by_name(marker)
    return role or ("translation" if names_a_translation(marker) else None)


def _find_text(
    fields: Sequence[Field],
    roles: dict[str, str],
    unknown: Sequence[str],
    name: str,
    examples: Mapping[str, str],
) -> None:
    """Gives the roles "text" and "word" to at most one marker each."""
    texts = [marker for marker, role in roles.items() if role == "text"]
    if len(texts) == 1 or (not texts and "word" in roles.values()):
        return
    candidates = texts or unknown
    # The text is the line that the lines of analysis most often stand under.
    above = Counter(
        upper.marker
        for upper, lower in pairwise(fields)
        if upper.marker in candidates and roles.get(lower.marker) in _ANALYSES
    )
    if above:
        roles[above.most_common(1)[0][0]] = "word" if texts else "text"
    elif len(candidates) == 1:
        roles[candidates[0]] = "text"
    else:
        cause = "cannot tell which marker holds the text"
        raise unclear(f"{name}:{fields[0].line}", cause, "text", examples)


def _records(fields: Sequence[Field], roles: Mapping[str, str]) -> Iterator[list[Field]]:
    """Cuts the fields into records, before each title and reference.

    In a file with no references and no translations, each line of text starts a record.
    """
    starts = {"title", "id"}
    if not {"id", "translation"} & set(roles.values()):
        starts.add("text" if "text" in roles.values() else "word")
    record: list[Field] = []
    for field in fields:
        if roles.get(field.marker) in starts and record:
            yield record
            record = []
        record.append(field)
    yield record


def _sentences(record: Sequence[Field], roles: Mapping[str, str]) -> Iterator[Sequence[Field]]:
    """Cuts a record where a text that has its translation is followed by more text."""
    kinds = [roles.get(field.marker) for field in record]
    # Under one reference, text that no translation follows is a wrapped line of the sentence before
    # it.
    translated = [at for at, kind in enumerate(kinds) if kind == "translation"]
    last_cut = max(translated, default=0) if "id" in kinds else len(record)
    start, has_text, is_translated = 0, False, False
    for at, kind in enumerate(kinds):
        if kind in ("text", "word"):
            if is_translated and at < last_cut:
                yield record[start:at]
                start, is_translated = at, False
            has_text = True
        is_translated = is_translated or (has_text and kind == "translation")
    yield record[start:]


def _utterance(
    fields: Sequence[Field], roles: Mapping[str, str], languages: Mapping[str, str]
) -> tuple[Utterance, bool]:
    """Gives the sentence, and whether its lines could all be matched with its words."""
    values: dict[str, list[str]] = {}
    for field in fields:
        values.setdefault(roles.get(field.marker, IGNORED), []).append(field.value)
    joined = {role: clean(" ".join(parts)) for role, parts in values.items()}
    utterance = Utterance(
        fields[0].line,
        text=joined.get("text", ""),
        id=joined.get("id", ""),
        speaker=joined.get("speaker", ""),
        start=_milliseconds(joined.get("start", "")),
        end=_milliseconds(joined.get("end", "")),
    )
    for marker, language in languages.items():
        if marker in roles and (
            text := clean(" ".join(f.value for f in fields if f.marker == marker))
        ):
            utterance.translations[language] = text

    baseline = "word" if joined.get("word") else "text"
    if baseline == "text" and not any(joined.get(role) for role in _ANALYSES):
        return utterance, True
    blocks: list[dict[str, str]] = []
    for field in fields:
        role = roles.get(field.marker)
        if role == baseline:
            blocks.append({baseline: field.value})
        elif role in _ANALYSES and blocks:
            earlier = blocks[-1].get(role)
            blocks[-1][role] = f"{earlier} {field.value}" if earlier else field.value
    results = [aligned_words(block[baseline], block) for block in blocks]
    utterance.words = [word for words, _ in results for word in words]
    return utterance, all(matched for _, matched in results)


def _milliseconds(time: str) -> int | None:
    """Reads `12.5` or `00:00:12.500`."""
    match = _TIME.fullmatch(time)
    if match is None:
        return None
    hours, minutes, seconds = [float(part.replace(",", ".")) for part in match.groups("0")]
    return round(1000 * (3600 * hours + 60 * minutes + seconds))
