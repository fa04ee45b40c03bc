"""The fixed steps of respelling: the user's rules, and replacing letters that the Bible lacks."""

import unicodedata
from collections.abc import Mapping, Sequence

import regex

from ..corpus.spelling import lower, normalise
from .alphabet import Alphabet, letters_of, loose_accents
from .rules import Rule
from .variants import Draft
from .word_model import folded


class Drafter:
    """Applies the user's rules to a word, and writes the rest of it in the Bible's letters.

    Where several of the user's rules match, the longest wins. No rule changes what another wrote.

    Args:
        letters: what the Bible writes for each letter that it lacks, where that was learnt.
    """

    def __init__(
        self, alphabet: Alphabet, given: Sequence[Rule], letters: Mapping[str, str]
    ) -> None:
        self.alphabet, self.given, self.letters = alphabet, list(given), dict(letters)
        self._named = {letter for rule in given for letter in letters_of(lower(rule.written))}
        self._ranked = sorted(given, key=_specificity, reverse=True)
        self._pattern = regex.compile("|".join(map(self._expression, self._ranked)) or "(?!)")

    def pieces(self, word: str) -> list[tuple[str, bool]]:
        """Cuts a normalised word into lower-case pieces, and marks those that the rules wrote."""
        if not self.given:
            return [(lower(word), False)]
        word = self._with_accents_apart(word)
        matches = list(self._pattern.finditer(word))
        starts = [match.start() for match in matches] + [len(word)]
        pieces = [(word[: starts[0]], False)]
        for match, next_start in zip(matches, starts[1:]):
            new, rest = self._ranked[match.lastindex - 1].bible, word[match.end() : next_start]
            if accents := loose_accents(rest):
                new = self.alphabet.plain(normalise(new + accents))
            pieces += [(new, True), (rest[len(accents) :], False)]
        return [(normalise(lower(piece)), is_fixed) for piece, is_fixed in pieces if piece]

    def draft(self, word: str) -> Draft:
        """Makes the draft of a normalised word, which is the input of the learnt rules."""
        text = ""
        fixed: list[int] = []
        for piece, is_fixed in self.pieces(word):
            start = len(text)
            text += folded(piece if is_fixed else self.in_bible_letters(piece))
            fixed += range(start, len(text)) if is_fixed else ()
        return Draft(text, frozenset(fixed))

    def in_bible_letters(self, text: str) -> str:
        """Replaces the letters of lower-case text that the Bible lacks."""
        if self.letters:
            text = "".join(self.letters.get(letter, letter) for letter in letters_of(text))
        return self.alphabet.plain(text)

    def _expression(self, rule: Rule) -> str:
        """Gives a rule's regular expression, which ignores case unless the rule has a capital."""
        letters = regex.escape(self._with_accents_apart(rule.written))
        if rule.written == lower(rule.written):
            letters = f"(?i:{letters})"
        return f"({'^' if rule.before else ''}{letters}{'$' if rule.after else ''})"

    def _with_accents_apart(self, text: str) -> str:
        """Splits accents off, so that a rule for `o` matches `ò`, unless `ò` is a known letter."""
        return "".join(
            letter
            if lower(letter) in self._named or self.alphabet.knows(letter)
            else unicodedata.normalize("NFD", letter)
            for letter in letters_of(text)
        )


def _specificity(rule: Rule) -> tuple[int, int, bool]:
    return len(rule.written), len(rule.before + rule.after), rule.written != lower(rule.written)
