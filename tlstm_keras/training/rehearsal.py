"""The second round of tuning: a parser learns its own parses of the texts and the Bible."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .. import trees
from ..advising.conventions import Conventions
from ..corpus import Sentence
from ..corpus.example import Example
from ..outputs import WORD_OUTPUTS
from ..parsing import Analysis, BatchedParser
from ..parsing.parser import Task
from .tuning import Tuning

# These were chosen on the same trees as `Tuning`. A vote of this size doubles the odds of its
# choice, and the weights say how much those odds count against the tuned parser's own.
_TELLING_VOTE = 0.05
_HEAD_WEIGHT, _TAG_WEIGHT, _LABEL_WEIGHT = 0.7, 1.5, 1.0
# A label is learnt if its arc and its word's tag together are at least this probable.
_LEAST_LABEL_TRUST = 0.6


@dataclass(frozen=True)
class Rehearsal:
    """The text that a parser parses and then learns, after a first round on the trees alone.

    Attributes:
        texts: the unchecked sentences, with any translations, glosses and tags of the user's.
        bible: sentences with the sources' votes.
        conventions: how the trees differ from the parses of the transferred parser.
        tagged: sentences of which the user has given no head or label, but other columns.
    """

    how: Tuning
    texts: Sequence[Sentence] = ()
    bible: Sequence[Example] = ()
    conventions: Conventions = field(default_factory=Conventions)
    tagged: Sequence[Example] = ()

    @property
    def sentences(self) -> list[Sentence]:
        """The sentences of `examples`, in the same order, before they are parsed."""
        return [*self.texts, *(example.sentence for example in (*self.bible, *self.tagged))]

    def examples(self, teacher: BatchedParser) -> list[Example]:
        """Parses the texts and the Bible with all the evidence, and gives the parses as votes."""
        sentences = [*self.texts, *(example.sentence for example in self.bible)]
        chunks = teacher.tasks(sentences, keep_tags=True, closed_columns=WORD_OUTPUTS)
        tasks = [task for chunk in chunks for task in chunk]
        tasks[len(self.texts) :] = map(self._with_votes, tasks[len(self.texts) :], self.bible)
        known_form = teacher.description.orthography.known_form
        forms = [[known_form(word).lower() for word in sentence.words] for sentence in sentences]
        tags = _steadied([belief.tags for belief in teacher.beliefs(tasks)], forms)
        return [*map(_as_example, teacher.analyse_tasks(tasks), tags), *self.tagged]

    def _with_votes(self, task: Task, verse: Example) -> Task:
        """Adds the sources' votes, in the conventions of the trees, to a sentence's evidence."""
        (sentence, evidence), votes = task, verse.votes
        weighted = evidence.with_weights(
            _HEAD_WEIGHT * _log_odds(votes["heads"]),
            _TAG_WEIGHT * _log_odds(self.conventions.own_tags(votes["tags"])),
            _LABEL_WEIGHT * _log_odds(self.conventions.own_labels(votes["labels"])),
        )
        return sentence, weighted


def _log_odds(votes: np.ndarray) -> np.ndarray:
    return np.log1p(votes / _TELLING_VOTE)


def _steadied(tags: Sequence[np.ndarray], forms: Sequence[Sequence[str]]) -> list[np.ndarray]:
    """Moves each word's tag probabilities, `(w, 17)`, towards those of its other occurrences."""
    totals: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(1, np.float32))
    for rows, words in zip(tags, forms):
        for row, word in zip(rows, words):
            totals[word] = totals[word] + row
    drawn = (rows * np.sqrt([totals[word] for word in words]) for rows, words in zip(tags, forms))
    # A tag of the user's that UD lacks leaves a row of zeros.
    return [rows / rows.sum(1, keepdims=True).clip(1e-30) for rows in drawn]


def _as_example(analysis: Analysis, tags: np.ndarray) -> Example:
    """Turns a parse and its `(w, 17)` tags into targets that count less where it is in doubt."""
    parse, marginals = analysis.sentence, trees.marginals(analysis.scores)
    head_trust = marginals[np.arange(len(parse)), np.array(parse.heads)]
    tag_trust = tags.max(1)
    # Votes cannot hold a subtype such as `nmod:poss`, so labels are given or left out.
    is_sure = head_trust * tag_trust >= _LEAST_LABEL_TRUST
    labels = np.where(is_sure, np.array(parse.labels, object), "_")
    votes = {"heads": marginals * head_trust[:, None] ** 2, "tags": tags * tag_trust[:, None] ** 2}
    sentence = Sentence(parse.words, labels=tuple(labels))
    return Example(sentence, {name: own.astype(np.float32) for name, own in votes.items()})
