"""Deriving UD features from those labels of the Leipzig Glossing Rules that are unambiguous."""

import re
from collections.abc import Iterable, Sequence

from .utterance import Morpheme, is_lexical

# Labels with several common meanings are left out: PERF, PRF, COMP, N, S, PART, IMPF and others.
_NOMINAL = """
    Case: NOM=Nom ACC=Acc GEN=Gen DAT=Dat ERG=Erg ABS=Abs LOC=Loc INS=Ins INST=Ins INSTR=Ins
    Case: ABL=Abl ALL=All VOC=Voc COM=Com COMIT=Com BEN=Ben ESS=Ess INE=Ine INESS=Ine ILL=Ill
    Case: ELA=Ela ELAT=Ela ADE=Ade ADESS=Ade
    Definite: DEF=Def INDF=Ind
"""
_VERBAL = """
    Tense: PST=Past PAST=Past PRS=Pres PRES=Pres FUT=Fut
    Aspect: PFV=Perf IPFV=Imp PROG=Prog HAB=Hab ITER=Iter
    Mood: IND=Ind IMP=Imp SBJV=Sub COND=Cnd OPT=Opt JUSS=Jus IRR=Irr
    Voice: PASS=Pass CAUS=Cau ANTIP=Antip
    VerbForm: INF=Inf PTCP=Part CVB=Conv
"""
_AGREEMENT = """
    Number: SG=Sing SING=Sing PL=Plur PLUR=Plur DU=Dual
    Gender: M=Masc MASC=Masc F=Fem FEM=Fem NEUT=Neut
"""
_PERSONAL = """
    Person: 1=1 2=2 3=3
    Clusivity: INCL=In EXCL=Ex
"""

Labels = dict[str, tuple[str, str]]


def _table(text: str) -> Labels:
    rows = [row.replace(":", "").split() for row in text.strip().splitlines()]
    return {pair.split("=")[0]: (row[0], pair.split("=")[1]) for row in rows for pair in row[1:]}


_OF_NOUNS, _OF_VERBS = _table(_NOMINAL), _table(_VERBAL)
_OF_AGREEMENT = _table(_AGREEMENT)
_OF_PERSONS = _OF_AGREEMENT | _table(_PERSONAL)
_NEGATION = {"NEG": ("Polarity", "Neg")}
_NOMINAL_TAGS = ("NOUN", "PROPN", "ADJ", "DET", "NUM", "PRON")
# With one of these, a morpheme's person and number are not those of the word or of its subject.
_OTHER_ARGUMENT = re.compile(r"POSS?|PSR|PX|OBJ|OB|O|P|IO|DO|OM|PAT|U|>|→")
_LABEL = re.compile(r"[A-Z][a-z]+|[A-Z]+(?![a-z])|[a-z]+|\d+|[>→]")


def features(morphemes: Sequence[Morpheme], tag: str | None) -> dict[str, str]:
    """Gives the features that a word's glosses make certain. One with two values is left out."""
    labelled = [_labels(m.gloss, any_case=m.kind != "stem" and not m.is_clitic) for m in morphemes]
    has_word = any(is_lexical(m.gloss) for m in morphemes)
    # With no tag, a word that is glossed just `ERG` or `PST` may be a marker for its neighbour.
    return _features(labelled, tag) if tag or has_word else {}


def shared_features(analyses: Sequence[str], tag: str | None) -> dict[str, str]:
    """Gives the features on which an analyser's readings, such as `Sg+Nom`, all agree."""
    # The tags before a derivation describe another word.
    if not analyses or tag is None or any("Der" in analysis for analysis in analyses):
        return {}
    readings = [[_labels(part, any_case=True) for part in text.split("+")] for text in analyses]
    return dict(set.intersection(*[set(_features(labels, tag).items()) for labels in readings]))


def _labels(gloss: str, any_case: bool) -> list[str]:
    if "?" in gloss or "/" in gloss:
        return []
    # Outside an affix, only capitals and what follows a person are labels: `past` is a word.
    parts = [part for part in re.split(r"[^\w>→]+|_", gloss) if part.isascii()]
    parts = [part for part in parts if any_case or part.isupper() or part[:1] in ("1", "2", "3")]
    # Digits after a label name a class or a series, as in `PST2`. In `SG1` or `PX3` they are a
    # person.
    parts = [part for part in parts if not re.fullmatch(r"(?i)(?!sg|pl|du|px)[a-z]{2,}\d+", part)]
    labels = [label for part in parts for label in _LABEL.findall(part)]
    # In lower case, these are an English word and the absolute form of an adjective.
    labels = [label.upper() for label in labels if label not in ("all", "Abs")]
    return [] if "NON" in labels else labels


def _features(labelled: Sequence[list[str]], tag: str | None) -> dict[str, str]:
    everything = [label for labels in labelled for label in labels]
    if tag not in _NOMINAL_TAGS and {"NMLZ", "NMZ", "NMLZR"} & set(everything):
        return {}
    personal = [labels for labels in labelled if {"1", "2", "3"} & set(labels)]
    own = [labels for labels in labelled if not any(map(_OTHER_ARGUMENT.fullmatch, labels))]
    impersonal = [label for labels in own if labels not in personal for label in labels]
    sole_person = personal[0] if len(personal) == 1 and personal[0] in own else []

    if tag == "PRON":
        return _agreed(_found(sole_person + impersonal, _OF_NOUNS | _OF_PERSONS))
    if tag in _NOMINAL_TAGS:  # A person on a noun is its possessor.
        return _agreed(_found(impersonal, _OF_NOUNS | _OF_AGREEMENT))
    verbal = _found(everything, _OF_VERBS)
    if tag in ("VERB", "AUX") or (tag is None and verbal):
        # A bare number is as likely to be a noun class as a person.
        subject = sole_person if len(sole_person) > 1 else []
        return _agreed(verbal + _found(everything, _NEGATION) + _found(subject, _OF_PERSONS))
    if tag is None:
        return _agreed(_found(impersonal, _OF_NOUNS | _OF_AGREEMENT))
    return _agreed(_found(everything, _NEGATION)) if tag in ("PART", "ADV") else {}


def _found(labels: Iterable[str], table: Labels) -> list[tuple[str, str]]:
    return [table[label] for label in labels if label in table]


def _agreed(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    names = [name for name, _ in set(pairs)]
    return {name: value for name, value in pairs if names.count(name) == 1}
