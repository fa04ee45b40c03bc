"""Learning which letter sequences of a text stand for which of a Bible, from their words alone.

A rule is suggested by an unknown word that it would turn into a word of the Bible. Inflection and
chance suggest thousands, so a rule must also pass two tests. The text must prefer its left side to
its right far more than the Bible does. And it must succeed on the text's words more often than on
the Bible's own, where all its successes are accidents.
"""

import functools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .alphabet import loose_accents
from .near_misses import NearMisses
from .rules import EDGE, END, START, Rule
from .variants import Change, Draft, VariantSearch, changed
from .word_model import WordModel

# Each round reaches words that differ in one more way, and few differ in more than six.
_MOST_ROUNDS = 6
# Only the commonest unknown words are looked at, which bounds the time whatever the text's size.
_MOST_WORDS = 4000
# The prior for a rule whose left side is rare in the Bible: it succeeds by accident once in 200
# words.
_PRIOR_RATE, _PRIOR_WORDS = 0.005, 50
# Each letter beyond a plain swap multiplies the rules that could pass by luck.
_EVIDENCE_PER_LETTER = 2.0


class Standard(NamedTuple):
    """The thresholds that a rule must pass. The values were chosen on nine languages' texts.

    Attributes:
        support: the sum of the weights of the words that it makes known.
        support_per_word: the same, for each unknown word, as a long text has more accidents.
        evidence: the log of how much likelier its successes are if it is real.
        skew: how much more the text prefers its left side to its right than the Bible does.
    """

    support: float
    support_per_word: float
    evidence: float
    skew: float


STRICT = Standard(support=5, support_per_word=0.004, evidence=20, skew=8)
"""The first standard. No rule meets it in a text that is spelt like its Bible."""

LENIENT = Standard(support=2, support_per_word=0.001, evidence=6, skew=2)
"""The standard for a text that is already known to be spelt differently."""


class _Hit(NamedTuple):
    """A word that a rule would make known.

    Attributes:
        surroundings: the changed letters and two on each side.
        weight: at most 1, and less if the word is as near to other words of the Bible.
    """

    draft: Draft
    surroundings: str
    weight: float


class _WordList:
    """Different words, in which letter sequences can be counted quickly."""

    def __init__(self, words: Iterable[str]) -> None:
        self._text = "".join(START + word + END for word in words)
        self.count = functools.cache(self._text.count)

    def share(self, letters: str) -> float:
        return (self.count(letters) + 1) / (len(self._text) + 1)

    def respelt(self, rule: Rule) -> Iterator[str]:
        """Yields the word that results from each single use of the rule."""
        text = self._text
        for match in re.finditer(re.escape(rule.pattern), text):
            start = match.start() + len(rule.before)
            end = start + len(rule.written)
            first, last = text.rfind(START, 0, start) + 1, text.find(END, end)
            yield text[first:start] + rule.bible + text[end:last]


