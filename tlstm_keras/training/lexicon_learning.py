"""Making a model's lexicon from the user's entries and from the tags in their texts."""

import copy
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..corpus import TAGS, Sentence
from ..corpus.lexicon import Entry
from ..corpus.spelling import lower, normalise
from ..description.lexicon import SHORTEST_GUESSED_STEM, Lexicon, folded
from ..orthography import Orthography

# In a table of words, only these classes are taken to have further forms.
_INFLECTING = {"NOUN", "VERB", "ADJ", "PROPN"}
# An affix is guessed if it turns at least this many of the text's words into others, and is among
# the commonest that do.
_LEAST_PAIRS, _MOST_GUESSES, _LONGEST_GUESS = 15, 60, 7
_MORPHEMES = re.compile(r"(?:^|\|)MSeg=([^|]+)")


def learn_lexicon(
    entries: Iterable[Entry],
    vocabulary: Iterable[str],
    orthography: Orthography,
    known: Lexicon | None = None,
) -> Lexicon | None:
    """Builds a lexicon from these entries and any `known` one. Gives None if it has no words.

    Args:
        vocabulary: words of the language, in which affixes are looked for.
    """
    tables: dict[str, Any] = {name: {} for name in ("words", "stems", "prefixes", "suffixes")}
    tables |= copy.deepcopy(dict(known.tables)) if known else {}
    senses: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for entry in entries:
        form = folded(entry.form, orthography)
        if entry.kind in ("prefix", "proclitic", "suffix", "enclitic"):
            table = tables["prefixes" if entry.kind.startswith("pr") else "suffixes"]
            # A clitic's tag is its own, and not that of the word which it joins.
            tags = entry.tags if entry.kind.endswith("fix") else ()
            # Of two affixes that look alike, one with no tags allows any.
            same = table.get(form, tags)
            table[form] = sorted({*same, *tags}) if same and tags else []
            if entry.kind.endswith("fix"):
                continue
        own = dict.fromkeys(entry.tags or [""], entry.lemma or "")
        senses["words", normalise(entry.form)].update(own)
        if entry.kind == "stem" or (entry.kind == "word" and _INFLECTING.issuperset(entry.tags)):
            senses["stems", form].update(own)
    # What the user says now replaces what they said before of the same form.
    for (table_name, form), own in senses.items():
        tagged = {tag: lemma for tag, lemma in own.items() if tag}
        if tagged or any(own.values()):
            tables[table_name][form] = tagged or own
    if not tables["words"]:
        return None
    forms = {folded(word, orthography) for word in set(vocabulary)}
    tables["guessed_suffixes"] = _productive_endings(forms)
    backwards = _productive_endings({form[::-1] for form in forms})
    tables["guessed_prefixes"] = [ending[::-1] for ending in backwards]
    return Lexicon(tables, orthography)


def interlinear_entries(sentences: Iterable[Sentence]) -> Iterator[Entry]:
    """Yields an entry for each tagged word of interlinear texts, and for its stem and affixes."""
    for sentence in sentences:
        if not (sentence.interlinear and sentence.tags):
            continue
        gaps = "_" * len(sentence)
        columns = sentence.tags, sentence.lemmas or gaps, sentence.misc or gaps
        for position, (word, tag, lemma, misc) in enumerate(zip(sentence.words, *columns)):
            if tag not in TAGS or tag == "PUNCT":
                continue
            lemma_or_none = None if lemma == "_" else lemma
            # A capital at the start of a sentence is not the word's own.
            form = lower(word) if position == 0 and tag != "PROPN" else word
            yield Entry(form, (tag,), lemma_or_none)
            if segmented := _MORPHEMES.search(misc):
                yield from _morpheme_entries(segmented[1].split("-"), tag, lemma_or_none)


def allowing_tags_of(
    trees: Sequence[Sentence], lexicon: Lexicon, orthography: Orthography
) -> Lexicon:
    """Gives a copy of the lexicon in which a listed word may also have its tags in the trees."""
    words = {word: dict(senses) for word, senses in lexicon.tables["words"].items()}
    for word, tag in {pair for tree in trees for pair in zip(tree.words, tree.tags or ())}:
        senses = words.get(normalise(word)) or words.get(lower(normalise(word)))
        if senses and tag in TAGS:
            senses.setdefault(tag, next(iter(senses.values())))
    ordered = {word: dict(sorted(senses.items())) for word, senses in words.items()}
    return Lexicon({**lexicon.tables, "words": ordered}, orthography)


def _morpheme_entries(morphemes: list[str], tag: str, lemma: str | None) -> Iterator[Entry]:
    """Yields entries for a word's affixes and its stem: the lemma, or else the longest morpheme."""
    morphemes = [morpheme for morpheme in morphemes if morpheme]
    if len(morphemes) < 2:
        return
    stem = max(range(len(morphemes)), key=lambda at: (morphemes[at] == lemma, len(morphemes[at])))
    yield from (Entry(prefix, kind="prefix") for prefix in morphemes[:stem])
    yield Entry(morphemes[stem], (tag,), lemma, kind="stem")
    yield from (Entry(suffix, kind="suffix") for suffix in morphemes[stem + 1 :])


def _productive_endings(forms: set[str]) -> list[str]:
    """Finds the endings that most often turn one of the forms into another."""
    pairs = Counter(
        form[cut:]
        for form in sorted(forms)
        for cut in range(max(SHORTEST_GUESSED_STEM, len(form) - _LONGEST_GUESS), len(form))
        if form[:cut] in forms
    )
    return [ending for ending, count in pairs.most_common(_MOST_GUESSES) if count >= _LEAST_PAIRS]
