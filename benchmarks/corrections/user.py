"""A user who is played by gold trees, and who corrects a parser's guesses one cell at a time."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import tlstm_keras as tk
from tlstm_keras.corpus import marks
from tlstm_keras.parsing.ranking import most_worth_checking

from ..validity import bare

# The user mends tags first, since the parser then mends some of the heads and labels.
_COLUMNS = ("tags", "heads", "labels")


class Finished(NamedTuple):
    """The gold trees that the user has arrived at, and the number of cells changed on the way."""

    trees: list[tk.Sentence]
    corrections: int


def shuffled(trees: Sequence[tk.Sentence]) -> list[tk.Sentence]:
    return random.Random(0).sample(trees, len(trees))


def as_text(tree: tk.Sentence) -> tk.Sentence:
    """Keeps the words and any free translations."""
    lines = [(0, f"# text[{code}] = {text}") for code, text in tree.translations().items()]
    words = bare(tree)
    return replace(words, other_lines=(*lines, *words.other_lines))


def as_checked(tree: tk.Sentence) -> tk.Sentence:
    """Keeps the words, any free translations, and the tags, heads and labels."""
    return replace(as_text(tree), tags=tree.tags, heads=tree.heads, labels=tree.labels)


def wrong_cells(parse: tk.Sentence, gold: tk.Sentence) -> list[tuple[str, int]]:
    """Gives the column and the word of each wrong tag, head and label, in the user's order."""
    return [
        (column, word)
        for column in _COLUMNS
        for word, (ours, right) in enumerate(zip(getattr(parse, column), getattr(gold, column)))
        if ours != right
    ]


def retrained(
    start: Path, sentences: Sequence[tk.Sentence], folder: Path, **options: Any
) -> tk.Parser:
    """Writes the sentences to a file, and lets the transferred parser learn it."""
    tk.write_conllu(sentences, folder / "texts.conllu")
    tk.train(folder / "texts.conllu", folder / "tuned.keras", init=start, **options)
    return tk.load(folder / "tuned.keras")


def corrections_needed(parser: tk.Parser, gold: Sequence[tk.Sentence]) -> int:
    """Counts the cells that the user changes if the rest is parsed again after each of them."""
    pairs, count = list(zip(parser.parse(map(as_text, gold), confidence=True), gold)), 0
    while pairs := [(parse, tree) for parse, tree in pairs if wrong_cells(parse, tree)]:
        changed = []
        for parse, tree in pairs:
            column, word = wrong_cells(parse, tree)[0]
            changed.append(marks.with_cells(parse, word, **{column: getattr(tree, column)[word]}))
        count += len(changed)
        pairs = list(zip(parser.parse(changed), (tree for _, tree in pairs)))
    return count


def review(
    start: Path, gold: Sequence[tk.Sentence], stops: Sequence[int], folder: Path
) -> Finished:
    """Goes through the texts as `tlstm review` does, with the sentence most worth checking first.

    Args:
        stops: the numbers of finished words at which the parser is retrained, and the last one.
    """
    parser, waiting, corrections = tk.load(start), list(gold), 0
    finished: list[tk.Sentence] = []
    for stop in stops:
        guesses, done = parser.parse(map(as_text, waiting), confidence=True), len(finished)
        while waiting and sum(map(len, finished)) < stop:
            best = most_worth_checking(guesses, finished)[0]
            finished.append(waiting.pop(best))
            del guesses[best]
        corrections += corrections_needed(parser, finished[done:])
        if stop != stops[-1]:
            checked = [marks.mark_checked(as_checked(tree)) for tree in finished]
            parser = retrained(start, [*checked, *guesses], folder)
    return Finished(finished, corrections)
