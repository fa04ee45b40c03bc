"""Interlinear texts as sentences, with their annotation in UD's comments and MISC keys."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ...support.progress import log
from ..categories import Categories
from ..conllu_lines import multiword_line
from ..identifiers import Identifiers, as_identifier, file_identifier
from ..languages import translation_key
from ..layout import Layout
from ..sentence import Sentence
from ..tokenizer import Tokenizer
from .elan import read_elan
from .flex import read_flex
from .spacing import detach_punctuation, marks_to_detach, spaced_as_in, spaced_by_custom
from .toolbox import read_toolbox
from .utterance import Document, Utterance, Word
from .words import Row, plain_row, rows_of

_READERS = {"flex": read_flex, "elan": read_elan, "toolbox": read_toolbox}
# Long enough to tell texts apart, and short enough to read in an id.
_LONGEST_NAME = 40


@dataclass
class _Token:
    """A token as it is written, with a row for each of its words."""

    form: str
    rows: list[Row]
    space_after: bool
    misc: dict[str, str] = field(default_factory=dict)


def read_interlinear(
    blocks: Iterable[str], name: str, kind: str, tokenizer: Tokenizer, layout: Layout | None
) -> Iterator[Sentence]:
    """Streams the sentences of a file of the kind "flex", "elan" or "toolbox"."""
    layout = layout or Layout()
    utterances: Iterable[Utterance] = _READERS[kind](blocks, name, layout)
    marks = ""  # FLEx has already separated words from punctuation.
    if kind != "flex":
        utterances = list(utterances)
        marks = marks_to_detach([word.form for each in utterances for word in each.words])

    whole_file = Document(file_identifier(name))
    document_ids, sentence_ids = Identifiers(), Identifiers()
    document, document_id, number = None, "", 0
    for utterance in utterances:
        tokens = _tokens(utterance, marks, tokenizer, layout.categories)
        if not tokens:
            continue
        comments = {}
        if (utterance.document or whole_file) is not document:
            document, number = utterance.document or whole_file, 0
            wanted = as_identifier(document.name[:_LONGEST_NAME]) or whole_file.name
            document_id = document_ids.claim(wanted)
            comments = {"newdoc id": document_id, "doc_title": document.title}
        number += 1
        own_id = as_identifier(utterance.id) or str(number)
        # A bare number gets the document's id before it, since every text has a sentence 1.
        if not re.search(r"[^\W\d_]", own_id):
            own_id = document_id + ("-" if own_id[0].isdigit() else "") + own_id
        comments["sent_id"] = sentence_ids.claim(own_id)
        yield _sentence(utterance, tokens, comments, f"{name}:{utterance.line}")
    if document is None:
        log.warning("%s: has no sentences", name)
    layout.categories.report_unknown(name)


def _tokens(
    utterance: Utterance, marks: str, tokenizer: Tokenizer, categories: Categories
) -> list[_Token]:
    words = utterance.words
    # The tokeniser would cut at the equals signs that mark clitics.
    if not words and re.search(r"\w=\w", utterance.text):
        forms = utterance.text.split()
        words, marks = list(map(Word, forms)), marks_to_detach(forms)
    if not words:
        return [
            _Token(
                token.form,
                list(map(plain_row, piece.words[token.start : token.stop])),
                token.space_after,
            )
            for piece in tokenizer.split(utterance.text)
            for token in piece.tokens()
        ]
    spaced = [token for word in words for token in detach_punctuation(word, marks)]
    spaced = spaced_as_in(utterance.text, [word for word, _ in spaced]) or spaced_by_custom(spaced)
    tokens = []
    for word, space_after in spaced:
        rows = rows_of(word, categories)
        _add_times(rows, word.start, word.end)
        tokens.append(_Token(word.form, rows, space_after, {"Gloss": word.gloss.replace(" ", "-")}))
    return tokens


def _add_times(rows: Sequence[Row], start: int | None, end: int | None) -> None:
    if start is not None:
        rows[0].misc.setdefault("AlignBegin", str(start))
    if end is not None:
        rows[-1].misc.setdefault("AlignEnd", str(end))


def _sentence(
    utterance: Utterance, tokens: Sequence[_Token], ids: dict[str, str], origin: str
) -> Sentence:
    tokens[-1].space_after = True
    text = "".join(token.form + " " * token.space_after for token in tokens).rstrip(" ")
    is_timed = utterance.start is not None and utterance.end is not None
    comments = {
        **ids,
        "speaker_id": utterance.speaker,
        "sent_timecode": f"{utterance.start}, {utterance.end}" if is_timed else "",
        "text": text,
        "text_orig": ""
        if utterance.text.replace(" ", "") == text.replace(" ", "")
        else utterance.text,
        **{translation_key(code): value for code, value in utterance.translations.items()},
    }
    other_lines = [(0, f"# {key} = {value}") for key, value in comments.items() if value]
    rows: list[Row] = []
    for token in tokens:
        misc = token.misc if len(token.rows) > 1 else token.rows[0].misc
        misc["SpaceAfter"] = "" if token.space_after else "No"
        if len(token.rows) > 1:
            line = multiword_line(len(rows), len(rows) + len(token.rows), token.form, _pairs(misc))
            other_lines.append((len(rows), line))
        rows += token.rows
    # Where the words have no times, the first and the last carry those of the utterance.
    if not any("AlignBegin" in row.misc or "AlignEnd" in row.misc for row in rows):
        _add_times(rows, utterance.start, utterance.end)
    return Sentence(
        words=tuple(row.form for row in rows),
        tags=_column(row.tag for row in rows),
        lemmas=_column(row.lemma for row in rows),
        xpos=_column(row.xpos for row in rows),
        feats=_column(_pairs(row.feats) for row in rows),
        misc=_column(_pairs(row.misc) for row in rows),
        other_lines=tuple(other_lines),
        origin=origin,
        interlinear=True,
    )


def _pairs(values: dict[str, str]) -> str:
    """Writes FEATS or MISC, sorted, with bars and backslashes escaped as in UD's `SpacesAfter`."""
    escaped = {key: text.replace("\\", "\\\\").replace("|", "\\p") for key, text in values.items()}
    return (
        "|".join(f"{k}={escaped[k]}" for k in sorted(escaped, key=str.lower) if escaped[k]) or "_"
    )


def _column(values: Iterable[str]) -> tuple[str, ...] | None:
    # Joining and escaping may have left a letter and its accent uncomposed.
    column = tuple(unicodedata.normalize("NFC", value) or "_" for value in values)
    return None if set(column) == {"_"} else column
