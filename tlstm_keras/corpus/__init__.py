"""Sentences and the files that hold them."""

from typing import TYPE_CHECKING, Any

from ..support.errors import InputError
from . import marks
from .conllu_format import (
    check_tree,
    format_conllu,
    read_annotation,
    read_conllu,
    read_treebank,
    write_conllu,
)
from .reading import INPUT_FORMATS, read_sentences, read_texts
from .sentence import LABELS, MAX_WORDS, TAGS, Sentence
from .spelling import normalise
from .tokenizer import Tokenizer

if TYPE_CHECKING:
    from .bibles import read_bible

__all__ = [
    "INPUT_FORMATS",
    "LABELS",
    "MAX_WORDS",
    "TAGS",
    "InputError",
    "Sentence",
    "Tokenizer",
    "check_tree",
    "format_conllu",
    "marks",
    "normalise",
    "read_annotation",
    "read_bible",
    "read_conllu",
    "read_sentences",
    "read_texts",
    "read_treebank",
    "write_conllu",
]


def __getattr__(name: str) -> Any:
    # Only a transfer needs the Bible readers, so the other commands do not wait for them.
    if name == "read_bible":
        from .bibles import read_bible

        return read_bible
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
