"""Splitting raw text into sentences and words."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, Self

from ..support.formats import Format
from .sentence import Sentence, Token, first_words
from .splitting.chunks import CACHE_SIZE, describe, single_spaced
from .splitting.lexicon import TreebankLexicon
from .splitting.multiword import Expander
from .splitting.paragraphs import paragraphs
from .splitting.sentence_ends import sentence_ends, train_sentence_ends
from .splitting.token_ends import token_ends, train_token_ends
from .splitting.treebank_text import spaced_tokens
from .splitting.writing import WritingSystem
from .splitting.writing_evidence import writing_from_text, writing_from_tokens

SPLITTING_VERSION = 2
"""Goes up whenever the same text, with the same stored tokeniser or none, is split otherwise."""

# Stored weights mean something only with the features they were learned for: a change to those
# needs a new version. Version 2 added what is known of the writing system.
_FORMAT = Format("tokeniser", {1: lambda config: {**config, "version": 2, "writing": {}}})
_LONGEST_SENTENCE = 200
_PIECE_LENGTHS = range(30, 101)
_MAX_TRAINING_WORDS = 300_000
_SENTENCES_A_TEXT = 50
_JOINED = "SpaceAfter=No"
_LINE_END = re.compile(r"\r\n?|\n")


class Tokenizer:
    """`Tokenizer()` follows rules that suit any script with spaces; `train` learns a treebank's.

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
        self._cut_chunk = functools.lru_cache(CACHE_SIZE)(self._cut_new_chunk)

    def get_config(self) -> dict[str, Any]:
        """All that `from_config` needs, as JSON values."""
        return self._config

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(config)

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Any]]]:
        return type(self), (self._config,)  # A copy starts with empty caches.

    @classmethod
    def from_text(cls, verses: Iterable[str]) -> Self:
        """Learns from untokenised verses or paragraphs which marks are letters, and which stops."""
        writing = writing_from_text([verse for verse in map(single_spaced, verses) if verse])
        return cls({"version": _FORMAT.version, "writing": writing.get_config()})

    @classmethod
    def train(cls, treebank: Sequence[Sentence]) -> Self:
        """Learns where a treebank ends its sentences and tokens, and its multiword tokens."""
        return cls().updated(treebank)

    def updated(self, treebank: Sequence[Sentence]) -> Self:
        """A tokeniser that has learned from these trees, and keeps all they do not contradict."""
        treebank = [
            sentence
            for sentence in treebank
            if len(sentence) and all(map(str.strip, sentence.words))
        ]
        treebank = first_words(treebank, _MAX_TRAINING_WORDS)
        spaced = list(spaced_tokens(treebank))
        chunked = list(map(_chunks_of, spaced))
        uses = Counter((tuple(c), c is sentence[-1]) for sentence in chunked for c in sentence)
        writing = writing_from_tokens(uses, self._writing, self._lexicon.punctuation)
        texts = []
        cuts: Counter[tuple[str, bool, tuple[int, ...]]] = Counter()
        # The treebank's paragraphs are run together, as their ends are good examples too.
        for start in range(0, len(spaced), _SENTENCES_A_TEXT):
            sentences = chunked[start : start + _SENTENCES_A_TEXT]
            text = " ".join("".join(chunk) for sentence in sentences for chunk in sentence)
            folded = writing.fold(text).split(" ")
            ends = list(accumulate(map(len, sentences)))
            texts.append((folded, ends))
            for sentence, end in zip(sentences, ends):
                keys = folded[end - len(sentence) : end]
                last = _last_word(keys)
                for index, (key, chunk) in enumerate(zip(keys, sentence)):
                    if not key.isalpha():
                        cuts[key, index >= last, tuple(accumulate(map(len, chunk)))] += 1
        lexicon = self._lexicon.updated(treebank, " ".join(" ".join(keys) for keys, _ in texts))
        multiword = [
            ([token.form for token in tokens], _multiword_tokens(sentence, tokens))
            for sentence, tokens in zip(treebank, spaced)
        ]
        return type(self)(
            {
                "version": _FORMAT.version,
                "writing": writing.get_config(),
                "vocabulary": lexicon.get_config(),
                "sentences": train_sentence_ends(texts, lexicon, self._sentence_weights),
                "tokens": train_token_ends(cuts, lexicon, self._token_weights),
                "multiword": self._expander.updated(multiword, lexicon).get_config(),
            }
        )

    def split(self, text: str | Iterable[str], origin: str = "<text>") -> Iterator[Sentence]:
        """Streams the sentences of a text, or of the lines of one.

        The words are in NFC, as CoNLL-U demands, and otherwise as they were written.
        """
        count = 0
        lines = _LINE_END.split(text) if isinstance(text, str) else text
        for paragraph in paragraphs(lines, self._writing.ends_with_stop):
            joined = " ".join(line for _, line in paragraph)
            chunks, keys = joined.split(" "), self._writing.fold(joined).split(" ")
            numbers = [number for number, line in paragraph for _ in range(line.count(" ") + 1)]
            ends = sentence_ends(keys, self._sentence_weights, self._lexicon)
            for start, end in pairwise([0, *ends]):
                tokens, misc = self._cut_chunks(chunks[start:end], keys[start:end])
                for first, stop in _pieces(tokens, misc):
                    count += 1
                    place = f"{origin}:{numbers[start]}"
                    yield self._sentence(tokens[first:stop], misc[first:stop], count, place)
                    start += misc[first:stop].count("_")

    def _cut_chunks(self, chunks: list[str], keys: list[str]) -> tuple[list[str], list[str]]:
        """The tokens of a sentence and their MISC."""
        tokens: list[str] = []
        misc: list[str] = []
        last = _last_word(keys)
        for index, chunk in enumerate(chunks):
            if keys[index].isalpha():
                tokens.append(chunk)
                misc.append("_")
            else:
                cut = self._cut_chunk(chunk, keys[index], index >= last)
                tokens += cut
                misc += [_JOINED] * (len(cut) - 1) + ["_"]
        return tokens, misc

    def _cut_new_chunk(self, chunk: str, key: str, last: bool) -> list[str]:
        ends = token_ends(key, last, self._token_weights, self._lexicon)
        return [chunk[start:end] for start, end in pairwise([0, *ends])]

    def _sentence(self, tokens: list[str], misc: list[str], count: int, origin: str) -> Sentence:
        text = "".join([t + " " if m == "_" else t for t, m in zip(tokens, misc)]).rstrip(" ")
        other_lines = [(0, f"# sent_id = {count}"), (0, f"# text = {text}")]
        added = 0
        for index, words in (self._expander.expand(tokens) if self._expander else {}).items():
            at = index + added
            cells = [f"{at + 1}-{at + len(words)}", tokens[at], *"_______", misc[at]]
            other_lines.append((at, "\t".join(cells)))
            tokens[at : at + 1], misc[at : at + 1] = words, ["_"] * len(words)
            added += len(words) - 1
        return Sentence(
            tuple(tokens), misc=tuple(misc), other_lines=tuple(other_lines), origin=origin
        )


