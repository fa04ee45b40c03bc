"""What the aligner knows of a word from its spelling, in any script."""

import functools
import unicodedata
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .numbering import factorise

_STEM_LENGTH = 4
_SOUNDS = str.maketrans("cqgxzwfbd", "kkkksvpvt", "aeiouyjh")


class SpellingClasses(NamedTuple):
    """The case-folded word types of a text.

    Attributes:
        ids: `(tokens,)`, the type of each token.
        classes: `(levels, types)`, each type's class in ever finer groupings: by shape and
            frequency, by stem, and last the type itself.
        sounds: `(types,)`, each type's pairs of neighbouring consonants, as a set of 64 bits.
    """

    ids: np.ndarray
    classes: np.ndarray
    sounds: np.ndarray


def classify_spellings(words: Sequence[str]) -> SpellingClasses:
    """Numbers the word types of a text, and groups them by how they are spelt."""
    spellings, spelling_ids = factorise(words)
    types, type_ids = factorise([spelling.casefold() for spelling in spellings])
    ids = type_ids[spelling_ids]
    counts = np.bincount(ids)
    capitals = np.bincount(ids, np.array([word[:1].isupper() for word in spellings])[spelling_ids])
    shapes = [
        f"{any(map(str.isalnum, word))} {capital == count} {int(count).bit_length() // 2}"
        for word, count, capital in zip(types, counts.tolist(), capitals.tolist())
    ]
    stems = without_prefixes([without_accents(word) for word in types])
    levels = [shapes, [stem[:_STEM_LENGTH] for stem in stems], types]
    sounds = np.array([sound_pairs(word) for word in types], np.uint64)
    return SpellingClasses(ids, np.stack([factorise(level)[1] for level in levels]), sounds)


def without_prefixes(words: Sequence[str]) -> list[str]:
    """Cuts off clitics and prefixes, such as Hebrew ו, Arabic وال or French l'.

    A beginning counts as a prefix if, for many of the words that have it, the rest is a word too.
    """
    known = set(words)
    seen: Counter[str] = Counter()
    separable: Counter[str] = Counter()
    for word in known:
        for cut in range(1, min(4, len(word) - 3) + 1):
            seen[word[:cut]] += 1
            separable[word[:cut]] += word[cut:] in known
    prefixes = {start for start, count in separable.items() if count >= max(20, seen[start] / 3)}

    def stem(word: str) -> str:
        cuts = range(min(4, len(word) - 3), 0, -1)
        return word[next((cut for cut in cuts if word[:cut] in prefixes), 0) :]

    return [stem(word) for word in words]


def without_accents(word: str) -> str:
    """Drops the combining marks, unless the word has nothing else."""
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFD", word)
    return "".join(letter for letter in letters if not unicodedata.combining(letter)) or word


def sound_pairs(word: str) -> int:
    """Returns the word's pairs of neighbouring consonants, hashed into a set of 64 bits."""
    skeleton = f"^{''.join(map(_consonant, word))}$"
    bits = 0
    for first, second in zip(skeleton, skeleton[1:]):
        if first != second:
            bits |= _bit(first + second)
    return bits


@functools.cache
def _bit(pair: str) -> int:
    return 1 << zlib.crc32(pair.encode()) % 64


@functools.cache
def _consonant(letter: str) -> str:
    """Guesses a Latin consonant from a letter's Unicode name: DALET, DAL, DE and DA all give t."""
    if letter.isdecimal():
        return str(int(letter))
    _, found, name = unicodedata.name(letter, "").partition(" WITH ")[0].partition(" LETTER ")
    name = name.rpartition(" ")[2].lower()
    if not found or (len(name) > 2 and name[0] in "aeiouyjh"):
        return ""
    return name.translate(_SOUNDS)[:1]
