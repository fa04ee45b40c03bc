"""Finding each speaker's text in an ELAN file, and what the tiers around it hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

from ...support.errors import InputError
from ..languages import UNDETERMINED, known_language, language_code
from ..layout import Layout
from .eaf import Tier, link_by_time
from .roles import (
    IGNORED,
    choices,
    language_by_name,
    names_a_translation,
    report_unused,
    role_by_name,
    settled_roles,
    unclear,
)
from .tier_content import (
    has_categories,
    has_leipzig_labels,
    has_references,
    has_single_words,
    reads_as_prose,
    spells,
)


@dataclass
class Transcript:
    """The tiers of one speaker.

    Attributes:
        utterances: the tier that has an annotation for each sentence.
        tiers: by role. The roles of the tiers under the morphemes start with "morpheme ".
        translations: by language.
    """

    utterances: Tier
    tiers: dict[str, Tier] = field(default_factory=dict)
    translations: dict[str, Tier] = field(default_factory=dict)


def find_transcripts(tiers: Sequence[Tier], name: str, layout: Layout) -> list[Transcript]:
    """Finds each speaker's tiers, by the user's choice, then their names, then their content."""
    return _Finder(tiers, name, layout).transcripts() if any(t.filled() for t in tiers) else []


def speaker_of(tier: Tier) -> str:
    """Gives the participant of a tier or of its parents, or else the speaker in its name."""
    names = [t.participant for t in tier.lineage()]
    names += [t.name.partition("@")[2] for t in tier.lineage()]
    names += re.findall(r"^(.+)_(?:phrase|word|Transcription)-", tier.name)
    names += [t.name for t in tier.lineage() if _is_named_after_speaker(t)]
    return next((name for name in names if name.lower() not in ("", "unknown")), "")


class _Finder:
    """Works out the role of each tier that has content."""

    def __init__(self, tiers: Sequence[Tier], name: str, layout: Layout) -> None:
        self._name, self._layout = name, layout
        self._tiers = [tier for tier in tiers if tier.filled()]
        self._examples = {tier.name: tier.filled()[0].value for tier in self._tiers}
        everything = {tier.name: self._examples.get(tier.name, "") for tier in tiers}
        self._chosen = choices(layout, everything, f"{name}:{tiers[0].line}")
        self._settled = settled_roles(layout, self._chosen)
        self._roles: dict[Tier, str | None] = {}
        for tier in sorted(self._tiers, key=lambda tier: len(tier.lineage())):
            self._roles[tier] = self._named_role(tier)

    def transcripts(self) -> list[Transcript]:
        texts = self._texts()
        self._adopt_independent_tiers(texts)
        transcripts = [self._transcript(tier, texts) for tier in texts]
        used = {
            t for each in transcripts for t in [*each.tiers.values(), *each.translations.values()]
        }
        unused = [t for t in self._tiers if t not in used and self._roles[t] not in (IGNORED, "id")]
        report_unused(self._name, [tier.name for tier in unused])
        return transcripts

    def _named_role(self, tier: Tier) -> str | None:
        above = [self._roles.get(ancestor) for ancestor in tier.lineage()[1:]]
        chosen = self._chosen.get(tier.name)
        role = None if _is_named_after_speaker(tier) else role_by_name(tier.name)
        role = role or role_by_name(_type_name(tier))
        role = chosen.role if chosen else role
        if role == "text" and tier.is_subdivided() and has_single_words(tier):
            return "word"  # As in files that came from Toolbox.
        if chosen:
            return role
        if role == "word" and tier.parent is None and not has_single_words(tier):
            role = "text"
        elif role == "morpheme" and "pos" in above:
            role = "analysis"  # Grammatical tags from an analyser.
        elif role == "gloss" and "word" not in above and reads_as_prose(tier):
            role = "translation"
        elif role is None and tier.parent is None and has_references(tier):
            role = "id"
        elif role in (None, "text") and self._is_translation(tier, "text" in above):
            role = "translation"
        return IGNORED if role in self._settled else role

    def _is_translation(self, tier: Tier, under_text: bool) -> bool:
        """Tells whether a tier's name or language shows that it is a translation.

        `trans` counts only under a text tier, because it may also mean transcription.
        """
        if under_text and re.search(r"(?i)\b(trans|tr|tl|tn)\b", tier.name.replace("_", " ")):
            return not tier.is_subdivided()
        language = self._language(tier)
        if under_text and tier.parent and not tier.is_subdivided():
            return bool(known_language(language)) and language != self._language(tier.parent)
        return names_a_translation(tier.name) and len(self._tiers) > 1

    def _language(self, tier: Tier) -> str:
        chosen = self._chosen.get(tier.name)
        names = (language_by_name(tier.name), language_by_name(_type_name(tier)))
        codes = (chosen and chosen.language, names[0], language_code(tier.language), names[1])
        return next((code for code in codes if code and code != UNDETERMINED), UNDETERMINED)

    def _with_role(self, role: str | None) -> list[Tier]:
        return [tier for tier in self._tiers if self._roles[tier] == role]

    def _texts(self) -> list[Tier]:
        """Finds the tier of sentences of each speaker."""
        texts = self._with_role("text")
        words = [tier for tier in self._with_role("word") if tier.parent is not None]
        if not texts and "text" not in self._settled:
            texts = self._unnamed_texts(words)
        if "text" not in self._settled:
            texts += [tier for tier in self._with_role(None) if _is_other_speaker(tier, texts)]
        found = []
        for root in dict.fromkeys(tier.lineage()[-1] for tier in [*texts, *words]):
            own_texts = [tier for tier in texts if root in tier.lineage()]
            own_words = [tier for tier in words if root in tier.lineage()]
            if own_texts:
                found += self._one_a_speaker(own_texts, own_words)
            elif "text" not in self._settled or not texts or own_words[0].name in self._chosen:
                parents = [tier.parent for tier in own_words if tier.parent not in own_words]
                found += dict.fromkeys(filter(None, parents))
        if not found and "text" not in self._settled:
            raise self._unclear("cannot tell which tier holds the text", self._tiers)
        for first, second in combinations(found, 2):
            if "text" not in self._settled and _coincide(first, second):
                raise self._unclear("several tiers may hold the same text", [first, second])
        for tier in set(found) & set(texts):
            self._roles[tier] = "text"
        return found

    def _unnamed_texts(self, words: Sequence[Tier]) -> list[Tier]:
        candidates = [
            tier
            for tier in self._with_role(None)
            if all(self._roles.get(above, "id") == "id" for above in tier.lineage()[1:])
            if not (tier.is_subdivided() and has_single_words(tier))
        ]
        if words:
            return [tier for tier in candidates if any(spells(word, tier) for word in words)]
        analysed = [t for t in candidates if any(other.parent is t for other in self._tiers)]
        candidates = analysed or candidates
        speakers = {speaker_of(tier) for tier in candidates} - {""}
        alike = bool(analysed) and len({tier.type_name for tier in candidates}) == 1
        if len(candidates) > 1 and len(speakers) < len(candidates) and not alike:
            raise self._unclear("cannot tell which tier holds the text", self._tiers)
        return candidates

    def _one_a_speaker(self, texts: Sequence[Tier], words: Sequence[Tier]) -> list[Tier]:
        """Picks each speaker's text tier: the one above the words or the other text tiers."""
        kept = []
        for speaker in dict.fromkeys(map(speaker_of, texts)):
            own = [tier for tier in texts if speaker_of(tier) == speaker]
            above_words = [tier for word in words for tier in word.lineage() if tier in own]
            above_all = [tier for tier in own if all(tier in other.lineage() for other in own)]
            spelt = [tier for tier in own if any(spells(word, tier) for word in words)]
            if not (best := above_words or above_all or spelt):
                raise self._unclear("several tiers may hold the same text", own)
            kept.append(best[0])
        return kept

    def _adopt_independent_tiers(self, texts: Sequence[Tier]) -> None:
        """Links by time the translations, words and glosses that have no parent tier."""
        tops = {text.lineage()[-1] for text in texts}
        for tier in self._tiers:
            if tier.parent or tier in tops or self._roles[tier] in (None, IGNORED, "text"):
                continue
            owners = [text for text in texts if speaker_of(text) == speaker_of(tier)] or texts
            if len(owners) > 1:
                owners = [text for text in owners if _coincide(text, tier)]
            if len(owners) == 1:
                link_by_time(tier, owners[0])

    def _transcript(self, utterances: Tier, texts: Sequence[Tier]) -> Transcript:
        transcript = Transcript(utterances)
        top = utterances.lineage()[-1]
        of_others = {tier for text in texts for tier in text.lineage()} - set(utterances.lineage())
        own = [
            tier
            for tier in self._tiers
            if top in tier.lineage() and of_others.isdisjoint(tier.lineage())
        ]
        # Parents come first, and English glosses before others.
        own.sort(key=lambda tier: (len(tier.lineage()), self._language(tier) != "en"))
        for tier in own:
            role = self._roles[tier] or self._role_by_content(tier, transcript)
            if role == "translation":
                transcript.translations.setdefault(self._language(tier), tier)
            elif role == "text" and tier is not utterances:
                continue
            elif role and role != IGNORED:
                of_morpheme = transcript.tiers.get("morpheme") in tier.lineage()[1:]
                transcript.tiers.setdefault(f"morpheme {role}" if of_morpheme else role, tier)
        return transcript

    def _role_by_content(self, tier: Tier, transcript: Transcript) -> str | None:
        words, morphemes = transcript.tiers.get("word"), transcript.tiers.get("morpheme")
        role = None
        if tier.parent is transcript.utterances and self._is_translation(tier, under_text=True):
            return None if "translation" in self._settled else "translation"
        if words is None:
            has_text = self._roles.get(transcript.utterances) == "text"
            if has_text and tier.is_subdivided() and spells(tier, transcript.utterances):
                role = "word" if has_single_words(tier) else None
        elif words in tier.lineage():
            if has_categories(tier, self._layout.categories):
                role = "pos"
            elif spells(tier, words):
                role = "morpheme" if morphemes is None and tier.is_subdivided() else None
            elif has_leipzig_labels(tier):
                role = "gloss"
        is_named = role is not None and any(
            tier.lineage()[-1] in t.lineage() for t in self._with_role(role)
        )
        return None if role in self._settled or is_named else role

    def _unclear(self, cause: str, tiers: Sequence[Tier]) -> InputError:
        examples = {tier.name: self._examples.get(tier.name, "") for tier in tiers}
        return unclear(f"{self._name}:{tiers[0].line}", cause, "text", examples)


