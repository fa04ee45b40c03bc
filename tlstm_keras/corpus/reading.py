"""Sentences from a file or standard input, in any of the formats that a parser takes."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from ..support.errors import InputError
from ..support.storage import StrPath
from ..support.text_files import lines_of, read_blocks, source_name
from .conllu_format import CONLLU_SUFFIXES, parse_conllu
from .sentence import Sentence
from .tokenizer import Tokenizer

INPUT_FORMATS = ("conllu", "text", "tokens")

_SUFFIXES = {**dict.fromkeys(CONLLU_SUFFIXES, "conllu"), ".tok": "tokens", ".tokens": "tokens"}
# Damaged CoNLL-U counts too: an error with its line is better than a parse of its columns.
_CONLLU_LINE = re.compile(
    r"^(?:1(?:\t[^\t\n]*){7}|# sent_id = |1[ ,;].{1,500}[ ,;]_[ ,;]+_$)", re.MULTILINE
)


def read_sentences(
    path: StrPath | None, input_format: str | None = None, tokenizer: Tokenizer | None = None
) -> Iterator[Sentence]:
    """Streams the sentences of a file, or of standard input for `None`.

    Args:
        input_format: "conllu", "text", or "tokens" for one sentence a line with spaces between
            its words. By default the suffix decides; failing that, it is CoNLL-U if it starts
            like CoNLL-U, and otherwise text.
        tokenizer: splits text. By default the rules do.
    """
    if input_format not in (None, *INPUT_FORMATS):
        raise InputError(f"no format {input_format!r}: choose from {', '.join(INPUT_FORMATS)}")
    name, rest = source_name(path), read_blocks(path)
    first = next(rest, "\n")
    blocks = chain([first], rest)
    input_format = input_format or _SUFFIXES.get(Path(name).suffix.lower())
    if input_format == "conllu" or (input_format is None and _CONLLU_LINE.search(first)):
        return parse_conllu(blocks, name)
    if input_format == "tokens":
        return _read_tokens(lines_of(blocks), name)
    return (tokenizer or Tokenizer()).split(lines_of(blocks), name)


def _read_tokens(lines: Iterable[str], name: str) -> Iterator[Sentence]:
    count = 0
    for number, line in enumerate(lines, 1):
        # CoNLL-U must be in NFC.
        if words := tuple(unicodedata.normalize("NFC", line.lstrip("\ufeff")).split()):
            count += 1
            comments = ((0, f"# sent_id = {count}"), (0, f"# text = {' '.join(words)}"))
            yield Sentence(words, other_lines=comments, origin=f"{name}:{number}")
