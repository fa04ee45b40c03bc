"""The rules of Universal Dependencies 2 as tables over tags and relations.

The rules are those that the official validator reports as errors at its levels 2 and 3.
"""

import re
from collections.abc import Iterable

import numpy as np

from ...corpus import LABELS, TAGS

TAG_NAMES = (*TAGS, "_")
"""The last stands for a tag that is missing or is not UD's. It fits every relation."""

RELATIONS = (*LABELS, "nsubj:outer", "csubj:outer")
"""The labels that the rules tell apart. Any other subtype counts as its universal label."""

_TAG_IDS = {name: index for index, name in enumerate(TAG_NAMES)}
_RELATION_IDS = {name: index for index, name in enumerate(RELATIONS)}
_LABEL_FORM = re.compile(r"[a-z]+(:[a-z]+)?")


def is_ud_label(label: str) -> bool:
    """Tells whether a label is one of UD's, with at most one subtype."""
    return label.partition(":")[0] in LABELS and _LABEL_FORM.fullmatch(label) is not None


def tag_id(tag: str) -> int:
    """Gives a tag's index in `TAG_NAMES`."""
    return _TAG_IDS.get(tag, len(TAGS))


def relation_id(label: str) -> int:
    """Gives a label's index in `RELATIONS`. A label that UD lacks counts as `dep`."""
    universal = _RELATION_IDS.get(label.partition(":")[0], _RELATION_IDS["dep"])
    return _RELATION_IDS.get(label, universal)


def _tags(names: str) -> np.ndarray:
    return _among(TAG_NAMES, names)


def _relations(names: str) -> np.ndarray:
    return _among(RELATIONS, names)


def _among(inventory: Iterable[str], names: str) -> np.ndarray:
    return np.array([name in names.split() for name in inventory])


def _by_relation(rows: dict[str, np.ndarray], otherwise: np.ndarray) -> np.ndarray:
    """Builds a table with a row for each relation. A key may name several relations."""
    table = np.tile(otherwise, (len(RELATIONS), 1))
    for names, row in rows.items():
        table[_relations(names)] = row
    return table


PROPN, PUNCT, NO_TAG = map(tag_id, ["PROPN", "PUNCT", "_"])
ADVMOD, DET, FIXED, GOESWITH = map(relation_id, ["advmod", "det", "fixed", "goeswith"])
NMOD, OBJ, OBL, PUNCT_ARC, ROOT_ARC = map(relation_id, ["nmod", "obj", "obl", "punct", "root"])

FITS = _tags("_") | _by_relation(
    {
        "advmod": _tags("ADV ADJ CCONJ DET PART SYM"),
        "aux": _tags("AUX"),
        "case": ~_tags("PUNCT ADJ AUX DET NUM PRON PROPN"),
        "cc": ~_tags("PUNCT ADJ AUX DET INTJ NOUN NUM PRON PROPN VERB"),
        "cop": _tags("AUX DET PRON SYM"),
        "det": _tags("DET PRON"),
        "expl": _tags("PRON DET PART"),
        "fixed": ~_tags("PUNCT PROPN"),
        "goeswith": _tags("X"),
        "mark": ~_tags("PUNCT ADJ AUX DET INTJ NOUN NUM PRON PROPN"),
        "nummod": _tags("NUM NOUN SYM"),
        "punct": _tags("PUNCT"),
        "root": ~_tags(""),
    },
    otherwise=~_tags("PUNCT"),
)
"""`[relation, tag]`: whether a word with that tag may have that relation."""

_UNDER_ANY_FUNCTION_WORD = "conj goeswith punct reparandum"
MAY_GOVERN = _by_relation(
    {
        "aux cop": _relations(f"{_UNDER_ANY_FUNCTION_WORD} cc fixed"),
        "case clf mark": _relations(f"{_UNDER_ANY_FUNCTION_WORD} advmod cc fixed obl"),
        "cc": _relations(f"{_UNDER_ANY_FUNCTION_WORD} fixed"),
        "det": _relations(
            f"{_UNDER_ANY_FUNCTION_WORD} advmod case cc clf compound det discourse fixed flat obl "
            "parataxis"
        ),
        "fixed": _relations(_UNDER_ANY_FUNCTION_WORD),
        "goeswith": _relations(""),
        "punct": _relations("punct"),
    },
    otherwise=~_relations(""),
)
"""`[relation of a head, relation of its dependent]`: whether the two may occur together."""

MAY_HOLD_A_MARK = ~_relations("goeswith punct")
UNDER_POSSESSIVE = _relations("acl appos nmod")
NEGATION_TAGS = _tags("ADV PART")
FOLLOWS_ITS_HEAD = _relations("appos conj fixed flat goeswith")
NEEDS_ITS_OWN_TAG = _relations("fixed goeswith punct")  # No ExtPos should stand in for it.
SUBJECTS = _relations("csubj nsubj")

# A word with one of these tags and relations takes `nmod` and not `obl`, unless one of its
# dependents shows it to be a predicate.
NOMINAL_TAGS = _tags("NOUN PRON PROPN")
NOMINAL_RELATIONS = _relations("dislocated expl iobj nmod nsubj nsubj:outer obj obl vocative")
SIGNS_OF_A_PREDICATE = _relations("cop csubj csubj:outer nsubj nsubj:outer")

_TYPICAL_TAGS = {
    "acl advcl ccomp csubj parataxis xcomp": "VERB",
    "advmod": "ADV PART",
    "amod": "ADJ",
    "aux cop": "AUX",
    "case": "ADP",
    "cc": "CCONJ",
    "dep": "X SYM _",
    "det": "DET",
    "discourse": "INTJ",
    "expl": "PRON",
    "mark": "SCONJ",
    "nmod nsubj obj obl": "NOUN PRON PROPN",
    "nummod": "NUM",
    "punct": "PUNCT",
}
TYPICAL = _by_relation(
    {relations: _tags(tags) for relations, tags in _TYPICAL_TAGS.items()}, otherwise=_tags("")
)
"""`[relation, tag]`: the pairs that UD's guidelines describe first. This one is not a rule."""
