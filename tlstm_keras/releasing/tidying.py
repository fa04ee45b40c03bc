"""Mending the faults of form that editors leave and that need no linguist's decision."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..corpus import Sentence
from ..corpus.conllu_lines import DEPS, FEATS, FORM, ID, LEMMA, MISC
from ..corpus.marks import without_marks
from ..corpus.marks.notation import as_column, cells

_TEXT_COLUMNS = ("lemmas", "xpos", "feats", "deps", "misc")
_JOINED = "SpaceAfter=No"
_SPACING = re.compile(r"(No)?SpaceAfter=")
# The first three are written anew. ArboratorGrew adds the next two, and ConlluEditor the last.
_DROPPED_COMMENT = re.compile(
    r"#\s*(newdoc(\s|$)|(sent_id|text|user_id|timestamp|highlight \w+)\s*(=|$))"
)
NEW_PARAGRAPH = re.compile(r"#\s*newpar(\s|$)")


def tidied(sentence: Sentence) -> Sentence:
    """Removes our marks and all ids, normalises the cells, and makes `# text` fit the words."""
    sentence = without_marks(sentence)
    columns: dict[str, Any] = {
        name: as_column([_cell(value) for value in cells(sentence, name)], name)
        for name in _TEXT_COLUMNS
    }
    if columns["feats"]:
        columns["feats"] = tuple(map(_sorted_features, columns["feats"]))
    rows = [(at, _row(line)) for at, line in sentence.other_lines if line[:1].isdigit()]
    tidy = replace(sentence, words=tuple(map(_cell, sentence.words)), other_lines=rows, **columns)
    spaces = _spaces_in(_single_spaced(sentence.comment("text") or ""), tidy)
    tidy = with_spaces(tidy, spaces)
    comments = [f"# text = {tidy.text}", *_kept_comments(sentence)]
    return replace(tidy, other_lines=(*((0, line) for line in comments), *tidy.other_lines))


def with_ids(sentence: Sentence, sentence_id: str, document_id: str | None) -> Sentence:
    """Gives a tidied sentence its id, and the document's if it is the first of one."""
    paragraph = [line for line in sentence.other_lines if NEW_PARAGRAPH.match(line[1])]
    rest = [line for line in sentence.other_lines if line not in paragraph]
    document = [(0, f"# newdoc id = {document_id}")] if document_id else []
    lines = (*document, *paragraph[:1], (0, f"# sent_id = {sentence_id}"), *rest)
    return replace(sentence, other_lines=lines)


def with_spaces(sentence: Sentence, spaces: Sequence[bool]) -> Sentence:
    """Makes MISC say for each token whether a space follows it."""
    misc = [_spaced(notes, True) for notes in cells(sentence, "misc")]
    ranges = {}
    for token, has_space in zip(sentence.tokens(), spaces):
        ranges[f"{token.start + 1}-{token.stop}"] = has_space
        if token.stop - token.start == 1:
            misc[token.start] = _spaced(cells(sentence, "misc")[token.start], has_space)
    lines = []
    for position, line in sentence.other_lines:
        if line[:1].isdigit():
            start, _, notes = line.rpartition("\t")
            has_space = ranges.get(line.partition("\t")[0], True)
            line = f"{start}\t{_spaced(notes, has_space)}"
        lines.append((position, line))
    return replace(sentence, misc=as_column(misc, "misc"), other_lines=tuple(lines))


def with_final_space(sentence: Sentence) -> Sentence:
    """Lets a space follow the last token, as UD demands at the end of a paragraph."""
    return with_spaces(sentence, [token.space_after for token in sentence.tokens()[:-1]] + [True])


def without_enhanced_graph(sentence: Sentence) -> Sentence:
    """Removes DEPS and empty nodes."""
    lines = tuple(line for line in sentence.other_lines if not re.match(r"\d+\.", line[1]))
    return replace(sentence, deps=None, other_lines=lines)


def _single_spaced(text: str) -> str:
    return re.sub(r"\s\s+", " ", unicodedata.normalize("NFC", text).strip())


def _cell(value: str) -> str:
    return _single_spaced(value) or "_"


def _row(line: str) -> str:
    """Tidies an empty node or a multiword token, which may have no annotation but a `Typo`."""
    row = list(map(_cell, line.split("\t")))
    row[FEATS] = _sorted_features(row[FEATS])
    if "-" in row[ID]:
        feats = "Typo=Yes" if "Typo=Yes" in row[FEATS] else "_"
        row[LEMMA : DEPS + 1] = "_" * (DEPS - FORM)
        row[FEATS] = feats
    return "\t".join(row[: MISC + 1])


def _sorted_features(feats: str) -> str:
    features = set()
    for feature in filter(None, map(str.strip, feats.split("|"))):
        name, equals, values = feature.partition("=")
        features.add(name + equals + ",".join(sorted(set(values.split(",")), key=str.lower)))
    return "|".join(sorted(features, key=str.lower)) or "_"


def _spaces_in(text: str, sentence: Sentence) -> list[bool]:
    """Says which tokens a space follows: by the text if it has just these tokens, else by MISC."""
    tokens = sentence.tokens()
    by_misc, by_text = [token.space_after for token in tokens], []
    for token in tokens:
        if not text.startswith(token.form):
            return by_misc
        text = text.removeprefix(token.form)
        by_text.append(text[:1].isspace())
        text = text.lstrip()
    return by_misc if text else by_text[:-1] + by_misc[-1:]


def _spaced(misc: str, has_space: bool) -> str:
    notes = list(dict.fromkeys(note for note in misc.split("|") if note not in ("", "_")))
    kept = [n for n in notes if not _SPACING.match(n) or (n == _JOINED and not has_space)]
    return "|".join(kept + [_JOINED] * (not has_space and _JOINED not in kept)) or "_"


def _kept_comments(sentence: Sentence) -> list[str]:
    comments = (line for _, line in sentence.other_lines if line.startswith("#"))
    return [
        unicodedata.normalize("NFC", line).rstrip()
        for line in comments
        if not _DROPPED_COMMENT.match(line)
    ]
