"""Turning multiword tokens into their words: French `du`, English `don't`, Spanish `dárselo`."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from os.path import commonprefix
from typing import Any, Self

from ..spelling import lower, straighten
from .chunks import Memo, shape
from .classifier import Decision, Weights, count_within_bytes, fit, score
from .lexicon import TreebankLexicon

_PENALTY = 0.3
_PRIOR = -1.0
_MAX_WEIGHT_BYTES = 35_000
_MAX_LEXICON_BYTES = 25_000
_MIN_RULE_TYPES = 3
_MIN_AMBIGUOUS = 3
# The weight (three logits) against splitting a common word that the new trees split only once.
_SELDOM_SPLIT = -60
_LONGEST_AFFIX = 8
_STEM = "\t"  # In an affix and in its rules, this stands for the rest of the token.

Tokens = tuple[Sequence[str], dict[int, str]]
"""The tokens of a sentence, and the words of its multiword ones by index."""


class Expander:
    """Splits multiword tokens into words. Its tables hold them in lower case, joined by spaces.

    Attributes:
        listed: the words of the tokens that the rules would get wrong.
        ambiguous: the words of the tokens that are split in some contexts only.
        rules: what an affix may turn into.
        weights: say whether a rule applies, and whether an ambiguous token is split.
    """

    def __init__(self, config: dict[str, Any], lexicon: TreebankLexicon) -> None:
        self.listed: dict[str, str] = config.get("lexicon", {})
        self.ambiguous: dict[str, str] = config.get("ambiguous", {})
        self.rules: dict[str, list[str]] = config.get("rules", {})
        self.weights: Weights = config.get("weights", {})
        self.lexicon = lexicon
        self._sizes = sorted({len(affix) - 1 for affix in self.rules})
        self._usual_words = Memo(self._look_up).__getitem__

    def __bool__(self) -> bool:
        return bool(self.listed or self.ambiguous or self.rules)

    def get_config(self) -> dict[str, Any]:
        return {
            "lexicon": self.listed,
            "ambiguous": self.ambiguous,
            "rules": self.rules,
            "weights": self.weights,
        }

    def expand(self, tokens: Sequence[str]) -> dict[int, Sequence[str]]:
        """Gives the words of each multiword token in a sentence, by the token's index."""
        found = {}
        for index, words in enumerate(map(self._usual_words, tokens)):
            if words and (
                _key(tokens[index]) not in self.ambiguous
                or score(self.weights, self._context(tokens, index), 0) > 0
            ):
                found[index] = words
        return found

    def _look_up(self, token: str) -> Sequence[str]:
        key = _key(token)
        words = self.ambiguous.get(key) or self.listed.get(key) or self._guess(token)
        return _respell(words.split(" "), token) if " " in words else ()

    def _guess(self, token: str) -> str:
        scored = [(score(self.weights, f, _PRIOR), words) for words, f in self._options(token)]
        return max([(0.0, _key(token)), *scored])[1]

    def _options(self, token: str) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Yields the words that each rule would make of the token, with that choice's features."""
        key, kinds = _key(token), self.lexicon.kinds
        for size in self._sizes:
            for affix in (_STEM + key[-size:], key[:size] + _STEM) if size < len(key) else ():
                for rule in self.rules.get(affix, ()):
                    stem = key[:-size] if affix[0] == _STEM else key[size:]
                    near = stem[::-1] if affix[0] == _STEM else stem
                    words = rule.replace(_STEM, stem)
                    host = next(w for w in rule.split(" ") if _STEM in w).replace(_STEM, stem)
                    kind, name = kinds.get(host, ""), f"{affix}>{rule}".replace(_STEM, "~")
                    features = (
                        name,
                        *(f"{name} {n}{near[:n]}" for n in (1, 2, 3)),
                        f"{name} k{kind}",
                        f"{name} f{near[-2:]}",
                        f"{name} s{shape(token)[:2]}{min(len(stem), 5)}",
                        f"k{kind} {key in kinds:d}",
                    )
                    yield words, features

    def _context(self, tokens: Sequence[str], index: int) -> tuple[str, ...]:
        key, kinds = _key(tokens[index]), self.lexicon.kinds
        before = _key(tokens[index - 1]) if index else ""
        after = _key(tokens[index + 1]) if index + 1 < len(tokens) else ""
        return (
            f"{key}:",
            f"{key}:a{before}",
            f"{key}:b{after}",
            f"{key}:c{kinds.get(before, '')}",
            f"{key}:d{kinds.get(after, '')}",
            f"{key}:e{before[-2:]}",
            f"{key}:f{tokens[index][0].isupper():d}{index == 0:d}",
        )

    def updated(self, sentences: Sequence[Tokens], lexicon: TreebankLexicon) -> Self:
        """Gives a new expander that follows these sentences, and this one where they are silent."""
        if not self and not any(multiword for _, multiword in sentences):
            return type(self)({}, lexicon)
        readings, spellings = _readings(sentences)
        usual = {key: readings[key].most_common(1)[0][0] for key in spellings}
        ambiguous, weights = dict(self.ambiguous), dict(self.weights)
        for key, token in spellings.items():
            counts = readings[key]
            split = next((words for words, _ in counts.most_common() if words != key), None)
            if not split:
                continue
            if key in ambiguous or min(counts[key], counts[split]) >= _MIN_AMBIGUOUS:
                ambiguous[key] = split
            elif counts[split] == 1 and self._is_common_word(token):
                ambiguous[key], weights[f"{key}:"] = split, _SELDOM_SPLIT
        rules = {affix: list(known) for affix, known in self.rules.items()}
        seen = Counter(_rule(key, words) for key, words in usual.items() if words != key)
        for (affix, rule), types in sorted(seen.items()):
            is_new = rule not in rules.get(affix, ())
            if is_new and types >= _MIN_RULE_TYPES and 1 < len(affix) <= _LONGEST_AFFIX + 1:
                rules.setdefault(affix, []).append(rule)
        new = type(self)({"ambiguous": ambiguous, "rules": rules}, lexicon)

        decisions: Counter[Decision] = Counter()
        for key, token in spellings.items():
            if self.listed.get(key) != usual[key]:
                for words, features in new._options(token):
                    decisions[Decision(features, _PRIOR, words == usual[key])] += 1
        for tokens, multiword in sentences:
            for index, token in enumerate(tokens):
                if _key(token) in ambiguous:
                    decisions[Decision(new._context(tokens, index), 0, index in multiword)] += 1
        damped = {decision: math.sqrt(count) for decision, count in decisions.items()}
        new.weights = fit(damped, _PENALTY, _MAX_WEIGHT_BYTES, weights)

        wrong = [
            (key, words)
            for key, words in usual.items()
            if key not in ambiguous
            and any(new._guess(form) != words for form in {key, spellings[key], key.capitalize()})
        ]
        wrong.sort(key=lambda entry: (-readings[entry[0]].total(), entry))
        new.listed = {k: words for k, words in self.listed.items() if usual.get(k, words) == words}
        new.listed.update(wrong[: count_within_bytes(wrong, _MAX_LEXICON_BYTES)])
        return new

    def _is_common_word(self, token: str) -> bool:
        """Whether the earlier treebank had the token often as one word, as English has `its`."""
        return bool(self) and _key(token) in self.lexicon.kinds and not self._usual_words(token)


