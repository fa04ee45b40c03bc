"""Parsing the user's files."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..corpus import Sentence
from ..corpus.conllu_lines import DEPS, FEATS, LEMMA, MISC, XPOS
from ..corpus.layout import Layout
from ..corpus.reading import INTERLINEAR_FORMATS, format_of, read_texts
from ..outputs import WORD_OUTPUTS
from ..parsing import Parser
from ..support.errors import InputError
from ..support.storage import StrPath, refuse_to_overwrite
from ..support.text_files import read_blocks
from .loading import model_files

_CELLS = {"lemmas": LEMMA, "xpos": XPOS, "feats": FEATS, "deps": DEPS, "misc": MISC}
# A word's line with something other than `_` in an output's column.
_FILLED = {
    name: re.compile(rf"^[0-9]+(?:\t[^\t\n]*){{{_CELLS[name] - 1}}}\t *[^_\s]", re.MULTILINE)
    for name in WORD_OUTPUTS
}


def parse_files(
    parser: Parser,
    paths: Sequence[StrPath],
    *,
    input_format: str | None = None,
    layout: Layout | None = None,
    **options: Any,
) -> Iterator[Sentence]:
    """Streams the parses of some files, or of standard input if there are none.

    Args:
        options: those of `Parser.parse`.
    """
    closed = {name for path in paths for name in _filled_columns(path, input_format)}
    sentences = read_texts(paths, input_format, parser.tokenizer, layout)
    return parser.stream(sentences, closed_columns=closed, **options)


def check_parse_output(
    output: StrPath,
    model: StrPath,
    paths: Sequence[StrPath],
    input_format: str | None,
    *others: object,
) -> None:
    """Refuses an output that is an input, unless it is the one file that is parsed."""
    refuse_to_overwrite(
        [output], [*model_files(model), *others, *(paths if len(paths) > 1 else ())]
    )
    for path in paths:
        is_output = Path(output).is_file() and Path(path).is_file() and Path(path).samefile(output)
        if is_output and format_of(path, input_format) in INTERLINEAR_FORMATS:
            raise InputError(f"{output}: CoNLL-U cannot hold all of this file: name another output")


def _filled_columns(path: StrPath, input_format: str | None) -> set[str]:
    """Those that a CoNLL-U file fills anywhere. A pipe cannot be read ahead."""
    filled: set[str] = set()
    if Path(path).is_file() and format_of(path, input_format) == "conllu":
        for block in read_blocks(path):
            filled.update(name for name in _FILLED.keys() - filled if _FILLED[name].search(block))
            if filled == _FILLED.keys():
                break
    return filled