def _is_other_speaker(tier: Tier, texts: Sequence[Tier]) -> bool:
    """Tells whether a tier with no telling name is set up like the known text tiers."""
    if tier.parent is not None or tier in texts:
        return False
    has_own_speaker = speaker_of(tier) not in ("", *map(speaker_of, texts))
    # Tiers of any kind get ELAN's default type.
    is_typed = tier.type_name != "default-lt"
    return (has_own_speaker or is_typed) and tier.type_name in {text.type_name for text in texts}


def _is_named_after_speaker(tier: Tier) -> bool:
    return tier.parent is None and role_by_name(tier.name) == "speaker"


def _type_name(tier: Tier) -> str:
    """Gives the name of a tier's type without the ending of `orthT` or `orth-type`."""
    return re.sub(r"(?<=[a-z])T$|[-_ ][Tt]ype$", "", tier.type_name)


def _coincide(first: Tier, second: Tier) -> bool:
    """Tells whether two tiers mostly cover the same times, as two speakers would not."""
    speakers = speaker_of(first), speaker_of(second)
    if all(speakers) and speakers[0] != speakers[1]:
        return False
    times = [{a.times() for a in tier.annotations} - {(None, None)} for tier in (first, second)]
    return 2 * len(times[0] & times[1]) > min(map(len, times))
