"""The 2006 paper's analysis of what makes a language hard: `python -m benchmarks.papers.languages`.

The linear parser learns from the first words of each treebank, and parses the last with gold tags.
"""

import functools

import numpy as np

from tlstm_keras.corpus import read_treebank
from tlstm_keras.corpus.sentence import first_words
from tlstm_keras.mst import MstParser

from ..common import DATA, print_table, recorded, score, show_progress
from .plots import labelled_points, plot

# Training and test words. Only the smaller size admits the Haitian treebank.
SIZES = ((2400, 800), (7400, 2500))
PROPERTIES = ("words a sentence", "unique tokens, %", "unseen test tokens, %")
PUBLISHED = (0.36, 0.56, 0.52, 0.85)


def measure(language: str, training_words: int, test_words: int) -> list[float] | None:
    """The `PROPERTIES` and then UAS, or None if the treebank is too small."""
    files = sorted((DATA / "treebanks" / language).glob("*.conllu"))
    treebank = files[0].name.partition("-")[0]
    trees = read_treebank(*(file for file in files if file.name.startswith(treebank)))
    if sum(map(len, trees)) < training_words + test_words:
        return None
    train, test = first_words(trees, training_words), first_words(trees[::-1], test_words)
    seen, met = ([word for tree in part for word in tree.words] for part in (train, test))
    known = set(seen)
    return [
        len(met) / len(test),
        100 * len(known) / len(seen),
        100 * sum(word not in known for word in met) / len(met),
        score(MstParser.train(train), test, keep_tags=True)["uas"],
    ]


def correlations(table: np.ndarray) -> list[float]:
    """Of UAS with each property, and with their best linear combination."""
    properties, uas = table[:, :-1], table[:, -1]
    design = np.column_stack([properties, np.ones(len(uas))])
    fitted = design @ np.linalg.lstsq(design, uas)[0]
    return [np.corrcoef(column, uas)[0, 1] for column in (*properties.T, fitted)]


def main() -> None:
    show_progress()
    rows = []
    for sizes in SIZES:
        results = {}
        for code in sorted(path.name for path in (DATA / "treebanks").iterdir()):
            name = f"{code}/equal-size-{sizes[0]}"
            inputs = [DATA / "treebanks" / code, sizes]
            if result := recorded(name, functools.partial(measure, code, *sizes), inputs):
                results[code] = result
        table = np.array(list(results.values()))
        rows.append([f"{len(table)} treebanks, {sizes[0]:,} words each", *correlations(table)])
    with plot("languages", len(PROPERTIES)) as panels:
        for axes, title, column in zip(panels, PROPERTIES, table.T):
            labelled_points(axes, results, column, table[:, -1])
            axes.set(xlabel=title)
        panels[0].set(ylabel=f"UAS from {sizes[0]:,} words")
    print_table(["Treebank", *PROPERTIES, "UAS"], ([c, *row] for c, row in results.items()))
    rows.append(["published, without signs", *PUBLISHED])
    print_table(["Correlation with UAS", *PROPERTIES, "all three"], rows, digits=2)


if __name__ == "__main__":
    main()
