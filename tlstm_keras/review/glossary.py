"""Plain explanations of UD's tags and labels, and the other names that a file has in use."""

import csv
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..corpus import Sentence

_MOST_FEATURES = 60
# Offered until a file has features of its own. They are among the commonest in UD's treebanks.
_USUAL_FEATURES = """
    Number=Sing Number=Plur Person=1 Person=2 Person=3 Gender=Masc Gender=Fem Case=Nom Case=Acc
    Case=Erg Case=Abs Case=Gen Case=Dat Case=Loc Tense=Past Tense=Pres Tense=Fut Aspect=Perf
    Aspect=Imp Mood=Ind Mood=Imp VerbForm=Fin VerbForm=Inf VerbForm=Part Definite=Def Definite=Ind
    Polarity=Neg Poss=Yes PronType=Prs PronType=Dem PronType=Int PronType=Rel
"""


def glossary(sentences: Sequence[Sentence]) -> dict[str, Any]:
    """Gives the `tags`, `labels` and `features` to offer, with those that these sentences use."""
    with Path(__file__).with_name("glossary.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    offered: dict[str, Any] = {}
    for column in ("tags", "labels"):
        known = {row["name"]: row for row in rows if row["column"] == column}
        used = set().union(*(getattr(sentence, column) or () for sentence in sentences))
        others = [
            known.get(name.partition(":")[0], {"meaning": "", "example": ""})
            | {"name": name, "group": "Also in this file"}
            for name in sorted(used - known.keys() - {"_"})
        ]
        offered[column] = [*known.values(), *others]
    bundles = Counter(feats for sentence in sentences for feats in sentence.feats or ())
    features: Counter[str] = Counter()
    for feats, count in bundles.items():
        features.update(dict.fromkeys(set(feats.split("|")) - {"_"}, count))
    commonest = {feature for feature, _ in features.most_common(_MOST_FEATURES)}
    return offered | {"features": sorted(commonest.union(_USUAL_FEATURES.split()))}
