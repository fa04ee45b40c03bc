"""One spelling for the characters that keyboards and editors write in several ways."""

import re
import unicodedata

APOSTROPHE_LETTERS = "\u02bc\u02bb\u02bd\u02b9\ua78c\ua78b"
"""Modifier apostrophes, the okina and the saltillo. Unicode counts them as letters."""

APOSTROPHES = APOSTROPHE_LETTERS + "\u2018\u2019\u201a\u201b\u2032\u00b4\uff07"
DOUBLE_QUOTES = "\u201c\u201d\u201e\u201f\uff02"

_APOSTROPHE = re.compile(f"[{APOSTROPHES}]")
_DOUBLE_QUOTE = re.compile(f"[{DOUBLE_QUOTES}]")


def normalise(word: str) -> str:
    """Gives the word in NFC with straight apostrophes and quotation marks, as features use it."""
    return word if word.isascii() else straighten(unicodedata.normalize("NFC", word))


def straighten(text: str) -> str:
    """Straightens apostrophes and quotation marks. Every character keeps its position."""
    return _DOUBLE_QUOTE.sub('"', _APOSTROPHE.sub("'", text))


def lower(text: str) -> str:
    """Lowercases a text and keeps its length. `str.lower` would make two characters of `İ`."""
    return text.replace("İ", "i").lower()
