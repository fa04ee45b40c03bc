"""Turning the spelling of a user's texts into that of the Bible that the model learnt from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Self

from ..corpus.spelling import normalise
from .alphabet import Alphabet
from .drafts import Drafter
from .punctuation import is_mark
from .rules import EDGE, Rule
from .variants import VariantSearch, changed
from .word_model import WordModel, folded

_MARKS_RULE = Rule("missing or other marks", "the Bible's marks")


class Respelling:
    """Respells the words that a Bible lacks.

    Args:
        bible: the Bible's words. With no `costs` and no `restores_marks`, only the words that a
            rule would change are needed.
        costs: the optional rules, as `VariantSearch` takes them.
        words: whole words, as drafts, and what the Bible has for each.
        restores_marks: whether a word that is still unknown takes the accents or points of a
            word of the Bible with the same letters.
    """

    def __init__(
        self,
        drafter: Drafter,
        bible: WordModel,
        costs: Mapping[Rule, float],
        words: Mapping[str, str],
        restores_marks: bool,
    ) -> None:
        self._restores_marks = restores_marks
        self._drafter, self._bible, self._costs, self._words = drafter, bible, costs, words
        self._search = VariantSearch(bible, costs)

    @property
    def rules(self) -> list[Rule]:
        """The user's rules, and then those learnt for letters, sequences and whole words."""
        letters = [Rule(*pair) for pair in self._drafter.letters.items()]
        words = [Rule(*pair, EDGE, EDGE) for pair in self._words.items()]
        marks = [_MARKS_RULE] if self._restores_marks else []
        return [*self._drafter.given, *letters, *self._costs, *marks, *words]

    def with_given(self, given: Sequence[Rule]) -> "Respelling":
        """Returns this respelling with more of the user's rules, which override their old ones."""
        old, patterns = self._drafter, {rule.pattern for rule in given}
        rules = [*given, *(rule for rule in old.given if rule.pattern not in patterns)]
        drafter = Drafter(old.alphabet, rules, old.letters)
        return Respelling(drafter, self._bible, self._costs, self._words, self._restores_marks)

    def respelt(self, word: str) -> str | None:
        """Returns a normalised word in the Bible's spelling, or None if no rule changes it."""
        if folded(word) in self._bible.counts:
            return None
        draft = self._drafter.draft(word)
        if draft.letters in self._words:
            new = self._words[draft.letters]
        elif is_mark(word) and not draft.fixed:
            return None
        elif draft.letters in self._bible.counts or not any(map(str.isalpha, draft.letters)):
            new = draft.letters
        else:
            new = changed(draft.letters, self._search.best_changes(draft))
            if self._restores_marks and new not in self._bible.counts:
                new = self._bible.with_other_marks(new) or new
        if new == folded(word):
            return None
        return normalise(_in_case_of(word, new))

    def get_config(self) -> dict[str, Any]:
        """Returns all but the alphabet as JSON values. The Bible is a sorted list of its words."""
        words_by_count = defaultdict(list)
        for word, count in sorted(self._bible.counts.items()):
            words_by_count[str(count)].append(word)
        return {
            "given": [list(rule) for rule in self._drafter.given],
            "letters": [list(pair) for pair in self._drafter.letters.items()],
            "optional": [[*rule, cost] for rule, cost in self._costs.items()],
            "words": [list(pair) for pair in self._words.items()],
            "restores_marks": self._restores_marks,
            "bible": {count: "\t".join(words) for count, words in words_by_count.items()},
        }

    @classmethod
    def from_config(cls, config: dict[str, Any], alphabet: Alphabet) -> Self:
        """Rebuilds a respelling from what `get_config` gave."""
        given = [Rule(*fields) for fields in config["given"]]
        counts = {
            word: int(count)
            for count, words in config["bible"].items()
            for word in words.split("\t")
        }
        costs = {Rule(*fields): cost for *fields, cost in config["optional"]}
        drafter = Drafter(alphabet, given, dict(config["letters"]))
        return cls(
            drafter, WordModel(counts), costs, dict(config["words"]), config["restores_marks"]
        )


def _in_case_of(word: str, new: str) -> str:
    """Gives a lower-case word the capitals of the word that it stands for."""
    cased = [letter for letter in word if letter.isupper() or letter.islower()]
    if len(cased) > 1 and word.isupper():
        return new.upper()
    if cased and cased[0].isupper():
        first = next((index for index, letter in enumerate(new) if letter.islower()), 0)
        return new[:first] + new[first:].capitalize()
    return new
