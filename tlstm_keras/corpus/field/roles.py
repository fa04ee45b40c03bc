"""Telling what a tier or a marker holds from its name, or from the user's choice."""

import fnmatch
import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ...support.errors import InputError
from ...support.progress import log
from ..languages import UNDETERMINED, known_language, language_code
from ..layout import ROLES, Layout

IGNORED = "ignored"
"""The role of notes, dates and whatever else is known not to be needed."""

# Words in names, in English, Spanish, French, Portuguese, German, Russian and Indonesian. The first
# role that fits is taken, so that `word gloss` is a gloss and `utterance_id` an id.
_WORDS = {
    IGNORED: r"nt\w?|notes?|notas?|notiz\w*|comm?ent\w*|cmt|kommentar\w*|комментари\w+|catatan"
    r"|remarks?|dt|date|lit|literal|ph|phones?|gestures?|graid|refind|isnref|sound|wav|paragraph"
    r"|title",
    "type": r"type|mt",
    "translation": r"ft\w{0,3}|tf|free|transl|translat\w+|tra?d|tradu\w+|übersetzung|uebersetzung"
    r"|перевод|terjemahan",
    "gloss": r"gl|gls|ge|gn|gr|glo|glos[ae]s?|gloss\w*|wg|mgl?|eng?gl|глосс\w*",
    "pos": r"[ux]?pos|ps|wps|msa|mc|rx|cat|cat[eé]gor\w+|wordclass|partofspeech|wortart",
    "lemma": r"lemmas?|lem|lemas?|lemme|cf|citation|lexeme|lx|лемма",
    "morpheme": r"mb|mph|mor|mr|morf\w*|morph\w*|морфем\w*",
    "word": r"wd|gw|wrd|words?|tokens?|wort|wörter|palabras?|palavras?|mots?|слов[оа]|kata",
    "id": r"ref|id|reference|segnum|rf",
    "text": r"tx|txt|texte?|texto|teks|orth\w*|ort|ortogr\w+|trs|transcri\w+|transkri\w+|utt"
    r"|utterances?|sentences?|speech|spch|baseline|vernacular|äußerung|satz|frases?|phrases?"
    r"|oraci[oó]n|текст|транскрипция|предложение",
    "speaker": r"elanparticipant|eudicop|participant|speaker|spkr?|sp|hablante|locuteur",
}
_WHOLE_NAMES = {
    "t": "text",
    "w": "word",
    "m": "morpheme",
    "g": "gloss",
    "p": "pos",
    **dict.fromkeys(["f", "fe", "fn", "fr"], "translation"),
    **dict.fromkeys(["part of speech", "parts of speech", "word class"], "pos"),
}
# ELAN names the tiers that it imports from FLEx as in `A_word-gls-en`.
_FLEX_NAME = re.compile(
    r"(?:^|_)(?P<level>interlinear-text|paragraph|phrase|word|morph|Transcription|Translation)"
    r"(?:-item)?-(?P<item>txt|gls|lit|note|segnum|punct|pos|cf|hn|msa|type|variantTypes|glsAppend|title)"
    r"(?:-(?P<language>.*))?$"
)
# fmt: off
_FLEX_ROLES = {
    "phrase-txt": "text", "phrase-segnum": "id", "phrase-gls": "translation",
    "Transcription-txt": "text", "Translation-gls": "translation",
    "word-txt": "word", "word-punct": "punctuation", "word-gls": "gloss", "word-pos": "pos",
    "morph-txt": "morpheme", "morph-cf": "lemma", "morph-gls": "gloss", "morph-msa": "pos",
    "morph-type": "type",
}
# fmt: on
# Field linguists translate into these languages. A tier named after any other language may well
# hold the text itself.
_TRANSLATORS = ("en", "es", "fr", "pt", "ru", "id", "de", "tpi", "bis")
_EXAMPLE_LENGTH = 40


class RoleChoice(NamedTuple):
    """The role that the user gave a tier, and the language if they named one, as in `ft:es`."""

    role: str
    language: str | None


