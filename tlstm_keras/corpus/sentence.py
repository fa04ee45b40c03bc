"""The one sentence type, and the Universal Dependencies inventories."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ..support.errors import InputError
from .conllu_lines import MAX_WORDS as MAX_WORDS
from .conllu_lines import NUMERALS, read_columns
from .conllu_lines import UNATTACHED as UNATTACHED
from .languages import translation_language

if TYPE_CHECKING:
    import conllu

T = TypeVar("T")

# fmt: off
TAGS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
)
LABELS = (
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound",
    "conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat",
    "goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan",
    "parataxis", "punct", "reparandum", "root", "vocative", "xcomp",
)
# fmt: on

_COMMENT = re.compile(r"#([^=:]+)[=:](.*)")


class Token(NamedTuple):
    """A stretch of the text as written, which stands for the words `start` to `stop - 1`."""

    form: str
    start: int
    stop: int
    space_after: bool


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence as CoNLL-U columns, with one item per syntactic word.

    A column that is `None` is `_` throughout. Change a sentence with `dataclasses.replace`.

    Attributes:
        heads: 0 for the root, otherwise the position of the head counted from 1, or `UNATTACHED`.
        other_lines: comments, multiword tokens and empty nodes, verbatim, each with the number
            of words that come before it.
        origin: `file:line` of the first line, for error messages.
        interlinear: whether it comes from FLEx, ELAN or Toolbox. A parser then keeps the tags
            that it has, and may fill the gaps in them, in the lemmas and in the features.
        from_text: whether its words were cut from plain text. Its parse is then marked as a guess.
        predicted: whether a parser in this process has marked it. No file records this.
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
    interlinear: bool = field(default=False, compare=False)
    from_text: bool = field(default=False, compare=False)
    predicted: bool = field(default=False, compare=False)

    def __len__(self) -> int:
        return len(self.words)

    def tokens(self) -> list[Token]:
        """Gives the tokens as written: French `du` is one token for the two words `de le`."""
        multiword = {}
        for position, line in self.other_lines:
            if line[:1].isdigit() and "-" in (cells := line.split("\t"))[0]:
                multiword[position] = (cells[1], int(cells[0].partition("-")[2]), cells[-1])
        misc = self.misc or ("_",) * len(self)
        tokens, start = [], 0
        while start < len(self.words):
            form, stop, notes = multiword.get(start) or (self.words[start], start + 1, misc[start])
            tokens.append(Token(form, start, stop, "SpaceAfter=No" not in notes))
            start = stop
        return tokens

    @property
    def text(self) -> str:
        """The sentence's text: its tokens, each followed by a space unless `SpaceAfter=No`."""
        return "".join(token.form + " " * token.space_after for token in self.tokens()).rstrip(" ")

    def comment(self, key: str) -> str | None:
        """Gives the value of `# key = value`, "" for a bare `# key`, or `None` for no comment."""
        for _, line in self.other_lines:
            name, _, value = line.partition("=")
            if name.startswith("#") and name[1:].strip() == key:
                return value.strip()
        return None

    def translations(self) -> dict[str, str]:
        """Gives the free translations by language, from comments like `# text_en`, `# text[spa]`.

        The codes are those of the shipped parsers, and "und" where the file names no language.
        """
        found: dict[str, str] = {}
        for _, line in self.other_lines:
            if match := _COMMENT.fullmatch(line):
                key, value = match[1].strip(), match[2].strip()
                if value not in ("", "_") and (language := translation_language(key, value)):
                    found.setdefault(language, value)
        return found

    def glosses(self) -> tuple[str, ...] | None:
        """Gives each word's `Gloss` in MISC, else its `MGloss`, else "".

        Gives `None` if no word has a gloss.
        """
        glosses = tuple(map(_gloss, self.misc or ()))
        return glosses if any(glosses) else None

    def place(self, index: int) -> str:
        """Gives `file:line` of the word at `index`, from 0, in a sentence read from CoNLL-U."""
        name, _, first = self.origin.rpartition(":")
        if self.interlinear or not first.isdecimal():
            return self.origin
        others = sum(position <= index for position, _ in self.other_lines)
        return f"{name}:{int(first) + index + others}"

    def to_token_list(self) -> "conllu.TokenList":
        """Converts the sentence to the `conllu` package's type, which parses FEATS and MISC."""
        import conllu

        return conllu.parse(format_conllu(self))[0]

    @staticmethod
    def from_token_list(tokens: "conllu.TokenList") -> "Sentence":
        """Makes a sentence from the `conllu` package's type."""
        lines = tokens.serialize().strip("\n").split("\n")
        return Sentence(*read_columns(lines, "<TokenList>", 1), "<TokenList>:1")


def _gloss(misc: str) -> str:
    values = dict(item.partition("=")[::2] for item in misc.split("|"))
    gloss = values.get("Gloss") or values.get("MGloss") or "_"
    return (
        "" if gloss == "_" else "\\".join(part.replace("\\p", "|") for part in gloss.split("\\\\"))
    )


def first_words(items: Sequence[T], limit: int, length: Callable[[Any], int] = len) -> list[T]:
    """Gives the longest run of sentences from the start that has at most `limit` words in all."""
    return [item for item, total in zip(items, accumulate(map(length, items))) if total <= limit]


def format_conllu(sentence: Sentence) -> str:
    """Gives the sentence's lines, with the blank one that ends it."""
    s, size = sentence, len(sentence.words)
    ids = NUMERALS[1 : size + 1] if size <= MAX_WORDS else map(str, range(1, size + 1))
    heads = None if s.heads is None else [f"{h}" if h >= 0 else "_" for h in s.heads]
    columns = (s.words, s.lemmas, s.tags, s.xpos, s.feats, heads, s.labels, s.deps, s.misc)
    unfilled = ("_",) * size
    try:
        rows = zip(ids, *[unfilled if c is None else c for c in columns], strict=True)
        lines = list(map("\t".join, rows))
    except ValueError:
        raise InputError(f"{s.origin}: the columns of this sentence differ in length") from None
    for position, line in reversed(s.other_lines):
        lines.insert(position, line)
    text = "\n".join(lines)
    if text.count("\n") != len(lines) - 1 or "\t" in "".join(s.words) or "\r" in text:
        raise InputError(f"{s.origin}: CoNLL-U cannot hold a tab or a line end inside a word")
    return text + "\n\n"
