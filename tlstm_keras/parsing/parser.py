"""The base class of all parsers. A subclass supplies only `_analyse_chunks`."""

import abc
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .. import trees
from ..corpus import MAX_WORDS, Sentence, Tokenizer
from ..description import Manifest
from ..support.errors import InputError
from ..support.progress import log
from .confidence import with_confidence
from .requests import Keeping, Request, requests
from .scores import Evidence

# Enough words to fill batches of like length, and few enough to keep memory flat.
_CHUNK_WORDS = 50_000
_CHUNK_CELLS = 8_000_000
_MOST_TAGS_NAMED = 10
# With more words in trees than this, a transferred parser's arcs are trusted as any other's are.
_FEW_TREE_WORDS = 8_000

Text = str | Iterable[Sentence | Sequence[str]]
Task = tuple[Sentence, Evidence]
"""A sentence to parse, and what is known of it."""

Adviser = Callable[[list[Task]], list[Task]]
"""A function that adds evidence, such as a lexicon's, to some tasks."""


class Analysis(NamedTuple):
    """A parsed sentence and the arc scores behind its tree.

    `scores` is float32, `w × (w+1)`: row = dependent, column = head, column 0 = root. They are
    finite log-potentials, so `trees.marginals(scores)` gives each arc's probability.
    """

    sentence: Sentence
    scores: np.ndarray


