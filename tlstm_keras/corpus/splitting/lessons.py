"""Turning a treebank into what each of the splitters learns from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from ..sentence import Sentence, first_words
from .chunks import last_word, single_spaced
from .multiword import Tokens
from .treebank_text import chunks_of, multiword_tokens, spaced_tokens
from .unspaced import parted, unspaced_scripts
from .writing import WritingSystem

_MAX_WORDS = 300_000  # More than English EWT has, which takes five seconds.
_SENTENCES_A_TEXT = 50


class FoldedText(NamedTuple):
    """Sentences joined into running text, so that the splitter sees the gaps between them.

    Attributes:
        chunks: as `WritingSystem.fold` leaves them.
        glued: the indices of the chunks that have no space before them.
        ends: the index after each sentence's last chunk.
    """

    chunks: list[str]
    glued: set[int]
    ends: list[int]


class Lessons:
    """The training data of the splitters: a treebank's running text, with the correct cuts.

    Attributes:
        trees: the treebank's first `_MAX_WORDS` words, without the trees that have an empty word.
        unspaced: the letters that are written without spaces, as a key of `UNSPACED_LETTERS`.
    """

    def __init__(self, treebank: Sequence[Sentence], unspaced: str | None) -> None:
        whole = [tree for tree in treebank if len(tree) and all(map(single_spaced, tree.words))]
        self.trees = first_words(whole, _MAX_WORDS)
        self._tokens = list(spaced_tokens(self.trees))
        self.unspaced = unspaced or unspaced_scripts(self._tokens)
        # For each sentence, the stretches between its spaces, each as chunks of tokens.
        self._phrases = [
            [parted(phrase, self.unspaced) for phrase in chunks_of(tokens)]
            for tokens in self._tokens
        ]
        self._chunks = [list(chain.from_iterable(phrases)) for phrases in self._phrases]

    def chunks(self) -> Counter[tuple[tuple[str, ...], bool]]:
        """Counts each chunk's tokens, with whether it ends its sentence."""
        return Counter((tuple(c), c is chunks[-1]) for chunks in self._chunks for c in chunks)

    def texts(self, writing: WritingSystem) -> Iterator[FoldedText]:
        for start in range(0, len(self._phrases), _SENTENCES_A_TEXT):
            phrases = list(chain.from_iterable(self._phrases[start : start + _SENTENCES_A_TEXT]))
            chunks = ["".join(chunk) for phrase in phrases for chunk in phrase]
            glued = set(range(len(chunks))) - set(accumulate(map(len, phrases), initial=0))
            ends = accumulate(map(len, self._chunks[start : start + _SENTENCES_A_TEXT]))
            yield FoldedText(writing.fold(" ".join(chunks)).split(" "), glued, list(ends))

    def token_ends(self, texts: Sequence[FoldedText]) -> Counter[tuple[str, bool, tuple[int, ...]]]:
        """Counts (a folded chunk, whether it is at its sentence's end, where its tokens end)."""
        folded = chain.from_iterable(text.chunks for text in texts)
        counts: Counter[tuple[str, bool, tuple[int, ...]]] = Counter()
        for chunks in self._chunks:
            keys = [next(folded) for _ in chunks]
            last = last_word(keys)
            for index, (key, tokens) in enumerate(zip(keys, chunks)):
                if not key.isalpha():
                    counts[key, index >= last, tuple(accumulate(map(len, tokens)))] += 1
        return counts

    def multiword(self) -> list[Tokens]:
        return [
            ([token.form for token in tokens], multiword_tokens(tree, tokens))
            for tree, tokens in zip(self.trees, self._tokens)
        ]

    def words_and_spaces(self) -> list[list[str]]:
        """Gives each sentence's tokens, with each space as a token of its own."""
        return [
            [word for phrase in phrases for word in [" ", *chain.from_iterable(phrase)]][1:]
            for phrases in self._phrases
            if phrases
        ]
