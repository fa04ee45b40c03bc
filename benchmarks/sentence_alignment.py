"""The sentence aligner on Bible pairs without keys: `python -m benchmarks.sentence_alignment`.

On each side, 5% of the verses are dropped and 5% are merged with the next. F1 counts pairs of
lines that share a verse. Strict F1 counts whole beads, also those of shapes such as 2-2, which
merging on both sides makes and the aligner cannot give.
"""

import argparse
import random
import time
from itertools import product

from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tlstm_keras.corpus.bibles import read_bible
from tlstm_keras.projection.sentence_alignment import align_sentences
from tlstm_keras.projection.text import Text

from .common import DATA
from .results import publish

PAIRS = ("da-en", "fi-en", "hi-en", "he-fr", "quc-es", "tr-id", "gv-en", "de.full-en.full")
HEADER = ["Pair", "Lines", "F1", "Strict F1", "CPU seconds"]


def damage(language: str, generator: random.Random) -> tuple[list[list[str]], dict[str, int]]:
    """The lines of a damaged Bible, and the line on which each remaining verse is."""
    verses = Text.tokenize(read_bible(DATA / "bibles" / f"{language}.tsv").verses).verses()
    lines: list[list[str]] = []
    line_of = {}
    merging = False
    for key, words in verses.items():
        if generator.random() < 0.05:
            continue
        if not merging:
            lines.append([])
        lines[-1] += words
        line_of[key] = len(lines) - 1
        merging = not merging and generator.random() < 0.05
    return lines, line_of


def f1(gold: set, found: set) -> float:
    return 2 * len(gold & found) / (len(gold) + len(found))


def as_beads(links: set[tuple[int, int]]) -> set[frozenset[tuple[int, int]]]:
    rows, columns = zip(*((2 * i, 2 * j + 1) for i, j in links))
    size = max(*rows, *columns) + 1
    _, component = connected_components(
        coo_array(([1] * len(links), (rows, columns)), (size, size))
    )
    beads: dict[int, set[tuple[int, int]]] = {}
    for i, j in links:
        beads.setdefault(component[2 * i], set()).add((i, j))
    return {frozenset(bead) for bead in beads.values()}


def row(pair: str, seed: int) -> list[object]:
    generator = random.Random(seed)
    (ours, our_line), (theirs, their_line) = (damage(x, generator) for x in pair.split("-"))
    gold = {(line, their_line[key]) for key, line in our_line.items() if key in their_line}
    start = time.process_time()
    beads = align_sentences(ours, theirs).beads
    seconds = time.process_time() - start
    found = {link for bead in beads for link in product(bead.target, bead.source)}
    scores = f1(gold, found), f1(as_beads(gold), as_beads(found))
    return [pair, f"{len(ours):,} and {len(theirs):,}", *scores, f"{seconds:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="*", default=PAIRS, metavar="TARGET-SOURCE")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--write", action="store_true", help="put the table in the docs")
    args = parser.parse_args()
    align_sentences([["warm"], ["up"]] * 9, [["warm"], ["up"]] * 9)
    rows = (row(pair, args.seed) for pair in args.pairs)
    publish("sentence-alignment", HEADER, rows, write=args.write, digits=3)


if __name__ == "__main__":
    main()