class Parser(abc.ABC):
    """Tags and parses sentences, and fills the other columns that it was trained on.

    Attributes:
        manifest: how it was made, as far as that is known.
        known_tags: the tags that it can make use of when they are given to it.
        advisers: its sources of evidence apart from its scores, such as a lexicon.
    """

    tokenizer: Tokenizer
    manifest = Manifest()
    known_tags: Collection[str] = ()
    advisers: Sequence[Adviser] = ()

    def parse(
        self,
        text: Text,
        *,
        keep_tags: bool = False,
        keep_arcs: bool = False,
        decoder: str | None = None,
        confidence: bool = False,
    ) -> list[Sentence]:
        """Parses raw text, or sentences, each a `Sentence` or a list of words.

        Lemmas and features are each filled in only if no sentence has any. Parses of text, words
        and interlinear sentences get comments that mark them as guesses. In a sentence that has
        such marks, only the guesses are replaced.

        Args:
            keep_tags: use the sentences' own tags, and predict only those that are missing.
            keep_arcs: use the sentences' own heads and labels, and predict only the rest.
            decoder: a name in `trees.DECODERS`, in place of the model's own decoder.
            confidence: put the chance that each head is right in MISC, as `Confidence=0.987`, and
                mark every parse as a guess.
        """
        whole = text if isinstance(text, str) else list(text)
        parses = self.stream(
            whole, keep_tags=keep_tags, keep_arcs=keep_arcs, decoder=decoder, confidence=confidence
        )
        return list(parses)

    def stream(
        self,
        text: Text,
        *,
        keep_tags: bool = False,
        keep_arcs: bool = False,
        decoder: str | None = None,
        confidence: bool = False,
        closed_columns: Collection[str] = (),
        marked_files: Collection[str] = (),
    ) -> Iterator[Sentence]:
        """Does the same as `parse` for input of any size, reading and yielding as it goes.

        It looks only about 50,000 words ahead in an iterator. The last two arguments tell it about
        the rest of the input.

        Args:
            closed_columns: `lemmas` or `feats`, if the input is known to have some.
            marked_files: the names of the input's files that are known to have marks.
        """
        keeping = Keeping(
            keep_tags, keep_arcs, frozenset(closed_columns), frozenset(marked_files), confidence
        )
        sentences: Iterable[Sentence]
        if isinstance(text, str):
            sentences = self.tokenizer.split(text)
        elif isinstance(text, Sequence):
            sentences = list(map(_sentence, text))
            keeping = keeping.having_seen(sentences)
        else:
            sentences = map(_sentence, text)
        for request, (parsed, scores) in self._answers(sentences, keeping, decoder):
            if confidence and not request.is_checked:
                scores, heads = request.conditioned(scores), request.evidence.heads
                parsed = with_confidence(parsed, scores, heads, self._knows_few_trees)
            yield request.result(parsed)

    @property
    def _knows_few_trees(self) -> bool:
        words = self.manifest.tree_words
        return words is not None and words <= _FEW_TREE_WORDS

    def analyse(
        self,
        sentences: Iterable[Sentence],
        *,
        keep_tags: bool = False,
        keep_arcs: bool = False,
        decoder: str | None = None,
        closed_columns: Collection[str] = (),
    ) -> Iterator[Analysis]:
        """Streams each sentence's parse together with its arc scores, in order.

        The scores are adjusted so that a kept head is certain.
        """
        keeping = Keeping(keep_tags, keep_arcs, frozenset(closed_columns))
        return (
            Analysis(request.result(parsed), request.conditioned(scores))
            for request, (parsed, scores) in self._answers(sentences, keeping, decoder)
        )

    def analyse_tasks(self, tasks: list[Task]) -> list[Analysis]:
        """Parses what `tasks` gave, with any evidence that the caller has added."""
        return list(self._analyse_chunks(iter([tasks]), None))

    @abc.abstractmethod
    def _analyse_chunks(
        self, chunks: Iterator[list[Task]], decoder: str | None
    ) -> Iterator[Analysis]:
        """Analyses sentences of valid length, in order. A chunk is small enough to do at once."""

    def tasks(
        self,
        sentences: Iterable[Sentence],
        keep_tags: bool = False,
        closed_columns: Collection[str] = (),
        keep_arcs: bool = False,
    ) -> Iterator[list[Task]]:
        """Yields the sentences in chunks, each sentence with all the evidence on it."""
        keeping = Keeping(keep_tags, keep_arcs, frozenset(closed_columns))
        useless: set[str] = set()
        return (self._advised(chunk, useless) for chunk in requests(_chunks(sentences), keeping))

    def _answers(
        self, sentences: Iterable[Sentence], keeping: Keeping, decoder: str | None
    ) -> Iterator[tuple[Request, Analysis]]:
        """Pairs each sentence's request with its analysis, which has no marks yet."""
        if decoder is not None and decoder not in trees.DECODERS:
            raise InputError(f"no decoder {decoder!r}: choose from {', '.join(trees.DECODERS)}")
        waiting: deque[Request] = deque()
        useless: set[str] = set()

        def tasks() -> Iterator[list[Task]]:
            for chunk in requests(_chunks(sentences), keeping):
                waiting.extend(chunk)
                yield self._advised(chunk, useless)

        return ((waiting.popleft(), answer) for answer in self._analyse_chunks(tasks(), decoder))

    def _advised(self, chunk: list[Request], useless_tags: set[str]) -> list[Task]:
        tasks = [(request.sentence, request.evidence) for request in chunk]
        self._name_useless_tags(tasks, useless_tags)
        for adviser in self.advisers:
            tasks = adviser(tasks)
        return tasks

    def _name_useless_tags(self, tasks: list[Task], named: set[str]) -> None:
        """Logs the given tags that the model lacks, each once, and adds them to `named`."""
        passed = {"_", *self.known_tags, *named}
        places: dict[str, str] = {}
        for sentence, evidence in tasks:
            if evidence.tags is not None and not passed.issuperset(evidence.tags):
                for index, tag in enumerate(evidence.tags):
                    if tag not in passed and tag not in places:
                        places[tag] = sentence.place(index)
        if places:
            named.update(places)
            log.warning(
                "%s: the model does not know the tags %s%s. They are kept, but are of no use to "
                "the parser, which knows %s",
                next(iter(places.values())),
                ", ".join(map(repr, list(places)[:_MOST_TAGS_NAMED])),
                " and more" * (len(places) > _MOST_TAGS_NAMED),
                " ".join(self.known_tags) or "none",
            )


def check_length(sentence: Sentence) -> None:
    """Refuses a sentence that no parser can take."""
    if not 0 < len(sentence) <= MAX_WORDS:
        raise InputError(
            f"{sentence.origin}: a sentence must have 1 to {MAX_WORDS} words, "
            f"and this one has {len(sentence)}"
        )


def _sentence(item: Sentence | Sequence[str]) -> Sentence:
    if isinstance(item, str):
        raise InputError(
            f"expected a sentence as a list of words, got the string {item!r}; "
            "pass raw text as one string, or words as [['a', 'b'], ...]"
        )
    return item if isinstance(item, Sentence) else Sentence(tuple(item), from_text=True)


def _chunks(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    chunk: list[Sentence] = []
    words = cells = 0
    for sentence in sentences:
        check_length(sentence)
        chunk.append(sentence)
        words += len(sentence)
        cells += len(sentence) ** 2
        if words >= _CHUNK_WORDS or cells >= _CHUNK_CELLS:
            yield chunk
            chunk, words, cells = [], 0, 0
    if chunk:
        yield chunk
