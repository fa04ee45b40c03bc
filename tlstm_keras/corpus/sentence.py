"""The one sentence type, and the Universal Dependencies inventories."""

from collections.abc import Sequence
from dataclasses import dataclass

MAX_WORDS = 2000
"""The longest sentence that any parser takes: time and memory grow with its square."""

TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
    *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
LABELS = (
    *("acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound"),
    *("conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat"),
    *("goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan"),
    *("parataxis", "punct", "reparandum", "root", "vocative", "xcomp"),
)


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence as CoNLL-U columns, with one item per syntactic word.

    A column that is `None` is `_` throughout. Change a sentence with `dataclasses.replace`.

    Attributes:
        heads: 0 for the root, otherwise the position of the head counted from 1.
        other_lines: comments, multiword tokens and empty nodes, verbatim, each with the number
            of words that come before it.
        origin: `file:line` of the first line, for error messages.
    """

    words: Sequence[str]
    tags: Sequence[str] | None = None
    heads: Sequence[int] | None = None
    labels: Sequence[str] | None = None
    lemmas: Sequence[str] | None = None
    xpos: Sequence[str] | None = None
    feats: Sequence[str] | None = None
    deps: Sequence[str] | None = None
    misc: Sequence[str] | None = None
    other_lines: Sequence[tuple[int, str]] = ()
    origin: str = "<input>"

    def __len__(self) -> int:
        return len(self.words)
