"""Turning an interlinear word into UD's syntactic words, with tags, lemmas and features."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..categories import Categories, is_placeholder
from ..spelling import APOSTROPHES
from .leipzig import features, shared_features
from .utterance import Morpheme, Word, bare, is_lexical, segment

_AFFIX_CATEGORY = re.compile(r"(?i)aff(ix)?|afx|suf+(ix)?|sfx|pref(ix)?|pfx|infl")
_PERSONAL_PRONOUN = re.compile(r"(?i)(I|me|you|he|she|it|we|they|[123]\.?(sg|du|pl|s|p))([._].*)?")


@dataclass
class Row:
    """One line of CoNLL-U, with "" for what is not known."""

    form: str
    lemma: str = ""
    tag: str = ""
    xpos: str = ""
    feats: dict[str, str] = field(default_factory=dict)
    misc: dict[str, str] = field(default_factory=dict)


def is_punctuation(form: str) -> bool:
    """Tells whether a token is all punctuation. Marks that stand for words, like `%`, are not."""
    return all((unicodedata.category(c)[0] == "P" and c not in "%&@") or c in "<>|`´" for c in form)


def plain_row(form: str) -> Row:
    """Gives the row of a token that nobody has analysed."""
    return Row(form, lemma=form, tag="PUNCT") if is_punctuation(form) else Row(form)


def rows_of(word: Word, categories: Categories) -> list[Row]:
    """Gives one row, or one for the host and one for each of its clitics."""
    if is_punctuation(word.form) and not (word.form in APOSTROPHES + "?!" and word.gloss.isalpha()):
        return [replace(plain_row(word.form), xpos=_xpos(word.categories))]
    word = _segmented(word)
    groups = _clitic_groups(word.morphemes)
    hosts = [group for group in groups if not any(m.is_clitic for m in group)]
    if len(groups) == 1 or " " in word.form or len(hosts) != 1 or not _stems(hosts[0]):
        return [_row(word, categories)]

    host = hosts[0]
    clitic_categories = {m.category for m in word.morphemes if m.is_clitic}
    # The host inherits the whole word's categories, except those that a clitic has.
    inherited = [name for name in word.categories if name not in clitic_categories]
    rows = []
    for group, form in zip(groups, _surface_forms(word.form, groups, groups.index(host))):
        part = Word(form, morphemes=group)
        if group is host:
            gloss = "" if any(m.gloss for m in host) else word.gloss
            part = replace(word, form=form, morphemes=group, gloss=gloss, categories=inherited)
        rows.append(_row(part, categories))
    return rows


def _segmented(word: Word) -> Word:
    """Finds the morphemes of a word that has boundary marks in its own spelling."""
    if word.morphemes or not re.search(r"\w[-=]\w", word.form):
        return word
    category = word.categories[0] if len(word.categories) == 1 else ""
    morphemes = segment(word.form, word.gloss, category)
    glossed = len(morphemes) > 1 and any(m.gloss for m in morphemes)
    if not (glossed or "=" in word.form):  # A hyphen alone may be part of the spelling.
        return word
    categories = () if any(m.category for m in morphemes) else word.categories
    gloss = "" if glossed else word.gloss
    return replace(word, morphemes=morphemes, gloss=gloss, categories=categories)


def _clitic_groups(morphemes: Sequence[Morpheme]) -> list[list[Morpheme]]:
    groups: list[list[Morpheme]] = [[]]
    for part in morphemes:
        previous = groups[-1][-1].kind if groups[-1] else None
        if part.kind == "clitic":  # FLEx's type for a clitic that goes on either side.
            follows_host = any(m.kind == "stem" for group in groups for m in group)
            part = replace(part, kind="enclitic" if follows_host else "proclitic")
        if part.is_clitic and part.form in ("", "Ø", "∅", "0"):
            part = replace(part, kind="suffix")
        if previous and (part.kind == "enclitic" or previous == "proclitic"):
            groups.append([])
        groups[-1].append(part)
    return groups


def _surface_forms(token: str, groups: Sequence[Sequence[Morpheme]], host: int) -> list[str]:
    """Cuts the clitics off the token as it is written. Fused forms are spelt as their morphemes."""
    if len(pieces := token.split("=")) == len(groups) and all(pieces):
        return pieces
    forms = ["".join(m.form for m in group if m.form not in ("Ø", "∅")) for group in groups]
    before, after = "".join(forms[:host]), "".join(forms[host + 1 :])
    match = re.fullmatch(f"({re.escape(before)})(.+?){re.escape(after)}", token, re.IGNORECASE)
    if match and bare(match[2]):
        forms[host] = bare(match[2])
        if host:
            forms[0] = token[: len(forms[0])]
    return [unicodedata.normalize("NFC", form) or token for form in forms]


def _stems(morphemes: Sequence[Morpheme]) -> list[Morpheme]:
    """Finds the morphemes that carry a word's meaning, also where no hyphens mark the affixes."""
    stems = [m for m in morphemes if m.kind == "stem" and not _AFFIX_CATEGORY.fullmatch(m.category)]
    stems = stems or [m for m in morphemes if m.is_clitic]
    # A root that needs an affix may have a hyphen itself.
    return [m for m in stems or morphemes if is_lexical(m.gloss)] or stems


