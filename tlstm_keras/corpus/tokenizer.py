"""Splitting raw text into sentences and words."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

from ..support.formats import Format
from .sentence import Sentence
from .splitting.chunks import LONGEST_CHUNK, Memo, last_word, single_spaced
from .splitting.lessons import Lessons
from .splitting.lexicon import TreebankLexicon
from .splitting.multiword import Expander
from .splitting.paragraphs import LineJoiner
from .splitting.sentence_ends import sentence_ends, train_sentence_ends
from .splitting.token_ends import token_ends, train_token_ends
from .splitting.unspaced import gaps_after_stops, pieces_of
from .splitting.writing import WritingSystem
from .splitting.writing_evidence import writing_from_text, writing_from_tokens

if TYPE_CHECKING:
    from .splitting.segmenter import Segmenter

SPLITTING_VERSION = 2
"""The version of the splitting code. Raise it when the same tokeniser splits a text differently."""

# Stored weights mean something only with the features they were learned for: a change to those
# needs a new version. Version 2 added the writing system and the segmenter.
_FORMAT = Format("tokeniser", {1: lambda config: {**config, "version": 2, "writing": {}}})
# A sentence with more tokens is cut into pieces, as parsers do badly on such lengths.
_LONGEST_SENTENCE = 200
_PIECE_LENGTHS = range(30, 101)
_LONGEST_LAST_PIECE = 120
# A very long line is read in parts. This many sentences at the end of a part may be incomplete, so
# they are split again together with the next part.
_UNSURE_SENTENCES = 2
_JOINED = "SpaceAfter=No"
_LINE_END = re.compile(r"\r\n?|\n")


class Tokenizer:
    """Splits raw text into sentences and words.

    `Tokenizer()` follows rules that suit any script with spaces. `Tokenizer.train` learns the
    conventions of a treebank.

    >>> [sentence.words for sentence in Tokenizer().split("T'eh mie. Cre'n-fa?")]
    [("T'eh", 'mie', '.'), ("Cre'n-fa", '?')]
    """

    def __init__(self, config: dict[str, Any] | None = None) -> None:
        config = config or {"version": _FORMAT.version}
        self._config = config = _FORMAT.migrated(config, config.get("version"))
        self._writing = WritingSystem(config.get("writing", {}))
        self._lexicon = TreebankLexicon.from_config(config.get("vocabulary", {}))
        self._sentence_weights = config.get("sentences", {})
        self._token_weights = config.get("tokens", {})
        self._expander = Expander(config.get("multiword", {}), self._lexicon)
        self._joiner = LineJoiner(self._writing.ends_with_stop, self._lexicon.unspaced)
        self._segmenter = None
        if config.get("segmenter"):
            self._segmenter = _segmenter_class().from_config(config["segmenter"])
        self._tokens_of = Memo(self._cut_chunk)

    def get_config(self) -> dict[str, Any]:
        """Gives all that `from_config` needs, as JSON values."""
        return self._config

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(config)

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Any]]]:
        return type(self), (self._config,)  # A copy starts with empty caches.

    @classmethod
    def from_text(cls, verses: Iterable[str]) -> Self:
        """Learns from raw verses or paragraphs which marks are letters and which end sentences."""
        writing = writing_from_text([verse for verse in map(single_spaced, verses) if verse])
        return cls({"version": _FORMAT.version, "writing": writing.get_config()})

    @classmethod
    def train(cls, treebank: Sequence[Sentence]) -> Self:
        """Learns where a treebank ends its sentences and tokens, and its multiword tokens."""
        return cls().updated(treebank)

    def updated(self, treebank: Sequence[Sentence]) -> Self:
        """Gives a new tokeniser that follows these trees, and this one where they are silent."""
        lessons = Lessons(treebank, self._lexicon.unspaced)
        writing = writing_from_tokens(lessons.chunks(), self._writing, self._lexicon.punctuation)
        texts = list(lessons.texts(writing))
        folded = " ".join(" ".join(text.chunks) for text in texts)
        lexicon = self._lexicon.updated(lessons.trees, folded, lessons.unspaced)
        config = {
            "version": _FORMAT.version,
            "writing": writing.get_config(),
            "vocabulary": lexicon.get_config(),
            "sentences": train_sentence_ends(texts, lexicon, self._sentence_weights),
            "tokens": train_token_ends(lessons.token_ends(texts), lexicon, self._token_weights),
            "multiword": self._expander.updated(lessons.multiword(), lexicon).get_config(),
        }
        if lessons.unspaced:
            segmenter = self._segmenter or _segmenter_class()(lessons.unspaced)
            config["segmenter"] = segmenter.updated(lessons.words_and_spaces()).get_config()
        return type(self)(config)

    def split(self, text: str | Iterable[str], origin: str = "<text>") -> Iterator[Sentence]:
        """Streams the sentences of a text, or of the lines of one.

        The words are in NFC, as CoNLL-U demands, and otherwise as they were written.
        """
        lines = _LINE_END.split(text) if isinstance(text, str) else text
        count, held = 0, ""
        for paragraph in self._joiner.paragraphs(lines):
            whole = (held + paragraph.text).strip(" ")
            sentences = list(self._split_paragraph(whole)) if whole else []
            if paragraph.goes_on is not None:
                del sentences[-_UNSURE_SENTENCES:]
            offset = 0
            for tokens, misc in sentences:
                written = "".join([t + " " if m == "_" else t for t, m in zip(tokens, misc)])
                line = paragraph.line_numbers[bisect_right(paragraph.line_starts, offset) - 1]
                count, offset = count + 1, offset + len(written)
                yield self._sentence(tokens, misc, written.rstrip(" "), count, f"{origin}:{line}")
            held = "" if paragraph.goes_on is None else whole[offset:] + paragraph.goes_on

    def _split_paragraph(self, text: str) -> Iterator[tuple[list[str], list[str]]]:
        """Yields the tokens of each sentence of a paragraph, and their MISC values."""
        chunks, keys, glued = self._chunks(text)
        ends = sentence_ends(keys, glued, self._sentence_weights, self._lexicon)
        for start, end in pairwise([0, *ends]):
            tokens: list[str] = []
            misc: list[str] = []
            last = start + last_word(keys[start:end])
            for index, key in enumerate(keys[start:end], start):
                if key.isalpha():
                    tokens.append(chunks[index])
                    misc.append("_")
                else:
                    cut, cut_misc = self._tokens_of[chunks[index], key, index >= last]
                    tokens += cut
                    misc += cut_misc
                if glued and index + 1 in glued:
                    misc[-1] = _JOINED
            if len(tokens) <= _LONGEST_SENTENCE:
                yield tokens, misc
            else:
                yield from ((tokens[a:b], misc[a:b]) for a, b in _pieces(tokens, misc))

    def _chunks(self, text: str) -> tuple[list[str], list[str], set[int]]:
        """Cuts a paragraph into chunks, mostly at its spaces.

        Gives the chunks, their forms after `WritingSystem.fold`, and the indices of the chunks that
        have no space before them.
        """
        folded = self._writing.fold(text)
        gaps = set() if folded.isascii() else set(gaps_after_stops(text, folded))
        if self._segmenter:
            gaps.update(self._segmenter.gaps(text))
        chunks = text.split(" ")
        if not gaps and (len(text) <= LONGEST_CHUNK or max(map(len, chunks)) <= LONGEST_CHUNK):
            return chunks, folded.split(" "), set()
        chunks, keys, glued = [], [], set()
        for start, end in pairwise([0, *sorted(gaps), len(text)]):
            for chunk in text[start:end].split(" "):
                for piece in pieces_of(chunk):
                    if start and text[start - 1] != " ":
                        glued.add(len(chunks))
                    chunks.append(piece)
                    keys.append(folded[start : start + len(piece)])
                    start += len(piece)
                start += 1
        return chunks, keys, glued

    def _cut_chunk(self, chunk: str, key: str, last: bool) -> tuple[list[str], list[str]]:
        ends = token_ends(key, last, self._token_weights, self._lexicon)
        tokens = [chunk[start:end] for start, end in pairwise([0, *ends])]
        return tokens, [_JOINED] * (len(tokens) - 1) + ["_"]

    def _sentence(
        self, tokens: list[str], misc: list[str], text: str, count: int, origin: str
    ) -> Sentence:
        other_lines = [(0, f"# sent_id = {count}"), (0, f"# text = {text}")]
        added = 0
        for index, words in (self._expander.expand(tokens) if self._expander else {}).items():
            at = index + added
            cells = [f"{at + 1}-{at + len(words)}", tokens[at], *"_______", misc[at]]
            other_lines.append((at, "\t".join(cells)))
            tokens[at : at + 1], misc[at : at + 1] = words, ["_"] * len(words)
            added += len(words) - 1
        return Sentence(
            tuple(tokens),
            misc=tuple(misc),
            other_lines=tuple(other_lines),
            origin=origin,
            from_text=True,
        )


def _segmenter_class() -> "type[Segmenter]":
    """Imports `Segmenter` on demand, because it loads NumPy and numba, which are slow to start."""
    from .splitting.segmenter import Segmenter

    return Segmenter


def _pieces(tokens: Sequence[str], misc: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Cuts an overlong sentence into spans that parse well, at punctuation if possible."""

    def strength(stop: int) -> tuple[bool, bool, bool, int]:
        mark = tokens[stop - 1]
        is_open = misc[stop - 1] == "_" or mark in "；，、"
        return is_open, mark in ".!?;:؛；", mark in ",،，", stop

    start = 0
    while len(tokens) - start > _LONGEST_LAST_PIECE:
        stop = max((start + length for length in _PIECE_LENGTHS), key=strength)
        yield start, stop
        start = stop
    yield start, len(tokens)
