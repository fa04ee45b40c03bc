"""Lemmas. A class is a rule that turns a word into its lemma, so it also fits new words.

A rule has five fields with tabs between them: how to set the word's case, the letters to take off
its start and to put there, and the same for its end. `Cities` gives `city` by the rule whose fields
are `lower`, nothing, nothing, `ies` and `y`.
"""

import difflib
import functools
import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from ..corpus import Sentence
from .output import Choices, Inventory, Output, extended

_CASES: dict[str, Callable[[str], str]] = {"lower": str.lower, "keep": str, "title": str.capitalize}
# A rule that serves one word only is left to the memory, unless that word is frequent enough to
# have several lemmas, as English `'s` has. The cap bounds the classifier's time.
_LEAST_WORDS, _LEAST_USES, _MOST_RULES = 2, 5, 600
# A word with a tag is remembered if one lemma has this share of its uses.
_SURE_SHARE = 0.9
# Added to the log-probability of a rule whose result is a known lemma of the word's tag, whatever
# its case. Chosen on the dev files of Danish, English and Wolof.
_KNOWN_LEMMA_BONUS = 4.0
_composed = functools.partial(unicodedata.normalize, "NFC")


class Lemmas(Output):
    """The LEMMA column. The memory maps each tag, and then each word seen with it, to its lemma."""

    name = "lemmas"
    served_as = "lemma_rules"
    choices = 8

    def classes_of(self, sentence: Sentence) -> Sequence[str | None]:
        lemmas = super().classes_of(sentence)
        return [lemma and rule_for(word, lemma) for word, lemma in zip(sentence.words, lemmas)]

    def learn(self, sentences: Sequence[Sentence], known: Inventory) -> Inventory:
        seen: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            tags = sentence.tags or "_" * len(sentence)
            for word, tag, lemma in zip(sentence.words, tags, sentence.lemmas or ()):
                if lemma != "_":
                    seen[tag, _composed(word)][lemma] += 1
        memory = defaultdict(dict, {tag: dict(words) for tag, words in known.memory.items()})
        uses: Counter[str] = Counter()
        served: defaultdict[str, set[str]] = defaultdict(set)
        for (tag, word), lemmas in seen.items():
            ((usual, count),) = lemmas.most_common(1)
            if count >= _SURE_SHARE * lemmas.total():
                memory[tag][word] = usual
            else:
                memory[tag].pop(word, None)
            for lemma, count in lemmas.items():
                uses[rule_for(word, lemma)] += count
                served[rule_for(word, lemma)].add(word.lower())
        ranked = sorted(uses, key=lambda rule: (-len(served[rule]), -uses[rule], rule))
        rules = [r for r in ranked if len(served[r]) >= _LEAST_WORDS or uses[r] >= _LEAST_USES]
        return extended(known, rules[:_MOST_RULES] or ranked[:1], dict(memory))

    def remembered(
        self, words: Sequence[str], tags: Sequence[str], inventory: Inventory
    ) -> list[str | None]:
        memory, unknown = inventory.memory, dict[str, str]()
        return [memory.get(tag, unknown).get(word) for word, tag in zip(words, tags)]

    def values(
        self, words: Sequence[str], tags: Sequence[str], choices: Choices, inventory: Inventory
    ) -> list[str]:
        """Gives each word its remembered lemma, or else the result of the best rule that fits."""
        words = list(map(_composed, words))
        rules = map(zip, choices.classes.tolist(), choices.scores.tolist())
        remembered = self.remembered(words, tags, inventory)
        return [
            lemma or _best_lemma(word, tag, its_rules, inventory)
            for lemma, word, tag, its_rules in zip(remembered, words, tags, rules)
        ]


def _best_lemma(
    word: str, tag: str, rules: Iterable[tuple[int, float]], inventory: Inventory
) -> str:
    """Applies the best of the rules that fit. Each is a column with its score, best first."""
    best = (-math.inf, word)
    for column, score in rules:
        if score + _KNOWN_LEMMA_BONUS < best[0]:
            break  # No later rule can win.
        if lemma := apply_rule(inventory.classes[column], word):
            is_known = (tag, lemma.lower()) in _known_lemmas(inventory)
            best = max(best, (score + _KNOWN_LEMMA_BONUS * is_known, lemma))
    return best[1]


@functools.lru_cache(maxsize=1 << 17)
def rule_for(word: str, lemma: str) -> str:
    """Finds the rule that turns a word into its lemma and keeps the word's longest stretch."""
    word, lemma = _composed(word), _composed(lemma)
    cases = ["lower"] if lemma == lemma.lower() else ["keep", "title"]
    rules = []
    for case in cases:
        form = _CASES[case](word)
        start, lemma_start, size = difflib.SequenceMatcher(None, form, lemma).find_longest_match()
        edits = form[:start], lemma[:lemma_start], form[start + size :], lemma[lemma_start + size :]
        rules.append((size, "\t".join([case, *edits])))
    return max(rules, key=lambda rule: rule[0])[1]


def apply_rule(rule: str, word: str) -> str | None:
    """Gives the lemma, or None if the word lacks the letters that the rule takes off."""
    set_case, old_start, new_start, old_end, new_end = _fields(rule)
    form = set_case(word)
    stop = len(form) - len(old_end)
    if stop < len(old_start) or not (form.startswith(old_start) and form.endswith(old_end)):
        return None
    return _composed(new_start + form[len(old_start) : stop] + new_end).strip() or None


@functools.lru_cache(maxsize=1 << 14)
def _fields(rule: str) -> tuple[Callable[[str], str], str, str, str, str]:
    case, old_start, new_start, old_end, new_end = rule.split("\t")
    return _CASES[case], old_start, new_start, old_end, new_end


@functools.lru_cache(maxsize=8)
def _known_lemmas(inventory: Inventory) -> frozenset[tuple[str, str]]:
    """Gives all known pairs of a tag and a lemma in lower case."""
    memory = inventory.memory.items()
    return frozenset((tag, lemma.lower()) for tag, words in memory for lemma in words.values())
