"""Checking which of UD's rules a tree breaks, and whether a treebank follows UD."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...corpus import LABELS, TAGS, Sentence
from ...corpus.schemes import ONLY_IN_UD_1, ONLY_IN_UD_2, names_are_ud
from ...corpus.sentence import UNATTACHED
from . import faults as f
from . import tables as ud

# Typing errors stay far below this share of a column, and other schemes lie far above it.
_MOST_OTHER_NAMES = 0.2
# Released treebanks that predate a rule have faults in up to 1.5% of their words, and a scheme
# whose function words are heads has one at nearly each of them. A slip or two proves nothing.
_MOST_FAULTY_WORDS, _SLIPS = 0.05, 3
_MOST_TREES_CHECKED = 2000
# A name with this many uses that is not like one of UD's is deliberate, so the model must be able
# to predict it.
_DELIBERATE_USES = 3

_EXPLANATIONS = {
    f.MISFIT: "a word that is {tag} cannot be {label}",
    f.BEFORE_ITS_HEAD: "{label} must come after its head",
    f.UNDER_A_LEAF: "{label} cannot depend on a word that is {above}",
    f.SECOND_SUBJECT: "its head has a subject already; an outer one needs the subtype :outer",
    f.SECOND_OBJECT: "its head has an object already",
    f.FIXED_NAME: "a name takes flat, not fixed",
    f.OBLIQUE_OF_A_NOMINAL: "a nominal that is no predicate takes nmod, not obl",
}


def follows_ud(trees: Iterable[Sentence]) -> bool:
    """Whether the trees use UD 2's tags and labels and, by and large, keep to its rules.

    A missing column is no evidence against it, and nor are a few mistakes.
    """
    trees = list(trees)
    tags = Counter(tag for tree in trees for tag in tree.tags or ())
    labels = Counter(label.partition(":")[0] for tree in trees for label in tree.labels or ())
    for counts, universal in ((tags, TAGS), (labels, LABELS)):
        del counts["_"]
        others = counts.total() - sum(counts[name] for name in universal)
        if others > _MOST_OTHER_NAMES * counts.total():
            return False
    if not names_are_ud(_deliberate(tags), _deliberate(labels)):
        return False
    names = tags + labels
    if sum(names[name] for name in ONLY_IN_UD_1) > sum(names[name] for name in ONLY_IN_UD_2):
        return False
    if labels["ROOT"] > labels["root"]:
        return False
    sample = trees[:: len(trees) // _MOST_TREES_CHECKED + 1]
    faulty = sum(np.count_nonzero(_faults(_tree_of(sentence))) for sentence in sample)
    return int(faulty) <= _SLIPS + _MOST_FAULTY_WORDS * sum(map(len, sample))


def _deliberate(counts: Counter[str]) -> list[str]:
    return [name for name, count in counts.items() if count >= _DELIBERATE_USES]


def broken_rules(sentence: Sentence) -> list[tuple[int, str]]:
    """Lists the rules of UD that a tree breaks, each as a word's index from 0 and an explanation.

    The sentence may be unfinished. Cycles and several roots are left to `corpus.check_tree`.
    """
    tags, labels = (column or "_" * len(sentence) for column in (sentence.tags, sentence.labels))
    tree = _tree_of(sentence)
    heads = tree[1:, f.HEAD].tolist()
    broken = []
    for word, found in enumerate(_faults(tree).tolist()):
        tag, label, head = tags[word], labels[word], heads[word]
        has_root_label = ud.relation_id(label) == ud.ROOT_ARC
        if tag not in ud.TAG_NAMES:
            broken.append((word, f"{tag} is not a tag of UD"))
        if label != "_" and not ud.is_ud_label(label):
            broken.append((word, f"{label} is not a label of UD"))
        elif label != "_" and head != UNATTACHED and (head == 0) != has_root_label:
            broken.append((word, "the word with head 0, and no other, must be root"))
        above = ud.RELATIONS[tree[head, f.RELATION]]
        broken += [
            (word, explanation.format(tag=tag, label=label, above=above))
            for fault, explanation in _EXPLANATIONS.items()
            if found & fault
        ]
        is_mark = tree[word + 1, f.RELATION] == ud.PUNCT_ARC
        if is_mark and UNATTACHED not in heads and f.mark_crosses(tree, word + 1):
            broken.append((word, "punctuation must not cross an arc"))
        if tree[word + 1, f.RELATION] == ud.GOESWITH and 0 < head <= word:
            broken += [(word, text) for text in _faults_of_a_word_part(sentence, tree, word)]
    return broken


def _faults_of_a_word_part(sentence: Sentence, tree: np.ndarray, word: int) -> Iterator[str]:
    head = tree[word + 1, f.HEAD]
    is_next = tree[word, f.RELATION] == ud.GOESWITH and tree[word, f.HEAD] == head
    if head != word and not is_next:
        yield "nothing may come between the parts that goeswith joins"
    if sentence.misc and "SpaceAfter=No" in sentence.misc[word - 1]:
        yield "the parts that goeswith joins must have a space between them"
    if any(column and column[word] != "_" for column in (sentence.lemmas, sentence.feats)):
        yield "only the first of the parts that goeswith joins has a lemma and features"
    if sentence.feats and "Typo=Yes" not in sentence.feats[head - 1]:
        yield "the head of goeswith must have Typo=Yes"


def _tree_of(sentence: Sentence) -> np.ndarray:
    """Converts a sentence to the array that `faults` reads.

    A label that is not UD's gets a harmless relation.
    """
    tree = f.blank_trees([sentence], len(sentence))[0]
    tags: Sequence[str] = sentence.tags or "_" * len(sentence)
    tree[1:, f.HEAD] = UNATTACHED if sentence.heads is None else sentence.heads
    tree[1:, f.TAG] = list(map(ud.tag_id, tags))
    tree[1:, f.TRAITS] |= f.KEEPS_HEAD
    for word, (tag, label) in enumerate(zip(tags, sentence.labels or "_" * len(sentence)), 1):
        if tree[word, f.HEAD] == 0:
            label = "root"
        elif label.partition(":")[0] not in LABELS:
            label = "punct" if tag == "PUNCT" else "reparandum"
        tree[word, f.RELATION] = ud.relation_id(label)
    f.link_dependents(tree)
    return tree


def _faults(tree: np.ndarray) -> np.ndarray:
    faults = np.zeros(len(tree), np.int64)
    f.find_faults(tree, f.ANY_FAULT, faults)
    return faults[1:]
