"""Finds auxiliaries that alignment misses, because no auxiliary in the translation matches them.

There are two kinds. A marker of tense or aspect, such as Nahuatl "o", is left out by translations.
A marker of the subject, such as "ya" in Hausa "Audu ya zo", "Audu he came", is aligned with a
pronoun. What tells it from a pronoun is that it stays when a noun is the subject.

The thresholds were chosen on the tuning languages. For instance, 66% of Hausa
verbs with a noun as subject have a marker beside them, and under 5% of Manx and Nahuatl verbs.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...corpus import LABELS, TAGS
from .spelling import is_punctuation, word_key

_PRON, _VERB, _NSUBJ = TAGS.index("PRON"), TAGS.index("VERB"), LABELS.index("nsubj")
_NOUNS = [TAGS.index("NOUN"), TAGS.index("PROPN")]
_NOT_AUX = np.not_equal(TAGS, "AUX")
# The word before and the word after.
_SIDES = (-1, 1)
_LEAST_VOTE = 0.3
# A marker of tense has at least this many tokens, and this share of them on the same side of a
# verb. Its links are missing or scattered, so no tag other than AUX gets more than this share of
# the votes.
_LEAST_TOKENS, _LEAST_BESIDE_VERB, _MOST_OTHER_TAG = 12, 0.6, 0.45
# It has a verb on that side at least this many times as often as a noun on the other. An article or
# a case marker may be beside the verb as often, but is never without its noun.
_VERB_OVER_NOUN = 1.5
# A marker of the subject is voted a subject pronoun at least this often, and in this share of its
# tokens. In this share of those, it stands right beside its verb.
_LEAST_PRONOUNS, _LEAST_PRONOUN_SHARE, _LEAST_ADJACENT = 2, 0.2, 0.5
# There must be this many verbs with a noun as subject, and this share of them must have such a word
# beside them.
_LEAST_CLAUSES, _LEAST_DOUBLING = 15, 0.3

Votes = tuple[np.ndarray, np.ndarray, np.ndarray]


def find_auxiliaries(sentences: Sequence[Sequence[str]], votes: Sequence[Votes]) -> list[str]:
    """Returns the `word_key` of each auxiliary, from the words and their three kinds of votes."""
    keys = [list(map(word_key, words)) for words in sentences]
    tokens = Counter(key for sentence in keys for key in sentence)
    found = _tense_markers(keys, votes, tokens) | _subject_markers(keys, votes, tokens)
    return sorted(word for word in found if not is_punctuation(word))


def _tense_markers(keys: list[list[str]], votes: Sequence[Votes], tokens: Counter[str]) -> set[str]:
    tag_sums = {word: np.zeros(len(TAGS)) for word in tokens}
    beside_verb: Counter[tuple[str, int]] = Counter()
    beside_noun: Counter[tuple[str, int]] = Counter()
    for words, (_, tags, _) in zip(keys, votes):
        for word, row in zip(words, tags):
            tag_sums[word] += row
        for host in np.flatnonzero(tags.max(1) >= _LEAST_VOTE).tolist():
            neighbours = [(words[host + s], s) for s in _SIDES if 0 <= host + s < len(words)]
            if (tag := tags[host].argmax()) == _VERB:
                beside_verb.update(neighbours)
            elif tag in _NOUNS:
                beside_noun.update(neighbours)
    return {
        word
        for (word, side), count in beside_verb.items()
        if tokens[word] >= _LEAST_TOKENS
        and tag_sums[word][_NOT_AUX].max() <= _MOST_OTHER_TAG * tokens[word]
        and count >= _LEAST_BESIDE_VERB * tokens[word]
        and count >= _VERB_OVER_NOUN * beside_noun[word, -side]
    }


def _subject_markers(
    keys: list[list[str]], votes: Sequence[Votes], tokens: Counter[str]
) -> set[str]:
    pronouns: Counter[str] = Counter()
    adjacent: Counter[tuple[str, int]] = Counter()
    # The neighbours of each verb that has a noun as its subject.
    neighbours: list[dict[int, str]] = []
    for words, (heads, tags, labels) in zip(keys, votes):
        for subject in np.flatnonzero(labels[:, _NSUBJ] >= _LEAST_VOTE).tolist():
            verb, tag = int(heads[subject].argmax()) - 1, tags[subject].argmax()
            if verb < 0 or tags[verb].argmax() != _VERB:
                continue
            if tag == _PRON:
                pronouns[words[subject]] += 1
                adjacent[words[subject], subject - verb] += 1
            elif tag in _NOUNS:
                neighbours.append(
                    {s: words[verb + s] for s in _SIDES if 0 <= verb + s < len(words)}
                )
    markers: set[str] = set()
    for side in _SIDES:
        candidates = {
            word
            for word, count in pronouns.items()
            if count >= max(_LEAST_PRONOUNS, _LEAST_PRONOUN_SHARE * tokens[word])
            and adjacent[word, side] >= _LEAST_ADJACENT * count
        }
        doubled = sum(around.get(side) in candidates for around in neighbours)
        if len(neighbours) >= _LEAST_CLAUSES and doubled >= _LEAST_DOUBLING * len(neighbours):
            markers |= candidates
    return markers
