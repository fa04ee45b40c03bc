"""Finding the faults that keep a tree out of a release: levels 1 to 3 of UD's validator."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from ..corpus import Sentence, check_tree
from ..corpus.conllu_lines import FORM
from ..corpus.marks.notation import cells
from ..parsing.ud import broken_rules
from ..support.errors import InputError

_VALUE = "[A-Z0-9][A-Za-z0-9]*"
_FEATURE = re.compile(rf"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?={_VALUE}(,{_VALUE})*")
_ONCE_IN_MISC = ("Gloss", "Lang", "LDeriv", "LId", "LTranslit", "Ref", "Translit")


def faults_of(tree: Sentence, as_read: Sentence, has_features: bool) -> list[str]:
    """Gives a message for each fault of a tree.

    Args:
        as_read: the tree before it was tidied, which knows the lines of its words.
        has_features: whether the treebank has any. Some rules hold only then.
    """
    try:
        check_tree(as_read)
    except InputError as error:
        return [str(error)]
    if has_features:
        tree = replace(tree, feats=cells(tree, "feats"))
    found = [*_faults_of_words(tree), *_faults_of_tokens(tree), *broken_rules(tree)]
    roots = [word for word, head in enumerate(tree.heads or ()) if head == 0]
    found += [(word, f"word {roots[0] + 1} is the root already") for word in roots[1:]]
    return [
        f"{as_read.place(word)}: {tree.words[word]!r}: {reason}" for word, reason in sorted(found)
    ]


def _faults_of_words(tree: Sentence) -> Iterator[tuple[int, str]]:
    columns = (cells(tree, name) for name in ("tags", "xpos", "feats", "misc"))
    for word, (tag, xpos, feats, misc) in enumerate(zip(*columns)):
        if tag == "_":
            yield word, "it has no UPOS tag"
        if len(xpos.split()) > 1:
            yield word, "its XPOS must have no spaces"
        features = [] if feats == "_" else feats.split("|")
        for feature in features:
            if not _FEATURE.fullmatch(feature):
                yield word, f"a feature must be written like Number=Sing, and {feature} is not"
        for name in _repeated_names(features):
            yield word, f"it has {name} twice; write two values as {name}=First,Second"
        for name in _repeated_names(misc.split("|")):
            if name in _ONCE_IN_MISC:
                yield word, f"it has {name} twice in MISC"


def _repeated_names(items: Iterable[str]) -> list[str]:
    counts = Counter(item.partition("=")[0] for item in items)
    return [name for name, count in counts.items() if count > 1]


def _faults_of_tokens(tree: Sentence) -> Iterator[tuple[int, str]]:
    rows = [(at, line.split("\t")) for at, line in tree.other_lines if re.match(r"\d+-", line)]
    for word, row in rows:
        if len(row[FORM].split()) > 1:
            yield word, f"the multiword token {row[FORM]!r} must have no spaces"
    for (_, before), (word, row) in pairwise(rows):
        if word < int(before[0].partition("-")[2]):
            yield word, f"the multiword tokens {before[0]} and {row[0]} overlap"
