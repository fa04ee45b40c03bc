"""Reading marks as a language uses them: `!` may be a click, and `|` may be a full stop."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import regex

from ..spelling import lower, straighten
from .chunks import ADDRESS, LETTERS, LONGEST_CHUNK, MARK_LETTER, STOP, Memo, describe
from .quotes import fold_quotes

START, INSIDE, END = "<", "-", ">"
PAUSES = "?!:;"
"""The marks that can be letters though most languages end a clause with them."""
CLOSERS = r"""\p{Pe}\p{Pf}\p{Pi}"'"""

# What people type when their keyboard lacks a script's own full stop, and the scripts in which they
# do so.
_DANDA_SCRIPTS = (
    r"\p{Deva}\p{Beng}\p{Guru}\p{Gujr}\p{Orya}\p{Taml}\p{Telu}\p{Knda}\p{Mlym}\p{Sinh}\p{Tibt}"
    r"\p{Olck}\p{Mtei}\p{Limb}\p{Lepc}\p{Sylo}\p{Saur}\p{Newa}\p{Cakm}\p{Mymr}\p{Khmr}"
)
_TYPED_STOPS = (
    (r"[|¦ǀǁ∣│৷]{1,2}|(?:ll?|(?<! )II?)(?![\p{Latin}\d.])", _DANDA_SCRIPTS),
    (r"[:∶](?!\w)", r"\p{Armenian}"),
    (r"[:፡]{2}", r"\p{Ethiopic}"),
    (r"x(?!\w)", r"\p{Canadian_Aboriginal}"),
    (r"=(?!\w)", r"\p{Lisu}"),
)
_TYPED_STOP = regex.compile(
    "|".join(
        rf"(?<=[{scripts}][\p{{M}}\p{{Cf}}{CLOSERS}]{{0,4}} ?)(?:{typed})"
        for typed, scripts in _TYPED_STOPS
    )
)
# Searching for these two first is much quicker.
_BEYOND_LATIN = re.compile("[\u0530-\u1cff\ua4d0-\uabff\U00011000-\U00011fff]")
_TYPED_CHARACTER = re.compile("[|¦ǀǁ∣│৷lI:∶፡x=]")

# Brackets, curly quotes, commas, dots and each script's own punctuation are never letters.
_MARK = r"""[!"#%&*\-/:;?@\\_‡–·\p{S}\p{N}]"""
_RUN = regex.compile(rf"'|({_MARK})\1*")
_INNER_RUN = regex.compile(rf"(?![{LETTERS}\-])({_MARK})\1*")
LETTER_SPAN = regex.compile(f"[{LETTERS}](?:.*[{LETTERS}])?")
_APOSTROPHES = str.maketrans(dict.fromkeys("‘’‚‛′´＇", "'"))


class MarkUse(NamedTuple):
    """A run of one mark at `chunk[start:stop]`, at the `START` or `END` of a word or `INSIDE` it.

    `word` is the word in lower case, without the marks at its edges.
    """

    mark: str
    place: str
    word: str
    start: int
    stop: int

    @property
    def spelling(self) -> str:
        """The word with this mark."""
        return {START: self.mark + self.word, END: self.word + self.mark}.get(self.place, self.word)


def mark_uses(chunk: str) -> Iterator[MarkUse]:
    """Yields the marks in a chunk that could be letters. At an edge, the innermost comes first."""
    span = LETTER_SPAN.search(chunk) if len(chunk) <= LONGEST_CHUNK else None
    if not span or ADDRESS.search(chunk):
        return
    first, last = span.span()
    word, chunk = lower(straighten(span[0])), chunk.translate(_APOSTROPHES)
    for run in _INNER_RUN.finditer(chunk, first, last):
        yield MarkUse(run[0], INSIDE, word, *run.span())
    backwards, at = chunk[:first][::-1], 0
    while run := _RUN.match(backwards, at):
        at = run.end()
        yield MarkUse(run[0], START, word, first - at, first - run.start())
    while run := _RUN.match(chunk, last):
        last = run.end()
        yield MarkUse(run[0], END, word, *run.span())


