"""The features, as templates.

A template joins atoms. An atom is a column of `Tokens`, read at the word itself (`tag`) or at a
word that it links to (`next.tag`). Templates of stage 1 describe two words, `HEAD | DEPENDENT`. A
model file holds weights by hash, so any change here needs a new version of `parser._FORMAT`.
"""

CLASSES = 20
"""The number of tag classes in features that have a slot for each: the root and 19 tags."""
MARKED_WORDS = 24
"""The number of commonest words that are features of every arc which passes over them."""
ATTRIBUTES = 8
"""The number of commonest morphological attributes that are features on their own."""


def _list(text: str) -> list[str]:
    return [item.strip() for item in text.replace("\n", ",").split(",") if item.strip()]


TAGGER = _list("""
    bias, word, cased, shape, shape previous.word, shape previous.shape next.shape
    prefix1, prefix2, prefix3, prefix4, stem, suffix1, suffix2, suffix3, suffix4, suffix5
    shape suffix2, shape suffix3, prefix1 suffix2, previous.shape, next.shape
    previous.word, next.word, previous2.word, next2.word
    previous.suffix2, next.suffix2, previous.suffix3, next.suffix3, next2.suffix2
    previous.suffix1, next.suffix1, previous.prefix2, next.prefix2
    previous.word word, word next.word, previous.word next.word
    previous2.word previous.word, next.word next2.word
    previous.word suffix2, suffix2 next.word, word next.suffix2, previous.suffix2 word
    previous.suffix2 suffix2, suffix2 next.suffix2
""")

# Each is joined with the direction, and with the direction and the distance.
ARCS = _list("""
    tag |, word |, word tag |, | tag, | word, | word tag
    tag | tag, word | word, word | tag, tag | word
    word tag | tag, tag | word tag, word tag | word tag
    stem | tag, tag | stem, stem | stem, stem | word, word | stem
    tag suffix2 | tag, tag | tag suffix2, tag suffix2 | tag suffix2, tag suffix1 | tag suffix1
    tag suffix3 | tag, tag | tag suffix3, tag shape | tag shape

    tag next.tag | previous.tag tag, previous.tag tag | previous.tag tag
    tag next.tag | tag next.tag, previous.tag tag | tag next.tag
    previous.tag tag | tag, tag next.tag | tag, tag | previous.tag tag, tag | tag next.tag
    previous.tag tag next.tag | tag, tag | previous.tag tag next.tag
    previous.tag tag next.tag | previous.tag tag next.tag
    previous2.tag previous.tag tag | tag, tag next.tag next2.tag | tag
    tag | previous2.tag previous.tag tag, tag | tag next.tag next2.tag
    previous.word tag | tag, tag next.word | tag, tag | previous.word tag, tag | tag next.word
    previous.tag tag | word, tag next.tag | word, tag | previous.tag word, tag | word next.tag
    word | previous.tag tag, word | tag next.tag, previous.tag word | tag, word next.tag | tag

    tag | opener.word tag, opener.word tag | tag, tag | tag closer.word, tag closer.word | tag
    opener.word tag | opener.word tag, opener.tag tag | opener.tag tag
    tag closer.tag | tag closer.tag, tag closer.word | opener.word tag
    stem | opener.word tag, stem | tag closer.word, tag suffix3 | opener.word tag
    tag | opener.word stem, opener.word tag | word, tag closer.word | word
    clause_start.word tag | tag, tag | clause_start.word tag
    clause_start.word tag | clause_start.word tag, clause_start.word tag | word
    tag clause_end.word | tag, tag | tag clause_end.word
    clause_start.tag tag clause_end.tag | clause_start.tag tag clause_end.tag
    clause_start.next.tag tag | clause_start.next.tag tag
    tag | clause_start.next.word tag, clause_start.next.word tag | tag
    tag verbs_before | tag verbs_before, tag verbs_after | tag verbs_after
    tag | tag verbs_before verbs_after, tag verbs_before verbs_after | word
""")
# Each is joined with the direction and with each tag and common word that lies between the two.
BETWEEN = _list("""
    tag |, | tag, tag | tag, tag | word, tag | opener.word tag, opener.tag tag | tag
    tag | previous.tag tag, tag | tag next.tag
""")
# `SIBLING | DEPENDENT`, with the direction and the distance.
SIBLINGS = _list("""
    tag | tag, word | word, word | tag, tag | word, tag suffix2 | tag suffix2
    opener.word tag | opener.word tag, tag | opener.word tag, opener.word tag | tag
    tag next.tag | previous.tag tag, tag | tag next.tag, previous.tag tag | tag
""")
# `SIBLING | DEPENDENT`, with the direction and the head's tag.
SIBLINGS_BY_HEAD = _list("""
    tag | tag, word | tag, tag | word, word | word, tag | opener.word tag, opener.word tag | tag
    tag | previous.tag tag, tag | tag next.tag, tag next.tag | tag, previous.tag tag | tag
""")
# With the direction and the sibling's tag, or the fact that there is no sibling.
ARCS_BY_SIBLING = _list("""
    tag | tag, word | tag, stem |, tag | word, tag suffix2 | tag, tag | opener.word tag
    previous.tag tag | tag, tag next.tag | tag, opener.word tag | tag, clause_start.word tag | tag
""")
# With the direction and the label, when labels are chosen together with the tree.
ARCS_BY_LABEL = _list("""
    |, tag |, | tag, word |, | word, tag | tag, word | tag, tag | word, stem | stem
    | tag suffix2, tag suffix2 |, | previous.tag tag, | tag next.tag, | previous.tag tag next.tag
    previous.tag tag | tag, tag next.tag | tag, tag | opener.word tag, tag | tag closer.word
    | previous.word tag, | tag next.word, tag | clause_start.word tag
""")

