"""Reading and writing CoNLL-U."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from pathlib import Path

from .sentence import Sentence
from .storage import StrPath, atomic_path


def read_conllu(path: StrPath) -> Iterator[Sentence]:
    """Streams the sentences of a file."""
    rows: list[list[str]] = []
    other: list[tuple[int, str]] = []
    with Path(path).open(encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            line = line.rstrip("\n")
            fields = line.split("\t")
            if fields[0].isdigit():
                rows.append(fields)
            elif line:
                other.append((len(rows), line))
            elif rows:
                _, words, lemmas, tags, xpos, feats, heads, labels, deps, misc = zip(*rows)
                yield Sentence(
                    words,
                    tags,
                    None if "_" in heads else tuple(map(int, heads)),
                    labels,
                    lemmas,
                    xpos,
                    feats,
                    deps,
                    misc,
                    other,
                    f"{path}:{number - len(rows) - len(other)}",
                )
                rows, other = [], []


def read_treebank(*paths: StrPath) -> list[Sentence]:
    """All sentences of the files, and of the `.conllu` files in the folders, checked to be trees."""
    files = [
        f for p in map(Path, paths) for f in (sorted(p.glob("*.conllu")) if p.is_dir() else [p])
    ]
    return [sentence for file in files for sentence in read_conllu(file)]


def format_conllu(sentence: Sentence) -> str:
    """The sentence's lines, with the blank one that ends it."""
    s = sentence
    heads = None if s.heads is None else map(str, s.heads)
    columns = (s.words, s.lemmas, s.tags, s.xpos, s.feats, heads, s.labels, s.deps, s.misc)
    ids = map(str, range(1, len(s) + 1))
    lines = list(map("\t".join, zip(ids, *(repeat("_") if c is None else c for c in columns))))
    for position, line in reversed(s.other_lines):
        lines.insert(position, line)
    return "\n".join(lines) + "\n\n"


def write_conllu(sentences: Iterable[Sentence], path: StrPath) -> None:
    """Writes atomically, so `sentences` may still be streaming from `path`."""
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(format_conllu, sentences))
