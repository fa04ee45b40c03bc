"""Rewriting a word without the marks and letter forms that a model never saw."""

import string
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, Self

import regex

from ..corpus.spelling import lower, normalise
from .lookalikes import LOOKALIKES, SEQUENCES, SPELT_OUT

# A model knows a letter that it met this often, or once in this many words. In the shipped parsers'
# treebanks, this separates a language's rarest letters from those of foreign names.
_ENOUGH_SIGHTINGS = 20
_WORDS_PER_SIGHTING = 10_000
# A letter is a slip of the keyboard if its lookalike is this much commoner. The Persian treebank's
# alef maksura is one, and the Arabic treebank's is not.
_SLIP_RATIO = 100
# Points (see `_POINT`) belong to the spelling if this share of words has some. It is 4% in the
# Arabic treebank, and nearly 100% in a vowelled Bible.
_POINTED_SHARE = 0.15
# Otherwise a point is still usual if this share has it, as the Arabic treebank's three tanwins do
# (0.5% to 2.4%), and the Russian one's stress accent does not (0.2%).
_USUAL_POINT_SHARE = 0.004
# No script stacks more accents on a letter, and trying each subset of more would take long.
_MOST_ACCENTS = 4

# Accents that any script may use count together with their letter: Spanish has `ñ`, but no `ã`.
_ACCENT = r"[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]"
_ACCENTS = regex.compile(f"{_ACCENT}+")
_LETTER = regex.compile(f".{_ACCENT}*", regex.DOTALL)
# Points are the marks that a script's writers add or leave out at will: Hebrew, Arabic and Syriac
# vowels and chant signs, and stress accents on Cyrillic vowels.
_POINT = regex.compile(
    r"(?=\p{M})[\u0591-\u05c7\u0610-\u061a\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06ed"
    r"\u0730-\u074a\u08d3-\u08ff]|(?<=(?i:[аеиоуыэюяєі])\u0308?)[\u0300\u0301]"
)
# Characters that can be dropped without making another word: marks, invisible characters, tatweel,
# and signs of length, stress and tone.
_DISPENSABLE = regex.compile(
    r"[\p{M}\p{Cf}\p{Cc}\p{Default_Ignorable_Code_Point}\u0640\u02c6-\u02df\u02e5-\u02eb"
    r"\ua700-\ua721\ua789]"
)
_PART_OF_SYLLABLE = regex.compile(
    r"[\p{InSC=Vowel_Dependent}\p{InSC=Virama}\p{InSC=Pure_Killer}\p{InSC=Invisible_Stacker}"
    r"\p{InSC=Consonant_Subjoined}\p{InSC=Consonant_Medial}\u3099\u309a]"
)
_MARK = regex.compile(f"(?!{_PART_OF_SYLLABLE.pattern}){_DISPENSABLE.pattern}")
_SEQUENCE = regex.compile("|".join(sorted(SEQUENCES, key=len, reverse=True)))
_PRESENTATION_FORM = regex.compile(r"[\ufb00-\ufdff\ufe70-\ufefc\uff01-\uff5e]+")
# Tatweel stretches a word. Armenian puts its marks of emphasis, surprise and asking inside one.
_DECORATIONS = "\u0640\u055b\u055c\u055e"
# One tatweel at the end of a short word marks a prefix that stands apart, as in `بـ`.
_DECORATION = regex.compile(
    r"\u0640+(?=\p{M}*\p{L})|(?<=[^\u0640]{4})\u0640+|(?<=\p{L})[\u055b\u055c\u055e]"
)