_EDGE = """
    side, tag, word, stem, suffix3, tag side, word side, tag suffix2 side, tag shape head.shape
    head.tag side, head.word side, head.stem tag side, head.suffix2 tag side
    head.tag tag side, head.tag word side, head.word tag side, head.word word, head.stem stem
    head.tag tag distance, word distance, head.suffix2 suffix2 side, head.tag suffix3 side
    previous.tag tag side, tag next.tag side, previous.tag tag next.tag, previous.word tag
    tag next.word, head.previous.tag head.tag tag side, head.tag head.next.tag tag side
"""
_SIBLING = """
    left.tag tag side, right.tag tag side, left.word tag side, right.word tag side
    left.tag word, right.tag word, left.tag tag right.tag head.tag side
    left.suffix2 tag side, right.suffix2 tag side, twins tag side, twins head.tag tag side
    head.first_child.word tag side, head.last_child.tag tag side, head.child_tags tag side
"""
_CONTEXT = "outsider tag, outsider head.tag tag side, " + ", ".join(
    f"between{index} head.tag tag side" for index in range(1, CLASSES)
)
_NON_LOCAL = """
    children tag, children word, children head.tag tag side, child_tags tag, child_tags tag side
    first_child.word tag, first_child.word head.tag tag side, first_child.tag tag side
    last_child.word tag, last_child.tag tag side, first_child.word head.stem
    first_child.right.word tag, first_child.tag first_child.right.tag tag side
    head.head.tag head.tag tag side, head.side head.tag tag side, head.head.word tag side
""" + ", ".join(f"child{index} tag side" for index in range(1, CLASSES))
LABELLER = [*_list(_EDGE), *_list(_SIBLING), *_list(_CONTEXT), *_list(_NON_LOCAL)]

# What is added for a model that is given lemmas, or morphology.
LEMMA_ARCS = _list("lemma | tag, tag | lemma, lemma | lemma, lemma | opener.word tag")
LEMMA_LABELLER = _list("""
    lemma, lemma head.tag side, head.lemma tag side, head.lemma lemma, head.lemma first_child.word
""")
MORPHOLOGY_ARCS = _list("""
    tag feats | tag, tag | tag feats, tag feats | tag feats, tag feats | word
    tag previous.feats | tag, tag | tag previous.feats, tag next.feats | tag, tag | tag next.feats
""") + [f"tag attribute{index} | tag attribute{index}" for index in range(ATTRIBUTES)]
MORPHOLOGY_SIBLINGS = _list("tag feats | tag, tag | tag feats")
MORPHOLOGY_LABELS = _list("| tag feats, tag feats | tag")
MORPHOLOGY_LABELLER = _list("""
    tag feats, tag feats head.tag side, head.feats tag side, head.feats feats side
    left.feats tag side, right.feats tag side, first_child.feats tag, last_child.feats tag
""") + [
    template
    for index in range(ATTRIBUTES)
    for template in (
        f"attribute{index} tag side",
        f"attribute{index} head.attribute{index} tag side",
        f"shared{index} tag",  # a value that the grandparent has too
    )
]
