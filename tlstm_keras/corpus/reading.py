"""Sentences from files or standard input, in any of the formats that a parser takes."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING

from ..support.errors import InputError
from ..support.storage import StrPath
from ..support.text_files import lines_and_parts, lines_of, read_blocks, source_name
from .conllu_format import parse_conllu
from .detection import UNREADABLE, detect_format
from .identifiers import as_one_corpus
from .sentence import Sentence
from .tokenizer import Tokenizer

if TYPE_CHECKING:
    from .layout import Layout

INTERLINEAR_FORMATS = ("flex", "elan", "toolbox")
INPUT_FORMATS = ("conllu", "text", "tokens", *INTERLINEAR_FORMATS)
# A few pages of text are enough to detect any format.
_ENOUGH_CHARACTERS = 10_000


def read_sentences(
    path: StrPath | None,
    input_format: str | None = None,
    tokenizer: Tokenizer | None = None,
    layout: "Layout | None" = None,
) -> Iterator[Sentence]:
    """Streams the sentences of a file, or of standard input for `None`.

    Args:
        input_format: one of `INPUT_FORMATS`, where "tokens" is one sentence a line with spaces
            between its words. By default the suffix or the content decides, and a file that is
            neither prose nor in one of these formats is refused.
        tokenizer: splits text. By default the rules do.
        layout: the tiers and categories of a FLEx, ELAN or Toolbox file, where they are not clear.
    """
    if input_format not in (None, *INPUT_FORMATS):
        raise InputError(f"no format {input_format!r}: choose from {', '.join(INPUT_FORMATS)}")
    name, rest = source_name(path), read_blocks(path)
    head = _first_blocks(rest)
    blocks = chain(head, rest)
    input_format = input_format or detect_format(name, "".join(head))
    if input_format in UNREADABLE:
        raise InputError(
            f"{name}:1: this is {UNREADABLE[input_format]}. "
            "To read it as prose all the same, pass --input-format text"
        )
    if input_format == "conllu":
        return parse_conllu(blocks, name)
    if input_format == "tokens":
        return _read_tokens(lines_of(blocks), name)
    if input_format == "text":
        return (tokenizer or Tokenizer()).split(lines_and_parts(blocks), name)
    # Imported here, so that commands do not wait for readers that they have no file for.
    from .field.texts import read_interlinear

    return read_interlinear(blocks, name, input_format, tokenizer or Tokenizer(), layout)


def format_of(path: StrPath, input_format: str | None = None) -> str:
    """Opens a file and gives the format in which `read_sentences` would read it."""
    return input_format or detect_format(
        source_name(path), "".join(_first_blocks(read_blocks(path)))
    )


def read_texts(
    paths: Sequence[StrPath | None],
    input_format: str | None = None,
    tokenizer: Tokenizer | None = None,
    layout: "Layout | None" = None,
) -> Iterator[Sentence]:
    """Streams several files as one corpus: each starts a `# newdoc`, and no sentence id repeats.

    A single file is read just as by `read_sentences`, and no file means standard input.
    """
    if len(paths) <= 1:
        return read_sentences(paths[0] if paths else None, input_format, tokenizer, layout)
    if layout is None:
        from .layout import Layout

        layout = Layout()  # The files share it, so that an unknown category is named only once.
    return as_one_corpus(
        (source_name(path), read_sentences(path, input_format, tokenizer, layout)) for path in paths
    )


def _first_blocks(blocks: Iterator[str]) -> list[str]:
    """Takes enough blocks to detect the format. The first is short if a long line follows it."""
    first = next(blocks, "\n")
    return [first, *islice(blocks, len(first) < _ENOUGH_CHARACTERS)]


def _read_tokens(lines: Iterable[str], name: str) -> Iterator[Sentence]:
    count = 0
    for number, line in enumerate(lines, 1):
        # CoNLL-U must be in NFC.
        if words := tuple(unicodedata.normalize("NFC", line.lstrip("\ufeff")).split()):
            count += 1
            comments = ((0, f"# sent_id = {count}"), (0, f"# text = {' '.join(words)}"))
            yield Sentence(words, other_lines=comments, origin=f"{name}:{number}", from_text=True)