class Alphabet:
    """The letters that a model knows.

    >>> Alphabet.learn(Counter(["más", "fin"])).plain("ﬁ\u00adnàl")
    'final'

    Args:
        letters: in lower case, each with its accents. ASCII is always known.
        pointed: whether points are part of the model's spelling, like any other mark.
        usual_points: if they are not, those that its ordinary text has all the same.
        pointed_words: the words that it knows better with their points than without.
    """

    def __init__(
        self,
        letters: Iterable[str] = (),
        pointed: bool = False,
        usual_points: Iterable[str] = (),
        pointed_words: Iterable[str] = (),
    ) -> None:
        self._letters = frozenset(letters)
        self._pointed = pointed
        self._usual_points = frozenset(usual_points)
        self._pointed_words = {_without_points(word): word for word in sorted(pointed_words)}
        # Nearly every word has only these characters, and is then left as it is.
        self._plain_characters = frozenset(
            form
            for letter in self._letters
            if letter not in _DECORATIONS and not _points(letter)
            for form in (letter, letter.upper())
        ).union(string.printable)
        known_digits = sorted(letter for letter in self._letters if letter.isdecimal())
        self._digits = {unicodedata.decimal(digit): digit for digit in known_digits}

    @classmethod
    def learn(cls, words: Counter[str]) -> Self:
        """Finds the letters that are common enough in these normalised words."""
        letters: Counter[str] = Counter()
        points: Counter[str] = Counter()
        with_points: Counter[str] = Counter()
        for word, count in words.items():
            if word.isascii():
                continue
            word = _SEQUENCE.sub(lambda match: SEQUENCES[match[0]], _without_presentation(word))
            for letter in letters_of(lower(word)):
                letters[letter] += count
            for point in _points(word):
                points[point] += count
                with_points[word] = count
        total = words.total()
        enough = min(_ENOUGH_SIGHTINGS, total / _WORDS_PER_SIGHTING)
        known = [
            letter
            for letter, count in letters.items()
            if count >= enough and not letter.isascii() and not _is_slip(letter, letters)
        ]
        if with_points.total() > _POINTED_SHARE * total:
            return cls(known, pointed=True)
        usual = [point for point, count in points.items() if count >= _USUAL_POINT_SHARE * total]
        commonest = {_without_points(w): w for w, _ in reversed(with_points.most_common())}
        better_known = [w for bare, w in commonest.items() if with_points[w] >= words[bare]]
        return cls(known, False, usual, better_known)

    def joined(self, other: "Alphabet") -> "Alphabet":
        """Returns an alphabet that knows all that either of the two does."""
        return Alphabet(
            self._letters | other._letters,
            self._pointed or other._pointed,
            self._usual_points | other._usual_points,
            (other._pointed_words | self._pointed_words).values(),
        )

    def get_config(self) -> dict[str, Any]:
        """Returns the constructor's arguments as JSON values."""
        return {
            "letters": sorted(self._letters),
            "pointed": self._pointed,
            "usual_points": sorted(self._usual_points),
            "pointed_words": sorted(self._pointed_words.values()),
        }

    def plain(self, word: str) -> str:
        """Rewrites a normalised word in known letters, as far as possible. It may become empty."""
        if word.isascii() or self._has_only_plain_letters(word):
            return word
        word = _SEQUENCE.sub(self._known_sequence, _without_presentation(word))
        points = _points(word)
        if self._pointed or points <= self._usual_points:
            return self._in_known_letters(word)
        bare = self._in_known_letters(_without_points(word))
        known = self._pointed_words.get(bare, bare)
        return known if _points(known) <= points else bare

    def _has_only_plain_letters(self, word: str) -> bool:
        return self._plain_characters.issuperset(word) and not _SEQUENCE.search(word)

    def _known_sequence(self, match: regex.Match[str]) -> str:
        usual = SEQUENCES[match[0]]
        return usual if self.knows(usual) else match[0]

    def _in_known_letters(self, word: str) -> str:
        # Invisible characters are removed first, as one may stand between a letter and its accent.
        visible = normalise("".join(c for c in word if c.isprintable() or self.knows(c)))
        return normalise("".join(map(self._known_letter, letters_of(visible))))

    def knows(self, text: str) -> bool:
        """Tells whether the model knows every letter of the text."""
        return all(x.isascii() or x in self._letters for x in letters_of(lower(text)))

    def _known_letter(self, letter: str) -> str:
        if self.knows(letter):
            return letter
        small = lower(letter)
        for stand_in in self._stand_ins(small):
            if self.knows(stand_in):
                return stand_in if letter == small else stand_in.upper()
        return letter

    def _stand_ins(self, letter: str) -> Iterator[str]:
        """Yields the possible replacements of a lower-case letter, the most similar first."""
        if _PART_OF_SYLLABLE.match(letter):
            return
        yield from LOOKALIKES.get(letter, ())
        if _DISPENSABLE.match(letter):
            yield ""
        if letter.isdecimal():
            value = unicodedata.decimal(letter)
            yield self._digits.get(value, str(value))
        yield normalise(unicodedata.normalize("NFKC", letter))
        if letter in SPELT_OUT:
            yield SPELT_OUT[letter]
        base, *accents = list(unicodedata.normalize("NFD", letter))
        if all(_DISPENSABLE.match(a) and not _PART_OF_SYLLABLE.match(a) for a in accents):
            accents = accents[:_MOST_ACCENTS]
            for kept in reversed(range(len(accents) + 1)):
                for some in combinations(accents, kept):
                    simpler = normalise(base + "".join(some))
                    yield simpler
                    yield from LOOKALIKES.get(simpler, ())


def letters_of(text: str) -> list[str]:
    """Cuts text into characters, leaving accents with their letters."""
    return _LETTER.findall(text)


def without_marks(text: str) -> str:
    """Drops all accents, points and the like from text in NFD. Vowel signs stay."""
    return text if text.isascii() else _MARK.sub("", text)


def loose_accents(text: str) -> str:
    """Returns the accents that the text starts with, which have no letter."""
    match = _ACCENTS.match(text)
    return match[0] if match else ""


def _is_slip(letter: str, counts: Counter[str]) -> bool:
    return any(
        counts[other] > _SLIP_RATIO * counts[letter]
        for other in LOOKALIKES.get(letter, ())
        if not other.isascii()
    )


def _without_presentation(word: str) -> str:
    """Undoes ligatures, full-width and positional forms, stretching and inner punctuation."""
    plain = _PRESENTATION_FORM.sub(
        lambda match: unicodedata.normalize("NFKC", match[0]).strip(), word
    )
    plain = _DECORATION.sub("", plain)
    return word if plain == word else normalise(plain)


def _points(word: str) -> set[str]:
    return set(_POINT.findall(unicodedata.normalize("NFD", word)))


def _without_points(word: str) -> str:
    return normalise(_POINT.sub("", unicodedata.normalize("NFD", word)))
