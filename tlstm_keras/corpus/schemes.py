"""Telling from its tags and labels whether an annotation follows Universal Dependencies 2."""

import difflib
from collections.abc import Iterable

from .sentence import LABELS, TAGS

# fmt: off
ONLY_IN_UD_1 = frozenset({
    "CONJ", "auxpass", "csubjpass", "dobj", "foreign", "mwe", "name", "neg", "nsubjpass", "remnant",
})
# fmt: on
ONLY_IN_UD_2 = frozenset({"CCONJ", "fixed", "flat", "obj", "obl"})
_ONLY_IN_SUD = frozenset({"comp", "mod", "subj", "udep", "unk"})
_LIKENESS_OF_A_TYPO = 0.75  # by difflib: one wrong letter in four


def names_are_ud(tags: Iterable[str], labels: Iterable[str]) -> bool:
    """Tells whether every tag and label belongs to UD 2 or looks like a typo for one that does."""
    relations = {label.partition(":")[0] for label in labels}
    for names, universal in ((set(tags), TAGS), (relations, LABELS)):
        for name in names - {*universal, "_"}:
            is_typo = difflib.get_close_matches(name, universal, 1, _LIKENESS_OF_A_TYPO)
            if not is_typo or name in ONLY_IN_UD_1 | _ONLY_IN_SUD:
                return False
    return True
