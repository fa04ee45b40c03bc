"""Sentences and the files that hold them."""

from .conllu_format import format_conllu, read_conllu, read_treebank, write_conllu
from .errors import InputError
from .sentence import LABELS, MAX_WORDS, TAGS, Sentence
from .tokenizer import Tokenizer

__all__ = [
    "LABELS",
    "MAX_WORDS",
    "TAGS",
    "InputError",
    "Sentence",
    "Tokenizer",
    "format_conllu",
    "read_conllu",
    "read_treebank",
    "write_conllu",
]
