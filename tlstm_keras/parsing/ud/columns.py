"""What UD's rules demand of the lemmas and features that are predicted for a finished tree."""

from dataclasses import replace

from ...corpus import Sentence
from . import tables as ud


def fit_columns(sentence: Sentence, *, lemmas: bool, feats: bool) -> Sentence:
    """Makes predicted lemmas and features agree with the tags, heads and labels.

    Of the parts that `goeswith` joins, the first gets `Typo=Yes`, and the others get no lemma
    or features. `ExtPos` is dropped where it does not fit the label, and is added to the head of a
    fixed expression whose own tag does not.

    Args:
        lemmas, feats: whether that column was predicted. Otherwise it is left as it is.
    """
    labels, heads = sentence.labels or (), sentence.heads or ()
    everything = " ".join([*labels, *(sentence.feats or ())])
    if "fixed" not in everything and "goeswith" not in everything and "ExtPos" not in everything:
        return sentence
    relations = list(map(ud.relation_id, labels))
    if lemmas and sentence.lemmas:
        pairs = zip(sentence.lemmas, relations)
        fitted = tuple("_" if relation == ud.GOESWITH else lemma for lemma, relation in pairs)
        sentence = replace(sentence, lemmas=fitted)
    if feats:
        arcs = set(zip(heads, relations))
        words = zip(sentence.feats or "_" * len(labels), sentence.tags or "_" * len(labels))
        fitted = tuple(
            _fitted(features, tag, relation, (word, ud.FIXED) in arcs, (word, ud.GOESWITH) in arcs)
            for word, ((features, tag), relation) in enumerate(zip(words, relations), 1)
        )
        sentence = replace(sentence, feats=None if set(fitted) == {"_"} else fitted)
    return sentence


def _fitted(features: str, tag: str, relation: int, heads_fixed: bool, heads_part: bool) -> str:
    if relation == ud.GOESWITH:
        return "_"
    if not (heads_fixed or heads_part or "ExtPos" in features):
        return features
    values = dict(item.partition("=")[::2] for item in features.split("|") if item != "_")
    if heads_part:
        values["Typo"] = "Yes"
    external = ud.tag_id(values.get("ExtPos", "_"))
    if not ud.FITS[relation, external] or (heads_fixed and external == ud.PROPN):
        del values["ExtPos"]
    if heads_fixed and "ExtPos" not in values and not ud.FITS[relation, ud.tag_id(tag)]:
        values["ExtPos"] = ud.TAG_NAMES[ud.TYPICAL[relation].argmax()]
    return "|".join(sorted(map("=".join, values.items()), key=str.lower)) or "_"
