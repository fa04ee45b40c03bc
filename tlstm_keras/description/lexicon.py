"""The user's lexicon as a model stores it, with look-up of respelt and inflected forms."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ..corpus.spelling import lower, normalise
from ..orthography import Orthography

# With fewer letters, a stem and an affix that was only guessed would match too many words.
SHORTEST_GUESSED_STEM = 4
_SHORTEST_STEM = 2
_LONGEST_WORD = 60
_CACHED_WORDS = 1 << 17

Senses = Mapping[str, str]
"""Maps each tag that a form may have to its lemma with that tag. "" means not known, in both."""


class Reading(NamedTuple):
    """What a lexicon says of a word.

    Attributes:
        match: `listed` for the word as the user wrote it, `respelt` for the same word in another
            spelling, `inflected` for a stem with the user's affixes, and `guessed` for a stem
            with affixes that were found in the text.
    """

    senses: Senses
    match: Literal["listed", "respelt", "inflected", "guessed"]

    @property
    def tags(self) -> tuple[str, ...]:
        """The tags that the word may have, or none if it may have any."""
        return () if "" in self.senses else tuple(self.senses)

    @property
    def lemma(self) -> str | None:
        """The lemma, if all senses have the same."""
        lemmas = set(self.senses.values())
        return lemmas.pop() or None if len(lemmas) == 1 else None


class Lexicon:
    """Looks words up in the user's lexicon.

    Args:
        tables: JSON values. `words` and `stems` map forms to `Senses`. `prefixes` and `suffixes`
            map the user's affixes to the tags of the words that have them. `guessed_prefixes` and
            `guessed_suffixes` list others. Only `words` is in the user's spelling and case.
    """

    def __init__(self, tables: Mapping[str, Any], orthography: Orthography) -> None:
        self.tables, self._orthography = tables, orthography
        self._respelt: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for word, senses in tables["words"].items():
            self._respelt[folded(word, orthography)].update(senses)
        self._guessed = [{"", *tables[f"guessed_{side}"]} for side in ("prefixes", "suffixes")]
        self.look_up = functools.lru_cache(_CACHED_WORDS)(self._reading)

    def to_json(self) -> dict[str, Any]:
        return dict(self.tables)

    def has_tags_for(self, word: str) -> bool:
        """Whether the user has tagged this very word."""
        reading = self.look_up(word)
        return reading is not None and reading.match == "listed" and bool(reading.tags)

    def _reading(self, word: str) -> Reading | None:
        words, written = self.tables["words"], normalise(word)
        if senses := words.get(written) or words.get(lower(written)):
            return Reading(senses, "listed")
        form = folded(word, self._orthography)
        if senses := self._respelt.get(form):
            return Reading(senses, "respelt")
        readings = list(self._inflections(form)) if len(form) <= _LONGEST_WORD else []
        return min(readings, key=lambda reading: reading.match == "guessed", default=None)

    def _inflections(self, form: str) -> Iterator[Reading]:
        """Yields each way to read the form as a stem with affixes, the longest stem first."""
        stems, prefixes, suffixes = (self.tables[n] for n in ("stems", "prefixes", "suffixes"))
        starts, ends = _prefix_ends(form, prefixes), _suffix_starts(form, suffixes)
        for size in range(len(form), _SHORTEST_STEM - 1, -1):
            for start in range(len(form) - size + 1):
                stop = start + size
                if (senses := stems.get(form[start:stop])) is None:
                    continue
                if start in starts and stop in ends:
                    yield Reading(_derived(senses, ends[stop] or starts[start]), "inflected")
                elif size >= SHORTEST_GUESSED_STEM and self._are_guessed(form[:start], form[stop:]):
                    yield Reading(dict.fromkeys(senses, ""), "guessed")

    def _are_guessed(self, prefix: str, suffix: str) -> bool:
        return prefix in self._guessed[0] and suffix in self._guessed[1]


def folded(word: str, orthography: Orthography) -> str:
    """Gives the form under which the model knows the word, in lower case."""
    return lower(orthography.known_form(word))


def _prefix_ends(form: str, prefixes: Mapping[str, Sequence[str]]) -> dict[int, Sequence[str]]:
    """Finds where a run of prefixes can end, with the tags of the outermost that has any."""
    ends: dict[int, Sequence[str]] = {0: ()}
    for start in range(len(form) if prefixes else 0):
        for stop in range(start + 1, len(form)) if start in ends else ():
            if form[start:stop] in prefixes:
                ends.setdefault(stop, ends[start] or prefixes[form[start:stop]])
    return ends


def _suffix_starts(form: str, suffixes: Mapping[str, Sequence[str]]) -> dict[int, Sequence[str]]:
    """Finds where a run of suffixes can start, with the tags of the outermost that has any."""
    starts: dict[int, Sequence[str]] = {len(form): ()}
    for stop in range(len(form) if suffixes else 0, 0, -1):
        for start in range(1, stop) if stop in starts else ():
            if form[start:stop] in suffixes:
                starts.setdefault(start, starts[stop] or suffixes[form[start:stop]])
    return starts


def _derived(senses: Senses, affix_tags: Sequence[str]) -> Senses:
    """Keeps the stem's senses that fit the affix's tags. If none does, the affix's tags count."""
    if not affix_tags:
        return senses
    fitting = {tag: lemma for tag, lemma in senses.items() if tag in affix_tags}
    return fitting or dict.fromkeys(affix_tags, "")