def _row(word: Word, categories: Categories) -> Row:
    stems = _stems(word.morphemes)
    names = [name for name in word.categories if not is_placeholder(name)]
    names = list(dict.fromkeys(names or _morpheme_categories(word.morphemes, stems)))
    options = set(map(categories.note, names))
    tags = options.pop() if len(options) == 1 else ()
    tag = tags[0] if len(tags) == 1 else None
    gloss = word.gloss or " ".join(m.gloss for m in stems if m.gloss)
    if "PRON" in tags and "DET" not in tags and _PERSONAL_PRONOUN.fullmatch(gloss):
        # The gloss must confirm it, since in other projects `pr` is a preposition and `pn` a proper
        # noun.
        tag = "PRON"
    if tag == "NOUN" and (proper := ["Prop" in text.split("+") for text in word.analyses]):
        tag = "PROPN" if all(proper) else None if any(proper) else tag

    lemmas = set(word.lemmas) or {stems[0].citation if len(stems) == 1 else ""}
    glossed = word.morphemes if any(m.gloss for m in word.morphemes) else _gloss_parts(word.gloss)
    feats = features(glossed, tag) or shared_features(word.analyses, tag)
    misc = {
        "Gloss": gloss.replace(" ", "-"),
        "MSeg": _joined(word.morphemes, [m.form or "Ø" for m in word.morphemes]),
        "MGloss": _joined(word.morphemes, [m.gloss for m in word.morphemes]),
        "Morf": word.analyses[0] if len(set(word.analyses)) == 1 else "",
    }
    lemma = lemmas.pop() if len(lemmas) == 1 else ""
    return Row(word.form, lemma, tag or "", _xpos(names), feats, misc)


def _morpheme_categories(morphemes: Sequence[Morpheme], stems: Sequence[Morpheme]) -> list[str]:
    # FLEx gives an affix that makes a noun of a verb the category `v>n`.
    derived = [m.category.rpartition(">")[2] for m in morphemes if re.search(r"\w>\w", m.category)]
    names = derived[-1:] or [m.category for m in stems]
    return [name for name in names if not is_placeholder(name)]


def _gloss_parts(gloss: str) -> list[Morpheme]:
    return [Morpheme("", gloss=part) for part in gloss.split("-")] if "=" not in gloss else []


def _xpos(names: Sequence[str]) -> str:
    return "|".join(dict.fromkeys(n.replace(" ", "_") for n in names if not is_placeholder(n)))


def _joined(morphemes: Sequence[Morpheme], values: Sequence[str]) -> str:
    """Joins a value for each morpheme as the Leipzig rules do, with dots inside each."""
    if not any(values):
        return ""
    text = ""
    for index, value in enumerate(values):
        if index:
            kinds = morphemes[index - 1].kind, morphemes[index].kind
            text += "=" if kinds[0] == "proclitic" or kinds[1] == "enclitic" else "-"
        text += re.sub(r"[-= ]+", ".", value) or "_"
    return text