def _last_word(chunks: Sequence[str]) -> int:
    index = len(chunks) - 1
    while index > 0 and not describe(chunks[index]).core:
        index -= 1
    return index


def _pieces(tokens: Sequence[str], misc: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Cuts text that has no sentence ends into spans that parse well, at a pause if possible."""

    def strength(stop: int) -> tuple[bool, bool, bool, int]:
        mark = tokens[stop - 1]
        return misc[stop - 1] == "_", mark in ".!?;:؛", mark in ",،", stop

    start = 0
    longest = _LONGEST_SENTENCE if len(tokens) <= _LONGEST_SENTENCE else _PIECE_LENGTHS[-1] + 20
    while len(tokens) - start > longest:
        stop = max((start + length for length in _PIECE_LENGTHS), key=strength)
        yield start, stop
        start = stop
    yield start, len(tokens)


def _chunks_of(tokens: Sequence[Token]) -> list[list[str]]:
    """The tokens, grouped by the spaces between them. A token with a space inside is two."""
    chunks: list[list[str]] = [[]]
    for token in tokens:
        for index, part in enumerate(single_spaced(token.form).split(" ")):
            if index:
                chunks.append([])
            chunks[-1] += [part] if part else []
        if token.space_after:
            chunks.append([])
    return [chunk for chunk in chunks if chunk]


def _multiword_tokens(sentence: Sentence, tokens: Sequence[Token]) -> dict[int, str]:
    spans = {
        i: sentence.words[t.start : t.stop] for i, t in enumerate(tokens) if t.stop - t.start > 1
    }
    return {
        index: unicodedata.normalize("NFC", " ".join(words))
        for index, words in spans.items()
        if all(word.split() == [word] for word in words)
    }
