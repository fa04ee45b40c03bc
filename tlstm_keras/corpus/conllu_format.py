"""Reading and writing CoNLL-U, and CoNLL-X, which has the same ten columns.

The `conllu` package takes longer to read a word than our parser takes to parse it, so it is not
used here.
"""

import contextlib
import difflib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import repeat
from os.path import commonprefix
from pathlib import Path

from ..support.errors import InputError
from ..support.storage import StrPath, atomic_path
from ..support.text_files import read_blocks, source_name, whole_lines
from .conllu_lines import COLUMNS, read_columns
from .marks.gold import Annotation, annotation_of, nothing_to_learn
from .sentence import LABELS, MAX_WORDS, TAGS, UNATTACHED, Sentence
from .sentence import format_conllu as format_conllu

CONLLU_SUFFIXES = (".conllu", ".conll", ".conllx")

_QUOTED_CELL = re.compile(r'"(?:[^"]|"")+"')
_SPREADSHEET_BLANK = "\t" * (COLUMNS - 1) + "\n"
_BLANK_LINE = re.compile(r"\n[ \t]+(?=\n)")
# Far more than `MAX_WORDS` lines take. It keeps a file with no blank line from filling memory.
_MAX_SENTENCE_CHARACTERS = 20_000_000
# Names from UD 1, CoNLL-X and dictionaries, for which the most similar UD name is the wrong hint.
# fmt: off
_OTHER_NAMES = {
    "n": "NOUN", "v": "VERB", "a": "ADJ", "prep": "ADP", "post": "ADP", "art": "DET",
    "dobj": "obj", "subj": "nsubj", "nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass",
    "auxpass": "aux:pass", "neg": "advmod", "name": "flat", "mwe": "fixed", "poss": "nmod:poss",
}
# fmt: on


def read_conllu(path: StrPath | None) -> Iterator[Sentence]:
    """Streams the sentences of a file, or of standard input for `None`.

    The heads need not form a tree.
    """
    return parse_conllu(read_blocks(path), source_name(path))


def read_treebank(*paths: StrPath) -> list[Sentence]:
    """Gives the trees of the files, and of the CoNLL-U files in the folders.

    A parser's unchecked guesses are left out, and a tree may have gaps. Some word must have a head.
    """
    annotation = read_annotation(*paths)
    if paths and not any(tree.heads for tree in annotation.trees):
        raise InputError(f"{', '.join(map(str, paths))}: {nothing_to_learn(annotation)}")
    return annotation.trees


def read_annotation(*paths: StrPath) -> Annotation:
    """Reads all of a person's annotation in the files and folders. Cycles of heads are refused."""
    parts: list[Annotation] = []
    for path in paths:
        files = [list(map(_not_too_long, read_conllu(file))) for file in treebank_files(path)]
        if not any(files):
            raise InputError(f"{path}: found no CoNLL-U sentences here")
        parts += map(annotation_of, files)
    trees = [tree for part in parts for tree in part.trees]
    for tree in trees:
        check_tree(tree, gaps=True)
    unchecked = [sentence for part in parts for sentence in part.unchecked]
    return Annotation(trees, unchecked, sum(part.guessed for part in parts))


def _not_too_long(sentence: Sentence) -> Sentence:
    if len(sentence) > MAX_WORDS:
        raise InputError(
            f"{sentence.origin}: a sentence may have {MAX_WORDS} words at most, "
            f"and this one has {len(sentence)}"
        )
    return sentence


def treebank_files(path: StrPath) -> list[Path]:
    """Gives the file itself, or a folder's CoNLL-U files in name order, without hidden ones."""
    if not Path(path).is_dir():
        return [Path(path)]
    files = (file for file in Path(path).iterdir() if not file.name.startswith("."))
    return sorted(file for file in files if file.suffix.lower() in CONLLU_SUFFIXES)


def has_every_head(sentence: Sentence) -> bool:
    return sentence.heads is not None and UNATTACHED not in sentence.heads


def check_tree(sentence: Sentence, *, gaps: bool = False) -> None:
    """Refuses heads out of range, cycles and, unless `gaps` are allowed, missing heads.

    CoNLL-X allows several roots.
    """
    heads = [UNATTACHED] * len(sentence) if sentence.heads is None else sentence.heads
    for index, head in enumerate(heads):
        if head == UNATTACHED and not gaps:
            raise InputError(
                f"{sentence.place(index)}: word {index + 1} ({sentence.words[index]!r}) has no HEAD"
            )
        if not UNATTACHED <= head <= len(heads):
            raise InputError(
                f"{sentence.place(index)}: HEAD {head} is outside this sentence "
                f"of {len(heads)} words"
            )
    reached_from = [-1] + [0] * len(heads)
    for start in range(1, len(heads) + 1):
        word = start
        while not reached_from[word]:
            reached_from[word] = start
            word = max(heads[word - 1], 0)
        if reached_from[word] == start:
            raise InputError(
                f"{sentence.place(word - 1)}: the heads form a cycle: "
                f"word {word} ({sentence.words[word - 1]!r}) depends on itself"
            )


