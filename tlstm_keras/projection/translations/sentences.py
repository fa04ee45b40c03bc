"""A sentence together with the parse of its free translation."""

import re
import zlib
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ... import trees
from ...corpus import LABELS, TAGS, Sentence
from ...parsing import Parser
from ...parsing.parser import Analysis

_MOST_WORDS, _MOST_CHARACTERS = 400, 8000
_ROOT, _PARATAXIS = LABELS.index("root"), LABELS.index("parataxis")
_QUOTED = re.compile(r"""[‘'`“"„«‹]\s*(.*?)\s*[’'”"“»›]([.?!]?)""", re.DOTALL)
_DOUBLE_QUOTE = re.compile('["“”„«»]')
_LITERAL_READING = re.compile(r"[(\[]\s*lit(?:erally|eralmente|téralement|t)?[.:, ].*?[)\]]", re.I)
_BRACKETED = re.compile(r"\[([^\[\]]*)\]|\(([^()]*)\)")


class ParsedTranslation(NamedTuple):
    """A translation of m words as one tree. It has no words if there was nothing to parse.

    Attributes:
        arcs: `(m, m+1)`, each arc's probability: row = dependent, column 0 = root.
        tags, labels: `(m, len(TAGS))` and `(m, len(LABELS))`, one-hot. A row is empty for a name
            that is not UD's.
    """

    words: Sequence[str]
    arcs: np.ndarray
    tags: np.ndarray
    labels: np.ndarray


class Beliefs(NamedTuple):
    """A model's probabilities for a sentence of w words, before it sees the translation.

    Attributes:
        tags: `(w, len(TAGS))` probabilities.
        arcs: `(w, w+1)`, each arc's probability.
    """

    tags: np.ndarray
    arcs: np.ndarray


class TranslatedSentence(NamedTuple):
    """A sentence and its translation into one language.

    Attributes:
        words: in the Bible's spelling, if there is a Bible.
        glosses: one for each word, such as `dog-PL`, and empty where a word has none.
        beliefs: links that agree with them are preferred.
    """

    words: Sequence[str]
    translation: ParsedTranslation
    glosses: Sequence[str] | None = None
    beliefs: Beliefs | None = None

    def checksum(self) -> int:
        """Returns 32 bits by which this sentence with this translation is recognised again."""
        text = " ".join([*self.words, "\n", *self.translation.words])
        return zlib.crc32(text.encode(errors="replace"))


def parse_translations(texts: Sequence[str], parser: Parser) -> list[ParsedTranslation]:
    """Parses free translations with the parser of their language.

    A translation of several sentences becomes one tree, with the later sentences attached to the
    first. One of more than 400 words is hardly that of one sentence, and is left empty.
    """
    groups = [_split(text, parser) for text in texts]
    analyses = parser.analyse(sentence for group in groups for sentence in group)
    return [_joined(list(islice(analyses, len(group)))) for group in groups]


def plain_translation(text: str) -> str:
    """Removes what linguists add to a translation: quotes around it, brackets, literal readings.

    The words in brackets stay, since they are mostly what the translation's grammar needs.
    """
    text = _LITERAL_READING.sub("", " ".join(text.split())).strip()
    if (quoted := _QUOTED.fullmatch(text)) and not _DOUBLE_QUOTE.search(quoted[1]):
        text = quoted[1] + quoted[2]
    return " ".join(_BRACKETED.sub(_without_brackets, text).split())


def _without_brackets(match: re.Match[str]) -> str:
    # Round brackets are ordinary punctuation, unless they hold a single word, as in "(the) dog".
    if match[1] is not None:
        return match[1]
    return match[2] if match[2].isalpha() and match[2].islower() else match[0]


def _split(text: str, parser: Parser) -> list[Sentence]:
    if len(text) > _MOST_CHARACTERS:
        return []
    sentences = list(parser.tokenizer.split(plain_translation(text)))
    return sentences if sum(map(len, sentences)) <= _MOST_WORDS else []


def _joined(analyses: Sequence[Analysis]) -> ParsedTranslation:
    sentences = [analysis.sentence for analysis in analyses]
    words = [word for sentence in sentences for word in sentence.words]
    tags = _one_hot([tag for s in sentences for tag in s.tags or "_" * len(s)], TAGS)
    labels = _one_hot([label for s in sentences for label in s.labels or "_" * len(s)], LABELS)
    arcs = np.zeros((len(words), len(words) + 1), np.float32)
    start = 0
    for sentence, scores in analyses:
        end, marginals = start + len(sentence), trees.marginals(scores)
        arcs[start:end, start + 1 : end + 1] = marginals[:, 1:]
        if start == 0:
            arcs[:end, 0] = marginals[:, 0]
        else:
            arcs[start:end, 1:] += np.outer(marginals[:, 0], arcs[:, 0])
            labels[start:end, _PARATAXIS] += labels[start:end, _ROOT]
            labels[start:end, _ROOT] = 0
        start = end
    return ParsedTranslation(words, arcs, tags, labels)


def _one_hot(names: Sequence[str], universal: Sequence[str]) -> np.ndarray:
    bare = np.array([name.partition(":")[0] for name in names], str)
    return (bare[:, None] == np.array(universal)).astype(np.float32)