def _readings(sentences: Sequence[Tokens]) -> tuple[dict[str, Counter[str]], dict[str, str]]:
    """Counts the ways in which each token is split into words, and gives one spelling of each."""
    readings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    spellings: dict[str, str] = {}
    for tokens, multiword in sentences:
        for index, token in enumerate(tokens):
            key = _key(token)
            readings[key][_key(multiword[index]) if index in multiword else key] += 1
            if " " not in key and (key not in spellings or token.islower()):
                spellings[key] = token
    return readings, spellings


def _key(token: str) -> str:
    return token.lower() if token.isascii() else lower(straighten(token))


def _rule(token: str, words: str) -> tuple[str, str]:
    """Finds the affix and the rule that turn a token into these words and keep the longest stem."""
    front = len(commonprefix([token, words]))
    back = len(commonprefix([token[::-1], words[::-1]]))
    if front >= back:
        return _STEM + token[front:], _STEM + words[front:]
    return token[:-back] + _STEM, words[:-back] + _STEM


def _respell(words: list[str], token: str) -> list[str]:
    """Copies the token's capitals and apostrophes to the words, where their letters agree."""
    key = _key(token)
    if "".join(words) == key:
        return [token[a:b] for a, b in pairwise(accumulate(map(len, words), initial=0))]
    if len(token) > 1 and token.isupper():
        return [word.upper() for word in words]
    front = len(commonprefix([key, words[0]]))
    back = len(commonprefix([key[:0:-1], words[-1][::-1]]))
    words[-1] = words[-1][: len(words[-1]) - back] + token[len(token) - back :]
    words[0] = token[:front] + words[0][front:]
    if not front and token[0].isupper():
        words[0] = words[0].capitalize()
    return words
