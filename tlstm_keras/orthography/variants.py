"""Choosing where in a word to apply rules, so that it looks most like a word of the Bible."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from .rules import END, START, Rule
from .word_model import HISTORY, WordModel

# Enough to keep every choice of the last three places where one rule fits.
_BEAM = 8
# Where a rule with a context such as `ke → que` fits, the plain `k → c` is taken to be a twentieth
# as likely as elsewhere.
_GIVING_WAY_COST = math.log(20)
# No language's words come near this, and the search takes time that grows with its square.
_LONGEST_WORD = 100


class Draft(NamedTuple):
    """A folded word that learnt rules are still to be applied to.

    Attributes:
        fixed: the positions that the user's rules wrote, which no other rule may change.
    """

    letters: str
    fixed: frozenset[int] = frozenset()


class Change(NamedTuple):
    """The use of a rule, which puts `letters` in the place of `draft.letters[start:end]`."""

    start: int
    end: int
    letters: str

    @property
    def size(self) -> int:
        """The number of letters that are dropped, added or replaced."""
        return max(self.end - self.start, len(self.letters))


class _Path(NamedTuple):
    cost: float
    cost_of_rules: float
    letters: str  # The letters start with padding, so that the first one has a history too.
    changes: tuple[Change, ...]


class VariantSearch:
    """A beam search over the ways of applying optional rules.

    Args:
        costs: for each rule, minus the log of the chance that the texts' writers follow it.
    """

    def __init__(self, bible: WordModel, costs: Mapping[Rule, float]) -> None:
        self._bible = bible
        self._rules: defaultdict[str, list[tuple[Rule, float]]] = defaultdict(list)
        for rule, cost in costs.items():
            self._rules[rule.pattern].append((rule, cost))

    def best_changes(self, draft: Draft) -> tuple[Change, ...]:
        """Returns the changes, in order, that give the likeliest word. There may be none."""
        word = draft.letters
        is_searchable = len(word) <= _LONGEST_WORD and START not in word and END not in word
        options = self._options(draft) if is_searchable else {}
        if not options:
            return ()
        paths: defaultdict[int, list[_Path]] = defaultdict(list)
        paths[0].append(_Path(0.0, 0.0, START * HISTORY, ()))
        ends = {change.end for changes in options.values() for change, _ in changes}
        stops = sorted({0, len(word), *options, *ends})
        for position, following in zip(stops, [*stops[1:], len(word) + 1]):
            here = sorted(paths[position])[:_BEAM]
            for change, cost in options.get(position, ()):
                longer = [self._extended(path, change.letters, cost, (change,)) for path in here]
                if change.end == position:
                    here += longer
                else:
                    paths[change.end] += longer
            unchanged = (word + END)[position:following]
            paths[following] += [self._extended(path, unchanged) for path in here]
        whole = [path for path in paths[len(word) + 1] if path.letters.strip(START + END)]
        return min(whole, key=self._final_cost).changes if whole else ()

    def _options(self, draft: Draft) -> dict[int, list[tuple[Change, float]]]:
        """Lists the possible changes by where they start, with insertions before the others."""
        padded = START + draft.letters + END
        uses = []
        for pattern, rules in self._rules.items():
            found = padded.find(pattern)
            while found >= 0:
                for rule, cost in rules:
                    start = found + len(rule.before) - 1
                    end = start + len(rule.written)
                    if draft.fixed.isdisjoint(range(start, max(end, start + 1))):
                        uses.append((Change(start, end, rule.bible), cost, pattern != rule.written))
                found = padded.find(pattern, found + 1)
        claimed = {change[:2] for change, _, has_context in uses if has_context}
        options = defaultdict(list)
        for change, cost, has_context in sorted(uses):
            gives_way = not has_context and change[:2] in claimed
            options[change.start].append((change, cost + _GIVING_WAY_COST * gives_way))
        return options

    def _extended(
        self, path: _Path, letters: str, rule_cost: float = 0.0, changes: tuple[Change, ...] = ()
    ) -> _Path:
        text, cost = path.letters + letters, path.cost + rule_cost
        for end in range(len(path.letters), len(text)):
            cost += self._bible.letter_cost(text[end - HISTORY : end + 1])
        return _Path(cost, path.cost_of_rules + rule_cost, text, path.changes + changes)

    def _final_cost(self, path: _Path) -> float:
        word = path.letters[HISTORY:-1]
        return path.cost_of_rules + self._bible.word_cost(word, path.cost - path.cost_of_rules)


def changed(word: str, changes: tuple[Change, ...]) -> str:
    """Returns the word with the changes made."""
    for start, end, letters in reversed(changes):
        word = word[:start] + letters + word[end:]
    return word
