"""Learning a `WritingSystem` from raw text, or from the tokens of a treebank."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import regex

from ..spelling import APOSTROPHE_LETTERS, lower, straighten
from .chunks import LETTERS, describe
from .classifier import count_within_bytes
from .writing import (
    CLOSERS,
    END,
    INSIDE,
    LETTER_SPAN,
    PAUSES,
    START,
    MarkUse,
    WritingSystem,
    looks_like_letter,
    mark_uses,
)

# A mark with fewer uses than this, in all or per word, is a typing error. The apostrophe of Manx
# `'sy` is in 1 word of 1,100.
_LEAST_USES, _WORDS_PER_USE = 5, 5000
# The chance that a word which has a mark once has it the next time too. In 35 New Testaments it
# is under 0.3 for dashes and quotation marks, and over 0.6 for glottal stops.
_LEAST_LOYALTY = 0.45
# Where fewer words than this have an apostrophe, one on a new word may as well be a quotation mark.
_COMMON_APOSTROPHE = 0.002
# A word that ends in a letter is often followed by a comma or a stop. A question mark is not.
_LEAST_PUNCTUATED = 0.04
# A stop ends at least the first share of the verses, and at least the second share of its uses end
# a verse. The lowest values in those New Testaments are about 0.5 and 0.28. No other mark ends more
# than 0.13 of the verses.
_STOP_VERSES, _STOP_USES = 0.25, 0.15
# A letter that also serves as punctuation in this share of the verses is twofold: it has both uses.
_TWOFOLD_VERSES = 0.01
# A stop is only a pause if under this share of the plain words after it have a capital.
_CAPITALS_AFTER_PAUSE = 0.3
# In a treebank, a letter is in 1 word of 500 at least, and this share of its uses stay in a token.
_TREEBANK_WORDS_PER_USE, _KEPT_AS_LETTER, _KEPT_ALWAYS = 500, 0.6, 0.95
_MAX_WORD_BYTES = 30_000

# A Bible may have Unicode's own letters where its readers type the marks that look like them.
_AS_TYPED = str.maketrans(
    {"ǀ": "|", "ǁ": "||", "꞊": "=", "˗": "-", **dict.fromkeys(APOSTROPHE_LETTERS, "'")}
)
_PAUSE_LOOKALIKES = {"ǃ": "!", "ʔ": "?", "ɂ": "?", "Ɂ": "?", "ː": ":", "꞉": ":"}
# These count only before a letter. At the end of a word, they would cast doubt on the Bible's real
# punctuation.
_PAUSE_LOOKALIKE = regex.compile(f"[{''.join(_PAUSE_LOOKALIKES)}](?=[{LETTERS}])")
_VERSE_END = regex.compile(rf"(?P<run>([^{LETTERS}\p{{N}} {CLOSERS}])\2*)[ {CLOSERS}]*$")
_CLOSING_QUOTE = regex.compile(r"""[.,!?][’'"]""")

Chunks = Counter[tuple[str, bool]]
"""How often each chunk occurs, with and without a small letter after it."""


def writing_from_text(verses: Sequence[str]) -> WritingSystem:
    """Learns a writing system from verses or paragraphs, which are in NFC with single spaces."""
    text = " ".join(verses)
    pieces = text.split(" ")
    chunks: Chunks = Counter()
    for (chunk, small), count in Counter(zip(pieces, map(_starts_small, pieces[1:]))).items():
        chunks[chunk if chunk.isascii() else _as_typed(chunk), small] += count
    endings = Counter(match["run"] for v in verses if (match := _VERSE_END.search(v[-8:])))
    stops = [
        mark
        for mark, count in endings.items()
        if count >= max(_STOP_VERSES * len(verses), _STOP_USES * text.count(mark), _LEAST_USES)
        and mark not in ",،"
    ]
    evidence = _Evidence(chunks)
    letters: dict[str, str] = {}
    for mark, place in sorted(evidence.uses):
        ends_verses = place != START and any(mark[0] == stop[0] for stop in stops)
        if not ends_verses and evidence.is_letter(mark, place):
            letters[mark] = letters.get(mark, "") + place.strip(INSIDE)
    as_punctuation = Counter(straighten(quote[1]) for quote in _CLOSING_QUOTE.findall(text))
    as_punctuation.update({mark: endings[mark] for mark in PAUSES})
    twofold = "".join(m for m in letters if as_punctuation[m] > _TWOFOLD_VERSES * len(verses))
    if '"' in twofold and not letters['"']:  # A suffix after a quotation, as in Korean.
        del letters['"']
    words = evidence.known_words(letters, twofold)
    if "'" in letters:
        common = [p for p in letters["'"] if evidence.rate("'", p) > _COMMON_APOSTROPHE]
        letters["'"] = "".join(common)
    return WritingSystem(
        {
            "letters": letters,
            "twofold": twofold,
            "words": _within_budget(words),
            "stops": sorted(mark for mark in stops if not describe(mark).is_stop),
            "pauses": _pauses(pieces, stops),
        }
    )


def _starts_small(chunk: str) -> bool:
    return chunk[:1].islower()


def _as_typed(chunk: str) -> str:
    return _PAUSE_LOOKALIKE.sub(lambda m: _PAUSE_LOOKALIKES[m[0]], chunk).translate(_AS_TYPED)


def _pauses(chunks: Sequence[str], stops: Sequence[str]) -> list[str]:
    """Finds a dot that is no full stop, as in Armenian, where another mark does that job."""
    if not stops or "." in stops:
        return []
    after_dot = [after for chunk, after in zip(chunks, chunks[1:]) if chunk.endswith(".")]
    capitals = sum(after[:1].isupper() for after in after_dot)
    cased = capitals + sum(map(_starts_small, after_dot))
    is_common = cased > max(len(chunks) / 500, _LEAST_USES)  # More than abbreviations would give.
    return ["."] if is_common and capitals < _CAPITALS_AFTER_PAUSE * cased else []


def _within_budget(words: Counter[str]) -> str:
    ranked = sorted(words, key=lambda word: (-words[word], word))
    return " ".join(ranked[: count_within_bytes(ranked, _MAX_WORD_BYTES)])


class _Evidence:
    """Counts how a text uses each mark at each place in a word.

    Attributes:
        words: the uses of each word, whatever marks it has at its edges.
        uses: for each mark and place, the uses of each word with it.
        plain: the part of those uses for which `looks_like_letter` is true.
        punctuated: for each mark, how often a comma or a stop follows it at the end of a word.
    """

    def __init__(self, chunks: Chunks) -> None:
        self.size = chunks.total()
        self.words: Counter[str] = Counter()
        self.uses: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.plain: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.punctuated: Counter[str] = Counter()
        for (chunk, before_small), count in chunks.items():
            if chunk.isalpha():
                self.words[lower(chunk)] += count
            elif span := LETTER_SPAN.search(chunk):
                self.words[lower(straighten(span[0]))] += count
                for use in mark_uses(chunk):
                    self._add(use, chunk, before_small, count)

    def _add(self, use: MarkUse, chunk: str, before_small: bool, count: int) -> None:
        self.uses[use.mark, use.place][use.word] += count
        if use.place == INSIDE:
            is_plain = not chunk[use.stop].isupper()
        else:
            is_plain = looks_like_letter(use, chunk, before_small)
        self.plain[use.mark, use.place][use.word] += count * is_plain
        if use.place == END and regex.match(r"[,،.।]$", chunk, pos=use.stop):
            self.punctuated[use.mark] += count

    def is_letter(self, mark: str, place: str) -> bool:
        uses = self.uses[mark, place]
        total = uses.total()
        if total < max(_LEAST_USES, self.size / _WORDS_PER_USE):
            return False
        is_plain = self.plain[mark, place].total() > total / 3
        if place == INSIDE:
            # A mark that is more frequent than chunks stands for the space, as the colon can in
            # Ethiopic.
            return is_plain and total < self.size and self._joins_parts(mark, uses)
        if place == START and not is_plain:
            return False
        if place == END and mark[0] in PAUSES and self.punctuated[mark] < _LEAST_PUNCTUATED * total:
            return False
        return self.loyalty(uses) >= _LEAST_LOYALTY

    def rate(self, mark: str, place: str) -> float:
        return self.uses[mark, place].total() / self.size

    def loyalty(self, uses: Counter[str]) -> float:
        """Gives the chance that a word which has the mark in one use has it in another."""
        again = {word: count for word, count in uses.items() if self.words[word] > 1}
        chances = sum(n * (n - 1) / (self.words[word] - 1) for word, n in again.items())
        return chances / max(sum(again.values()), _LEAST_USES)

    def _joins_parts(self, mark: str, uses: Counter[str]) -> bool:
        """Whether a mark inside words is more than punctuation that has lost its space."""
        slips = sum(
            count == 1 and all(part in self.words for part in word.split(mark))
            for word, count in uses.items()
        )
        return slips < uses.total() / 3

    def known_words(self, letters: Mapping[str, str], twofold: str) -> Counter[str]:
        """Counts the words that mostly have an apostrophe, or a twofold mark, at an edge."""
        known: Counter[str] = Counter()
        for mark in {*twofold, "'"} & letters.keys():
            for place in letters[mark]:
                for word, count in self.uses[mark, place].items():
                    # A name's capital makes the mark before it look like punctuation, so a frequent
                    # word counts even so. A question word always has `?`, so at a word's end
                    # frequency proves nothing.
                    is_name = place == START and count >= _LEAST_USES
                    is_plain = 4 * self.plain[mark, place][word] >= count
                    is_sure = mark not in twofold or is_name or is_plain
                    if is_sure and 2 * count > self.words[word]:
                        known[mark + word if place == START else word + mark] = count
        return known


def writing_from_tokens(
    chunks: Mapping[tuple[tuple[str, ...], bool], int], start: WritingSystem, familiar: str
) -> WritingSystem:
    """Keeps what a treebank does not contradict in `start`, and adds the letters that it shows.

    Args:
        chunks: counts of (the tokens of a chunk, whether it ends a sentence).
        familiar: marks that an earlier treebank had, which a few words do not make into letters.
    """
    kept: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    cut: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    ending: Counter[str] = Counter()
    for (tokens, is_last), count in chunks.items():
        chunk = "".join(tokens)
        if chunk.isalpha():
            continue
        owners = [index for index, token in enumerate(tokens) for _ in token]
        for use in mark_uses(chunk):
            if use.mark.isdigit() and use.mark not in start.letters:
                continue  # The rules keep `4th` whole as it is.
            first = use.start - (use.place != START)
            last = use.stop - (use.place == END)
            is_kept = owners[first] == owners[last] and LETTER_SPAN.search(tokens[owners[first]])
            if is_kept:
                kept[use.mark, use.place][use.spelling] += count
            elif is_last and use.place == END and use.mark in PAUSES:
                ending[use.mark] += count
            else:
                cut[use.mark, use.place][use.spelling] += count

    size = sum(chunks.values())
    letters, twofold, words = dict(start.letters), set(start.twofold), Counter(start.words)
    for mark, place in sorted(kept.keys() | cut.keys(), key=lambda key: key[1] != INSIDE):
        ours, others = kept[mark, place], cut[mark, place]
        share = ours.total() / (ours.total() + others.total())
        least_words = _LEAST_USES if mark[0] in familiar else 1 + (mark in PAUSES and place == END)
        is_common = len(ours) >= least_words and ours.total() * _TREEBANK_WORDS_PER_USE >= size
        was_letter = mark in letters and place in letters[mark] + INSIDE
        if was_letter and not ours and mark not in twofold | {"'"}:
            letters[mark] = letters[mark].replace(place, "")
            if place == INSIDE:
                del letters[mark]
        elif was_letter or (is_common and share >= _KEPT_AS_LETTER):
            letters[mark] = "".join(sorted({*letters.get(mark, ""), place} - {INSIDE}))
            if place != INSIDE and len(mark) == 1 and (share < _KEPT_ALWAYS or ending[mark]):
                twofold.add(mark)
            if place != INSIDE and (mark in twofold or mark == "'"):
                words.update({word: count - others[word] for word, count in ours.items()})
        for word in others.keys() - ours.keys():
            del words[word]
    changed = {"letters": letters, "twofold": "".join(sorted(twofold & letters.keys()))}
    return WritingSystem({**start.get_config(), **changed, "words": _within_budget(+words)})
