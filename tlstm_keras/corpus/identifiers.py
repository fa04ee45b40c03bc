"""Keeping the ids of sentences and documents valid and unique."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from .sentence import Sentence

_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(.*?)\s*")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:\s+id\s*=\s*(.*?))?\s*")


class Identifiers:
    """Hands out each id only once."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._uses

    def claim(self, wanted: str) -> str:
        """Gives `wanted`, with a number after it if it is taken."""
        name = wanted
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted}-{self._uses[wanted]}"
        self._uses[name] = 1
        return name


def as_identifier(text: str) -> str:
    """Replaces the spaces and slashes, which UD does not allow in an id."""
    return re.sub(r"[\s/]+", "_", unicodedata.normalize("NFC", text).strip())


def file_identifier(name: str) -> str:
    """Gives the id of the document that a whole file holds."""
    return as_identifier(Path(name).stem.strip("<>")) or "text"


def as_one_corpus(files: Iterable[tuple[str, Iterable[Sentence]]]) -> Iterator[Sentence]:
    """Joins the sentences of several named files into one corpus with unique ids.

    A sentence id that is a bare number, or is taken already, gets its file's name as a prefix.
    """
    file_ids, document_ids, sentence_ids = Identifiers(), Identifiers(), Identifiers()
    previous = None
    for name, sentences in files:
        file_id = file_ids.claim(file_identifier(name))
        for number, sentence in enumerate(sentences, 1):
            if previous is not None:
                yield _with_final_space(previous) if number == 1 else previous
            lines = list(sentence.other_lines)
            at, own_id = _find(lines, _SENTENCE_ID)
            if not own_id or own_id.isdecimal() or own_id in sentence_ids:
                own_id = f"{file_id}-{own_id or number}"
            id_at = _put(
                lines, at, _first_comment(lines), f"# sent_id = {sentence_ids.claim(own_id)}"
            )
            at, own_id = _find(lines, _NEW_DOCUMENT)
            if own_id or (at is None and number == 1):
                document_id = document_ids.claim(own_id or file_id)
                _put(lines, at, id_at, f"# newdoc id = {document_id}")
            previous = replace(sentence, other_lines=tuple(lines))
    if previous is not None:
        yield previous


def _find(lines: list[tuple[int, str]], comment: re.Pattern[str]) -> tuple[int | None, str]:
    """Gives the index of a comment and its value."""
    for index, (_, line) in enumerate(lines):
        if match := comment.fullmatch(line):
            return index, match[1] or ""
    return None, ""


def _first_comment(lines: list[tuple[int, str]]) -> int:
    """Gives the index of the first comment that no blank line separates from the sentence."""
    return max((index + 1 for index, line in enumerate(lines) if line == (0, "")), default=0)


def _put(lines: list[tuple[int, str]], at: int | None, otherwise: int, comment: str) -> int:
    """Replaces the line `at`, or inserts one at `otherwise`. Gives the index used."""
    if at is None:
        lines.insert(otherwise, (0, comment))
        return otherwise
    lines[at] = (lines[at][0], comment)
    return at


def _with_final_space(sentence: Sentence) -> Sentence:
    """Drops `SpaceAfter=No` from the last token, which UD forbids before a new document."""
    last = sentence.tokens()[-1]
    if last.space_after:
        return sentence
    if last.stop - last.start == 1 and sentence.misc:
        return replace(sentence, misc=(*sentence.misc[:-1], _spaced(sentence.misc[-1])))
    lines = []
    for position, line in sentence.other_lines:
        start, _, misc = line.rpartition("\t")
        is_last = line.startswith(f"{last.start + 1}-{last.stop}\t")
        lines.append((position, f"{start}\t{_spaced(misc)}" if is_last else line))
    return replace(sentence, other_lines=tuple(lines))


def _spaced(misc: str) -> str:
    return "|".join(item for item in misc.split("|") if item != "SpaceAfter=No") or "_"
