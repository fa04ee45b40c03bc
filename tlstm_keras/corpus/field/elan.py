"""Transcripts from ELAN, with the sentences of all speakers in the order of time."""

import re
from collections.abc import Iterable, Iterator, Mapping

from ...support.progress import log
from ..layout import Layout
from .columns import aligned_words
from .eaf import Annotation, Tier, read_tiers
from .tier_roles import Transcript, find_transcripts, speaker_of
from .utterance import Morpheme, Utterance, Word, morpheme, segment

_ANALYSES = ("morpheme", "gloss", "pos", "lemma")


def read_elan(blocks: Iterable[str], name: str, layout: Layout) -> Iterator[Utterance]:
    """Gives an utterance for each annotation of each speaker's text tier."""
    transcripts = find_transcripts(read_tiers(blocks, name), name, layout)
    utterances = []
    for transcript in transcripts:
        tier = transcript.utterances
        # Where nothing else tells the speakers apart, their tiers' names do.
        speaker = speaker_of(tier) or (tier.name if len(transcripts) > 1 else "")
        utterances += [_utterance(a, transcript, speaker) for a in _in_order(tier)]
        for used in [*transcript.tiers.values(), *transcript.translations.values()]:
            stray = [a for a in used.filled() if a.parent is None]
            if stray and used.parent is not None and used is not tier:
                log.warning(
                    "%s:%d: left out: %d annotations of %s that lie outside those of %s",
                    name,
                    stray[0].line,
                    len(stray),
                    used.name,
                    used.parent.name,
                )
    return iter(sorted(utterances, key=lambda utterance: utterance.start or 0))


def _in_order(tier: Tier) -> list[Annotation]:
    """Puts annotations that share a parent, and so its times, in the order of their links."""
    return sorted(
        tier.annotations, key=lambda a: a.parent.children[tier].index(a) if a.parent else 0
    )


def _utterance(annotation: Annotation, transcript: Transcript, speaker: str) -> Utterance:
    tiers = transcript.tiers
    start, end = annotation.times()
    utterance = Utterance(
        annotation.line,
        text=" ".join(annotation.values(tiers.get("text"))),
        id=" ".join(annotation.values(tiers.get("id"))),
        speaker=" ".join(annotation.values(tiers.get("speaker"))) or speaker,
        start=start,
        end=end,
    )
    for language, tier in transcript.translations.items():
        if values := annotation.values(tier):
            utterance.translations[language] = " ".join(values)

    words = annotation.on(tiers.get("word"))
    is_one_line = len(words) == 1 and " " in words[0].value
    if words and not is_one_line:
        utterance.words = [word for each in words for word in _words(each, tiers)]
    elif words or "word" not in tiers:
        # The morphemes and glosses of a whole sentence are typed as lines, with spaces.
        lines = {
            role: " ".join(annotation.values(tiers.get(f"morpheme {role}") or tiers.get(role)))
            for role in _ANALYSES
        }
        if words or any(lines.values()):
            utterance.words, _ = aligned_words(words[0].value if words else utterance.text, lines)
    return utterance


def _words(annotation: Annotation, tiers: Mapping[str, Tier]) -> list[Word]:
    """Gives an annotation's word, or if it is empty, its marks from FLEx's punctuation tier."""

    def values(role: str) -> list[str]:
        tier = tiers.get(role)
        is_below = tier is not None and annotation.tier in tier.lineage()
        return annotation.values(tier) if is_below else _at_same_time(annotation, tier)

    if not annotation.value:
        return [Word(mark) for marks in values("punctuation") for mark in marks.split()]
    word = Word(
        annotation.value,
        gloss="-".join(gloss.strip("-") for gloss in values("gloss")),
        categories=values("pos"),
        lemmas=values("lemma"),
        analyses=values("analysis"),
        start=annotation.start,
        end=annotation.end,
    )
    morph_tier = tiers.get("morpheme")
    if morph_tier is not None and annotation.tier in morph_tier.lineage():
        morphs = [morph for morph in annotation.on(morph_tier) if morph.value]
        word.morphemes = [part for m in morphs for part in _morphemes(m, tiers, len(morphs) == 1)]
    if not word.morphemes and (typed := values("morpheme")):
        word.morphemes = segment("-".join(typed))
    # The morphemes' glosses may be written as one gloss under the word.
    glosses = re.split("[-=]+", word.gloss)
    if 1 < len(glosses) == len(word.morphemes) and "morpheme gloss" not in tiers:
        for part, gloss in zip(word.morphemes, glosses):
            part.gloss = gloss
        word.gloss = ""
    return [word]


def _at_same_time(word: Annotation, tier: Tier | None) -> list[str]:
    """Gives a word's values on a tier that is a sibling of the word tier, not below it."""
    others, words = word.on(tier), word.parent.children[word.tier] if word.parent else []
    if word.start is not None and word.end is not None and all(a.start is not None for a in others):
        others = [a for a in others if word.start <= (a.start or 0) < word.end]
    elif len(others) == len(words):
        others = [others[words.index(word)]]
    elif len(others) == 1 and len(typed := others[0].value.split()) == len(words):
        return [typed[words.index(word)]]
    else:
        return []
    return [annotation.value for annotation in others if annotation.value]


def _morphemes(morph: Annotation, tiers: Mapping[str, Tier], is_whole_word: bool) -> list[Morpheme]:
    gloss, category, citation, morph_type = [
        ".".join(morph.values(tiers.get(f"morpheme {role}")))
        for role in ("gloss", "pos", "lemma", "type")
    ]
    if is_whole_word and not (citation or morph_type):
        return segment(morph.value, gloss, category)
    return [morpheme(morph.value, gloss, category, citation, morph_type)]