def unknown_names(trees: Iterable[Sentence]) -> list[str]:
    """Gives a message for each tag and each label that UD lacks. Labels may have any subtype."""
    counts: Counter[tuple[str, str]] = Counter()
    places: dict[tuple[str, str], str] = {}
    inventories = {"tag": frozenset(TAGS), "label": frozenset(LABELS)}
    for tree in trees:
        for kind, column in (("tag", tree.tags), ("label", tree.labels)):
            for index, name in enumerate(column or ()):
                universal = name.partition(":")[0] if kind == "label" else name
                if universal not in inventories[kind] and name != "_":
                    counts[kind, name] += 1
                    if (kind, name) not in places:
                        places[kind, name] = tree.place(index)
    return [
        f"{places[kind, name]}: UD has no {kind} {name!r}, which occurs "
        f"{'once' if count == 1 else f'{count} times'}; the nearest is {_nearest(name, kind)!r}"
        for (kind, name), count in counts.items()
    ]


def _nearest(name: str, kind: str) -> str:
    other = _OTHER_NAMES.get(name.lower(), "")
    if other in TAGS if kind == "tag" else other.islower():
        return other
    if kind == "tag":
        return max(TAGS, key=lambda tag: _likeness(name.upper(), tag))
    universal, colon, subtype = name.lower().partition(":")
    return max(LABELS, key=lambda label: _likeness(universal, label)) + colon + subtype


def _likeness(first: str, second: str) -> float:
    """Scores how alike two names are, and counts a common start twice.

    Typos come late in a name, so NOUM is nearer to NOUN than to NUM.
    """
    start = len(commonprefix([first, second])) / max(len(first), len(second))
    return difflib.SequenceMatcher(None, first, second).ratio() + start


def parse_conllu(blocks: Iterable[str], name: str) -> Iterator[Sentence]:
    """Streams the sentences in blocks of whole lines, such as `[text]`."""
    previous = None
    loose: list[str] = []  # Comments with no words under them, and the blank lines after those.
    for number, lines in _paragraphs(blocks, name):
        if not lines or (lines[-1][0] == "#" and all(line[0] == "#" for line in lines)):
            if lines or loose:
                loose += [*lines, ""]
            continue
        if previous is not None:
            yield previous
        previous = Sentence(*read_columns(lines, name, number), f"{name}:{number}")
        if loose:
            other_lines = (*zip(repeat(0), loose), *previous.other_lines)
            origin = f"{name}:{number - len(loose)}"
            previous, loose = replace(previous, other_lines=other_lines, origin=origin), []
    if previous is not None:
        ending = "\n".join(["", *loose]).rstrip("\n").split("\n") if loose else []
        other_lines = (*previous.other_lines, *zip(repeat(len(previous)), ending))
        yield replace(previous, other_lines=other_lines)


def _paragraphs(blocks: Iterable[str], name: str) -> Iterator[tuple[int, list[str]]]:
    """Yields the lines before each blank line, with the number of the first."""
    number = 1
    lines: list[str] = []
    for block in filter(None, _unquoted(whole_lines(blocks))):
        text = _BLANK_LINE.sub("\n", f"\n{block}")
        if "\ufeff" in text:  # Files that were joined with `cat` keep their byte order marks.
            text = text.replace("\n\ufeff", "\n")
        lines += text.split("\n")[1 : -1 if text.endswith("\n") else None]
        start = 0
        with contextlib.suppress(ValueError):  # No blank line is left in this block.
            while True:
                stop = lines.index("", start)
                yield number + start, lines[start:stop]
                start = stop + 1
        number, lines = number + start, lines[start:]
        if sum(map(len, lines)) > _MAX_SENTENCE_CHARACTERS:
            raise InputError(f"{name}:{number}: expected CoNLL-U, but no blank line ends this")
    if lines:
        yield number, lines


def _unquoted(blocks: Iterable[str]) -> Iterator[str]:
    """Undoes what a spreadsheet does: it fills short lines with tabs, and quotes some cells."""
    from_spreadsheet = False
    for block in blocks:
        from_spreadsheet = from_spreadsheet or _SPREADSHEET_BLANK in block
        yield "\n".join(map(_unquote, block.split("\n"))) if from_spreadsheet else block


def _unquote(line: str) -> str:
    cells = [
        cell[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(cell) else cell
        for cell in line.split("\t")
    ]
    return "\t".join(cells).rstrip("\t") if cells[0].startswith("#") else "\t".join(cells)


def write_conllu(sentences: Iterable[Sentence], path: StrPath) -> None:
    """Writes a CoNLL-U file atomically, so `sentences` may still be streaming from `path`."""
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(format_conllu, sentences))