class WritingSystem:
    """How a language uses its marks: as letters, stops or pauses. By default nothing is known.

    Attributes:
        letters: the marks that are letters inside a word, each with the edges of a word (`START`,
            `END`) at which it is one too.
        twofold: the marks among those that are also punctuation.
        words: words that are known to have an apostrophe or a twofold mark at an edge.
        stops: marks that end a sentence though Unicode does not say so.
        pauses: marks that do not end a sentence though Unicode says so.
    """

    def __init__(self, config: dict[str, Any]) -> None:
        self.letters: dict[str, str] = config.get("letters", {})
        self.twofold: str = config.get("twofold", "")
        self.words = frozenset(config.get("words", "").split())
        self.stops: list[str] = config.get("stops", [])
        self.pauses: list[str] = config.get("pauses", [])
        self._stop, self._pause = _at_chunk_end(self.stops), _at_chunk_end(self.pauses)
        self._with_letters = Memo(self._write_letters)

    def get_config(self) -> dict[str, Any]:
        return {
            "letters": dict(sorted(self.letters.items())),
            "twofold": self.twofold,
            "words": " ".join(sorted(self.words)),
            "stops": self.stops,
            "pauses": self.pauses,
        }

    def fold(self, text: str) -> str:
        """Rewrites a paragraph's marks to show their use. Every character keeps its position.

        A mark that is a letter becomes `MARK_LETTER`, a typed stop becomes `STOP`, a stop that
        only makes a pause becomes a comma, and quotes are as `fold_quotes` leaves them.
        """
        if self.letters:
            chunks = text.split(" ")
            text = " ".join(
                chunk if chunk.isalpha() else self._with_letters[chunk, following[:1].islower()]
                for chunk, following in zip(chunks, [*chunks[1:], ""])
            )
        if not text.isascii() and _BEYOND_LATIN.search(text) and _TYPED_CHARACTER.search(text):
            text = _with_typed_stops(text)
        if self._stop:
            text = self._stop.sub(_write_stop, text)
        if self._pause:
            text = self._pause.sub(lambda match: "," * len(match[0]), text)
        return fold_quotes(text, self.letters.get("'", ""), is_usual="'" in self.twofold)

    def ends_with_stop(self, line: str) -> bool:
        """Tells whether a line's last chunk has a stop.

        It folds the last two chunks, because a substitute for a stop is recognised by the script of
        the word before it.
        """
        if line[-1] == "." and not self.pauses:  # This is the common case, and needs no folding.
            return True
        ending = " ".join(line[-LONGEST_CHUNK:].rsplit(" ", 2)[-2:])
        return describe(self.fold(ending).rpartition(" ")[2]).is_stop

    def _write_letters(self, chunk: str, before_small_letter: bool) -> str:
        characters = list(chunk)
        closed: set[str] = set()  # The edges at which punctuation has begun.
        for use in mark_uses(chunk):
            if use.place == INSIDE:
                if use.mark in self.letters:
                    characters[use.start : use.stop] = MARK_LETTER * len(use.mark)
            elif use.place not in closed:
                if use.mark not in self.letters:  # In `ba??`, one may still be a letter.
                    closed.add(use.place)
                    inner = use.start if use.place == END else use.stop - 1
                    use = use._replace(mark=use.mark[0], start=inner, stop=inner + 1)
                if self._is_letter(use, chunk, before_small_letter):
                    characters[use.start : use.stop] = MARK_LETTER * len(use.mark)
                elif use.mark != "'":
                    closed.add(use.place)
        return "".join(characters)

    def _is_letter(self, use: MarkUse, chunk: str, before_small_letter: bool) -> bool:
        """Tells whether a mark at a word's edge is a letter.

        An apostrophe counts only in a known word, and `fold_quotes` decides on the others.
        """
        if use.spelling in self.words:
            return True
        if use.mark == "'" or use.place not in self.letters.get(use.mark, ""):
            return False
        is_sure = use.mark not in self.twofold or (use.mark in PAUSES and use.place == START)
        return is_sure or looks_like_letter(use, chunk, before_small_letter)


def looks_like_letter(use: MarkUse, chunk: str, before_small_letter: bool) -> bool:
    """Whether a mark at the edge of a word stands where punctuation seldom does."""
    if use.place == START:
        return not chunk[use.stop].isupper()
    after = chunk[use.stop : use.stop + 1]
    return after in ",." + PAUSES if after else before_small_letter


def _with_typed_stops(text: str) -> str:
    parts, done = [], 0
    for character in _TYPED_CHARACTER.finditer(text):
        if character.start() >= done and (stop := _TYPED_STOP.match(text, character.start())):
            parts += [text[done : stop.start()], _write_stop(stop)]
            done = stop.end()
    return "".join(parts) + text[done:]


def _at_chunk_end(marks: list[str]) -> regex.Pattern | None:
    if not marks:
        return None
    runs = "|".join(f"{regex.escape(mark)}{regex.escape(mark[-1])}?" for mark in marks)
    return regex.compile(f"(?:{runs})(?=[{CLOSERS}]*(?: |$))")


def _write_stop(match: regex.Match) -> str:
    return STOP * len(match[0])
