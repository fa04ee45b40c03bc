"""Parsing the user's files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..corpus import Sentence
from ..corpus.conllu_lines import DEPS, FEATS, LEMMA, MISC, XPOS
from ..corpus.layout import Layout
from ..corpus.marks import Marks, without_marks
from ..corpus.marks.notation import COMMENT
from ..corpus.reading import INTERLINEAR_FORMATS, format_of, read_texts
from ..outputs import WORD_OUTPUTS
from ..parsing import Parser
from ..support.errors import InputError
from ..support.storage import StrPath, refuse_to_overwrite
from ..support.text_files import read_blocks, source_name
from .loading import model_files

_CELLS = {"lemmas": LEMMA, "xpos": XPOS, "feats": FEATS, "deps": DEPS, "misc": MISC}
# A word's line with something other than `_` in an output's column. A search for the line end
# before it is several times as fast as one for `^`.
_FILLED = {
    name: re.compile(r"\n[0-9]++" + r"\t[^\t\n]*+" * (_CELLS[name] - 1) + r"\t *+[^_\s]")
    for name in WORD_OUTPUTS
}


def parse_files(
    parser: Parser,
    paths: Sequence[StrPath],
    *,
    input_format: str | None = None,
    layout: Layout | None = None,
    afresh: bool = False,
    **options: Any,
) -> Iterator[Sentence]:
    """Streams the parses of some files, or of standard input if there are none.

    Args:
        afresh: parse the bare words, even of checked trees, as is needed to score a parser on them.
        options: the keyword arguments of `Parser.parse`.
    """
    sentences = read_texts(paths, input_format, parser.tokenizer, layout)
    if afresh:
        return parser.stream(map(_bare, sentences), **options)
    files = [p for p in paths if Path(p).is_file() and format_of(p, input_format) == "conllu"]
    marked = {source_name(path) for path in files if _has_marks(path)}
    plain = [path for path in files if source_name(path) not in marked]
    closed = {name for path in plain for name in _filled_columns(path)}
    return parser.stream(sentences, closed_columns=closed, marked_files=marked, **options)


def check_parse_output(
    output: StrPath,
    model: StrPath,
    paths: Sequence[StrPath],
    input_format: str | None,
    *others: object,
    afresh: bool = False,
) -> None:
    """Refuses an output that is also an input, unless parsing that file in place loses nothing."""
    protected = paths if len(paths) > 1 or afresh else ()
    refuse_to_overwrite([output], [*model_files(model), *others, *protected])
    for path in paths:
        is_output = Path(output).is_file() and Path(path).is_file() and Path(path).samefile(output)
        if is_output and format_of(path, input_format) in INTERLINEAR_FORMATS:
            raise InputError(f"{output}: CoNLL-U cannot hold all of this file: name another output")


def _bare(sentence: Sentence) -> Sentence:
    return replace(Marks({}).only_own(without_marks(sentence)), from_text=True)


def _has_marks(path: StrPath) -> bool:
    return any(map(COMMENT.search, read_blocks(path)))


def _filled_columns(path: StrPath) -> set[str]:
    """Gives the outputs that a CoNLL-U file fills anywhere."""
    filled: set[str] = set()
    for block in read_blocks(path):
        lines = f"\n{block}"
        filled.update(name for name in _FILLED.keys() - filled if _FILLED[name].search(lines))
        if filled == _FILLED.keys():
            break
    return filled