class RuleLearner:
    """Finds the rules that turn a text's unknown words into the Bible's.

    Attributes:
        costs: the rules so far, each with minus the log of the chance that writers follow it.
    """

    def __init__(self, text: Counter[Draft], bible: WordModel, near_misses: NearMisses) -> None:
        self._bible, self._near_misses = bible, near_misses
        self._text_words = _WordList(draft.letters for draft in text)
        self._bible_words = _WordList(bible.counts)
        self._shared_words = _WordList(d.letters for d in text if d.letters in bible.counts)
        unknown = [draft for draft, _ in text.most_common() if draft.letters not in bible.counts]
        self._changes: dict[Draft, tuple[Change, ...]] = dict.fromkeys(unknown[:_MOST_WORDS], ())
        self._suggested = functools.cache(self._new_suggested)
        self._chance = functools.cache(self._new_chance)
        self.costs: dict[Rule, float] = {}

    def learn(self, standard: Standard) -> None:
        """Adds rules in rounds, since a word that needs two suggests the second only later."""
        for _ in range(_MOST_ROUNDS):
            found = self._new_rules(standard)
            if not found:
                break
            self.costs |= found
            search = VariantSearch(self._bible, self.costs)
            touched = re.compile("|".join(re.escape(rule.pattern) for rule in found))
            for draft in self._unsolved():
                if touched.search(START + draft.letters + END):
                    self._changes[draft] = search.best_changes(draft)

    def respelt(self, draft: Draft) -> str:
        """Returns a word of the text as the rules so far would write it."""
        return changed(draft.letters, self._changes.get(draft, ()))

    def neighbours(self, draft: Draft) -> dict[str, list[Change]]:
        """Returns the Bible's words that are one change from a word, respelt or not."""
        made = self._changes.get(draft, ())
        return self._near_misses.of(draft, ()) | self._near_misses.of(draft, made)

    def _unsolved(self) -> list[Draft]:
        return [draft for draft in self._changes if self.respelt(draft) not in self._bible.counts]

    def _new_rules(self, standard: Standard) -> dict[Rule, float]:
        """Takes rules best first. A word that one has made known does not count for the next."""
        least_support = max(standard.support, standard.support_per_word * len(self._changes))
        unsolved = self._unsolved()
        unsolved_words = _WordList(draft.letters for draft in unsolved)
        hits: defaultdict[Rule, list[_Hit]] = defaultdict(list)
        for draft in unsolved:
            for rule, hit in self._suggested(draft, self._changes[draft]).items():
                hits[rule].append(hit)
        solved: set[Draft] = set()

        def evidence(rule: Rule) -> float:
            fresh = [hit for hit in hits[rule] if hit.draft not in solved]
            support = _support(fresh)
            if support < least_support:
                return 0.0
            trials = unsolved_words.count(rule.pattern) * support / len(fresh)
            extra_letters = max(len(rule.written) - 1, 0) + max(len(rule.bible) - 1, 0)
            surprise = _surprise(support, trials, self._chance(rule))
            return surprise - _EVIDENCE_PER_LETTER * extra_letters

        candidates = [
            rule
            for rule, its_hits in hits.items()
            if len(its_hits) > least_support
            and rule not in self.costs
            and _support(its_hits) >= least_support
            and self._skew(rule) >= standard.skew
        ]
        found = {}
        while candidates := [rule for rule in candidates if evidence(rule) >= standard.evidence]:
            best = max(candidates, key=evidence)
            solved.update(hit.draft for hit in hits[best])
            followed, ignored = len(hits[best]), self._shared_words.count(best.result)
            found[best] = round(-math.log(followed / (followed + ignored)), 2)
        return found

    def _new_suggested(self, draft: Draft, made: tuple[Change, ...]) -> dict[Rule, _Hit]:
        """Finds the rules that would make the word a known one, with and without a context."""
        if EDGE in draft.letters or any(map(str.isdigit, draft.letters)):
            return {}
        padded = EDGE + draft.letters + EDGE
        misses = self._near_misses.of(draft, made)
        total = sum(self._bible.counts[word] for word in misses)
        rules = {}
        for word in sorted(misses, key=self._bible.counts.__getitem__):
            weight = math.sqrt(self._bible.counts[word] / total)
            for start, end, letters in misses[word]:
                written, before, after = draft.letters[start:end], padded[start], padded[end + 1]
                hit = _Hit(draft, padded[max(start - 1, 0) : end + 3], weight)
                # An accent is added to a certain letter, and other letters at a certain place.
                if not loose_accents(letters):
                    if written:
                        rules[Rule(written, letters)] = hit
                    rules[Rule(written, letters, after=after)] = hit
                rules[Rule(written, letters, before=before)] = hit
        return rules

    def _skew(self, rule: Rule) -> float:
        text, bible = self._text_words, self._bible_words
        excess = text.share(rule.pattern) / bible.share(rule.pattern)
        if not rule.result:
            return excess
        return excess * bible.share(rule.result) / text.share(rule.result)

    def _new_chance(self, rule: Rule) -> float:
        """Returns how often the rule turns one of the Bible's own words into another."""
        results = list(self._bible_words.respelt(rule))
        successes = sum(word in self._bible.counts for word in results)
        return (successes + _PRIOR_RATE * _PRIOR_WORDS) / (len(results) + _PRIOR_WORDS)


def _support(hits: list[_Hit]) -> float:
    """Sums the hits' weights. Hits with the same surroundings, as in one stem, count only once."""
    best: dict[str, float] = {}
    for hit in hits:
        best[hit.surroundings] = max(best.get(hit.surroundings, 0.0), hit.weight)
    return sum(best.values())


def _surprise(successes: float, trials: float, chance: float) -> float:
    """Returns the log of how much likelier the successes are at their own rate than by chance."""
    rate = successes / max(trials, successes)
    if rate <= chance:
        return 0.0
    for_failures = (trials - successes) * math.log((1 - rate) / (1 - chance)) if rate < 1 else 0.0
    return successes * math.log(rate / chance) + for_failures
