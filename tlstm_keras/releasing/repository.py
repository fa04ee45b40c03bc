"""The files of a repository, as UD's release checklist describes them."""

import datetime
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..corpus import Sentence, write_conllu
from ..corpus.marks import first_guess, source_of
from .documents import Document, Selection
from .identity import LICENCES, Identity
from .splits import LEAST_WORDS_TO_SPLIT

BROKEN_TREES = Path("not-to-release", "to-correct.conllu")
FAULTS = BROKEN_TREES.with_suffix(".txt")

_UNKNOWN = "TO BE FILLED IN"
# UD makes two releases a year, of the data as it stands when May and November begin.
_KNOWN_RELEASE, _ITS_YEAR, _FREEZE_MONTHS = 18, 2026, (5, 11)

_README = """\
# Summary

{repository} is a treebank of {language} with {trees} sentences and {words} words.

# Introduction

{method}

{split}

| File | Documents | Sentences | Words |
| --- | ---: | ---: | ---: |
{table}

Each document begins with a `newdoc` comment. Only checked sentences are included, so a document
may have gaps.

# Acknowledgments

The treebank is the work of: {contributors}.

# Changelog

* {today} v{version}
  * Prepared for the first release.

<pre>
=== Machine-readable metadata (DO NOT REMOVE!) ================================
Data available since: UD v{version}
License: {licence}
Includes text: yes
Parallel: no
Genre: {genres}
Lemmas: {lemmas}
UPOS: manual native
XPOS: {xpos}
Features: {feats}
Relations: manual native
Contributors: {contributors}
Contributing: elsewhere
Contact: {contact}
===============================================================================
</pre>
"""

_CONTRIBUTING = """\
# Contributing

The files here are generated from the contributors' working files, so a change made here would be
lost. To report a mistake, open an issue that gives the sentence's `sent_id`, or write to the
contact named in README.md.
"""

_LICENCE = """\
This treebank is licensed under the Creative Commons licence {licence}.

The terms are at {address}
"""


def write_repository(
    folder: Path, parts: Mapping[str, Sequence[Document]], selection: Selection, identity: Identity
) -> None:
    """Makes the folder, and writes the trees, the texts that UD asks for, and any broken trees."""
    folder.mkdir()
    for part, documents in parts.items():
        write_conllu(_trees(documents), folder / identity.file_name(part))
    licence = _LICENCE.format(licence=identity.licence, address=LICENCES[identity.licence])
    texts = {
        Path("README.md"): _readme(parts, selection.as_read, identity, datetime.date.today()),
        Path("LICENSE.txt"): licence,
        Path("CONTRIBUTING.md"): _CONTRIBUTING,
    }
    if selection.broken:
        write_conllu(selection.broken, folder / BROKEN_TREES)
        texts[FAULTS] = "".join(f"{fault}\n" for fault in selection.faults)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


def _trees(documents: Sequence[Document]) -> list[Sentence]:
    return [tree for document in documents for tree in document.trees]


def _readme(
    parts: Mapping[str, Sequence[Document]],
    trees: Sequence[Sentence],
    identity: Identity,
    today: datetime.date,
) -> str:
    rows = (
        f"| `{identity.file_name(part)}` | {len(documents)} | {len(_trees(documents))} "
        f"| {sum(document.words for document in documents)} |"
        for part, documents in parts.items()
    )
    words = sum(map(len, trees))
    split = "The data is split between documents, so no document is in two files."
    if len(parts) == 1:
        is_small = words < LEAST_WORDS_TO_SPLIT
        reason = f"has under {LEAST_WORDS_TO_SPLIT:,} words" if is_small else "is one document"
        split = f"The treebank {reason}, so all of it is test data. Train by cross-validation."
    releases = 2 * (today.year - _ITS_YEAR) + sum(today.month >= m for m in _FREEZE_MONTHS)
    return _README.format(
        repository=identity.repository,
        language=_line(identity.language),
        trees=len(trees),
        words=words,
        method=_method(trees),
        split=split,
        table="\n".join(rows),
        today=today,
        version=f"2.{_KNOWN_RELEASE + releases}",
        licence=identity.licence,
        genres=_line(" ".join(identity.genres)),
        lemmas=_source(trees, "lemmas"),
        xpos="manual native" if any(tree.xpos for tree in trees) else "not available",
        feats=_source(trees, "feats"),
        contributors=_line("; ".join(identity.contributors)),
        contact=_line(identity.contact),
    )


def _line(value: str) -> str:
    return " ".join(value.split()) or _UNKNOWN


def _method(trees: Sequence[Sentence]) -> str:
    """Says how the trees were made, as far as their marks show."""
    guesses = [guess for guess in map(first_guess, trees) if guess]
    sentences = []
    if guesses:
        kept = sum(guess.arcs for guess in guesses) / sum(guess.words for guess in guesses)
        sentences += [
            f"Of the sentences, {len(guesses)} were parsed automatically with tlstm-keras and then "
            "manually corrected or accepted, which UD counts as manual annotation.",
            f"The parser's first head and label were kept for {kept:.0%} of their words.",
        ]
    if unmarked := len(trees) - len(guesses):
        sentences.append(
            f"For {unmarked} sentences the files record no automatic parse, "
            "and they are taken to be manual work."
        )
    return "\n".join(sentences)


def _source(trees: Sequence[Sentence], column: str) -> str:
    """Gives UD's term for how lemmas or features were made. Checking a tree does not check them."""
    sources = {source for tree in trees for source in source_of(tree, column)}
    if "parser" in sources:
        return "automatic with corrections" if "person" in sources else "automatic"
    return "manual native" if sources else "not available"
