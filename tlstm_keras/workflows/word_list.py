"""The words of some texts whose tags would teach a parser the most."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from ..corpus import TAGS, Sentence
from ..corpus.lexicon import WordRow
from ..corpus.spelling import lower, normalise
from ..parsing import BatchedParser, Parser
from ..support.errors import InputError

# A transferred parser is often sure and wrong, so every use of a word counts for at least this
# much. Chosen on the tuning half of the field set.
_LEAST_DOUBT = 0.3
_BEST_EXAMPLE_WORDS = 8


@dataclass
class _Uses:
    spellings: Counter[str] = field(default_factory=Counter)
    tags: np.ndarray = field(default_factory=lambda: np.zeros(len(TAGS)))
    example: Sentence | None = None

    def doubt(self) -> float:
        """Estimates the number of this word's uses that are tagged wrongly."""
        count = self.spellings.total()
        return count - self.tags.max() + _LEAST_DOUBT * count

    def row(self) -> WordRow:
        # A capital counts as the word's own only if the word always has it.
        word = min(self.spellings, key=lambda form: (form != lower(form), -self.spellings[form]))
        guess = TAGS[self.tags.argmax()]
        if guess != "PROPN":
            word = lower(word)
        assert self.example is not None
        return WordRow(word, guess, self.spellings.total(), self.example.text)


def words_to_tag(parser: Parser, sentences: Iterable[Sentence], count: int = 100) -> list[WordRow]:
    """Lists the words whose tags would help most: those the parser may most often tag wrongly.

    Punctuation, numbers and the words that have a tag in the texts or the lexicon are left out.
    """
    if count < 1:
        raise InputError(f"the number of words must be at least 1, got {count}")
    found: defaultdict[str, _Uses] = defaultdict(_Uses)
    for sentence, given, beliefs in _tag_beliefs(parser, sentences):
        for word, tag, belief in zip(sentence.words, given, beliefs):
            if tag == "_" and any(map(str.isalpha, word)):
                uses = found[lower(normalise(word))]
                uses.spellings[word] += 1
                uses.tags += belief
                uses.example = min(filter(None, (uses.example, sentence)), key=_unusual_length)
    lexicon = parser.description.lexicon if isinstance(parser, BatchedParser) else None
    rows = (uses.row() for uses in sorted(found.values(), key=_Uses.doubt, reverse=True))
    unlisted = (row for row in rows if not (lexicon and lexicon.has_tags_for(row.word)))
    return [row for row, _ in zip(unlisted, range(count))]


def _unusual_length(sentence: Sentence) -> int:
    return abs(len(sentence) - _BEST_EXAMPLE_WORDS)


def _tag_beliefs(
    parser: Parser, sentences: Iterable[Sentence]
) -> Iterator[tuple[Sentence, Iterable[str], np.ndarray]]:
    """Yields each sentence with its given tags and its `(w, 17)` tag probabilities."""
    for tasks in parser.tasks(sentences):
        if isinstance(parser, BatchedParser):
            beliefs = [belief.tags for belief in parser.beliefs(tasks)]
        else:
            parses = parser.parse([sentence for sentence, _ in tasks])
            beliefs = [np.equal.outer(s.tags or ["_"] * len(s), TAGS) for s in parses]
        for (sentence, evidence), belief in zip(tasks, beliefs):
            yield sentence, evidence.tags or "_" * len(sentence), belief
