"""Telling whether a text has spaces between its words."""

import regex

from ...support.errors import InputError
from .bible import Bible

_SAMPLE = 400
# Groups of scripts, each with the mean number of letters between spaces above which a text counts
# as unspaced. A word is one or two characters in Chinese, about five in Thai and thirteen in
# Greenlandic.
_RUNS = (
    (regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}ー]+"), 3.5),
    (regex.compile(r"[\p{Line_Break=SA}\p{Tibetan}\p{Javanese}\p{Balinese}]+"), 9.0),
    (regex.compile(r"[\p{L}\p{M}]+"), 25.0),
)


def check_spaced(bible: Bible) -> None:
    """Refuses a text written without spaces between its words, as untokenised Chinese or Thai."""
    verses = list(bible.verses.values())
    text = " ".join(verses[:: max(1, len(verses) // _SAMPLE)])
    visible = len(text) - text.count(" ")
    for pattern, longest in _RUNS:
        runs = pattern.findall(text)
        letters = sum(map(len, runs))
        if letters > visible / 2 and letters > longest * len(runs):
            raise InputError(
                f"{bible.name}: the text is written without spaces between words. Print it with "
                "`tlstm verses`, tokenise that with a word segmenter for the language, and give "
                "the result instead"
            )