def role_by_name(name: str) -> str | None:
    """Gives one of `ROLES`, `IGNORED`, "type" (of a morpheme), "punctuation", or `None`."""
    if match := _FLEX_NAME.search(name):
        return _FLEX_ROLES.get(f"{match['level']}-{match['item']}", IGNORED)
    words = _words(name)
    if whole := _WHOLE_NAMES.get(" ".join(words)):
        return whole
    for role, pattern in _WORDS.items():
        if any(re.fullmatch(pattern, word) for word in words):
            return role
    return None


def language_by_name(name: str) -> str:
    """Gives the language in a name such as `ft-eng`, `Traducción español` or `fte`."""
    if match := _FLEX_NAME.search(name):
        return language_code(match["language"] or "") or UNDETERMINED
    words = _words(name)
    if words in (["fe"], ["fte"], ["ge"]):
        return "en"
    if words == ["fr"]:  # In MDF's scheme this is the regional language, and elsewhere Russian.
        return UNDETERMINED
    # In `traducción en español` and `traduction de`, the short word is a preposition.
    codes = (known_language(word.removeprefix("ft")) for word in reversed(words))
    return next(filter(None, codes), UNDETERMINED)


def names_a_translation(name: str) -> bool:
    """Tells whether a name, such as `English` or `spa`, is a usual language of translations."""
    return any(len(word) > 2 and known_language(word) in _TRANSLATORS for word in _words(name))


def _words(name: str) -> list[str]:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.partition("@")[0])
    return re.findall(r"[^\W\d_]+", name.lower())


def choices(layout: Layout, examples: Mapping[str, str], place: str) -> dict[str, RoleChoice]:
    """Finds the tiers of a file to which the user has given a role.

    A name matches that tier of every speaker, and may contain `*`. `examples` has a sample of each
    tier's content, for the error message.
    """
    chosen: dict[str, RoleChoice] = {}
    for role in ROLES:
        wanted = [name for name in layout.names(role) if name != "none"]
        for written in wanted:
            name, _, language = written.rpartition(":")
            if not name or written in examples:
                name, language = written, ""
            exact = [name] if name in examples else []
            for tier in exact or [tier for tier in examples if _matches(name, tier)]:
                chosen[tier] = RoleChoice(role, language_code(language))
        if wanted and role not in {choice.role for choice in chosen.values()}:
            cause = f"nothing here is called {' or '.join(map(repr, wanted))}"
            if role == "text":
                raise unclear(place, cause, role, examples)
            # Other files of the same run may have it.
            log.warning("%s: %s. It has: %s", place, cause, ", ".join(examples))
    return chosen


def _matches(name: str, tier: str) -> bool:
    without_speaker = (tier, tier.partition("@")[0], tier.partition("_")[2])
    return any(fnmatch.fnmatchcase(form.lower(), name.lower()) for form in without_speaker)


def settled_roles(layout: Layout, chosen: Mapping[str, RoleChoice]) -> set[str]:
    """Gives the roles that the user has filled or left empty, and that we must not guess."""
    empty = {role for role in ROLES if "none" in layout.names(role)}
    return empty | {choice.role for choice in chosen.values()}


def unclear(place: str, cause: str, role: str, examples: Mapping[str, str]) -> InputError:
    """Makes an error that lists a file's tiers and says how to choose one with `--tier`."""
    listing = "".join(f"\n  {name}: {text[:_EXAMPLE_LENGTH]}" for name, text in examples.items())
    return InputError(
        f"{place}: {cause}. Choose with --tier {role}=NAME, which you may repeat, from:{listing}"
    )


def report_unused(name: str, unused: Collection[str]) -> None:
    """Warns of tiers that were not read, because their role is unknown or already filled."""
    if unused:
        log.warning(
            "%s: not read: %s. To read one, give its role with --tier ROLE=NAME (%s).",
            name,
            ", ".join(unused),
            ", ".join(ROLES),
        )
