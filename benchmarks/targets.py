"""A language treated as if it had no treebank, and one experiment on it."""

import functools
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.corpus import read_treebank
from tlstm_keras.projection import Settings
from tlstm_keras.training import Recipe
from tlstm_keras.workflows.first_pass import from_bible
from tlstm_keras.workflows.inputs import Inputs
from tlstm_keras.workflows.learning import Learned, learn
from tlstm_keras.workflows.options import Options

from .common import DATA, WORK, bible_file, recorded, score, stored, treebank_file
from .leaks import has_seen_translations, repair_for, sealed

PAPER_TARGETS = ("cs", "da", "en", "fi", "fr", "de", "es", "fa", "he", "hi")
DEV_FILES = {"da": "dev", "de": "dev", "en": "dev", "fa": "dev", "fi": "dev", "gv": "train"}
_DEFAULTS = Settings()


@functools.cache
def _bible(code: str) -> Any:
    return tk.read_bible(bible_file(code))


def sources_for(target: str) -> list[tk.Source]:
    """The shipped parsers of other languages that have not seen the target's trees translated."""
    others = [code for code in shipped.codes() if code != target]
    return [tk.Source(_bible(c), c) for c in others if not has_seen_translations(c, target)]


def gold_trees(target: str, dev: bool = False) -> list[tk.Sentence]:
    return read_treebank(treebank_file(target, DEV_FILES[target] if dev else "test"))


def less_training(recipe: Recipe) -> Recipe:
    """The recipe on a third of the usual words, for experiments."""
    epochs = recipe.vote_optimiser.epochs
    return replace(
        recipe,
        selection=replace(recipe.selection, words=recipe.selection.words // 3),
        vote_optimiser=replace(
            recipe.vote_optimiser, epochs=replace(epochs, usual=epochs.usual / 3)
        ),
    )


def model_file(target: str) -> Path:
    """The parser that the default recipe makes for a language."""
    return stored(
        f"{target}/default.keras", lambda path: _transfer(target, path), [DATA / "bibles"]
    )


def experiment(
    target: str,
    name: str,
    settings: Settings = _DEFAULTS,
    *,
    dev: bool = False,
    curve: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """The scores of a transferred parser, and the share of `missing` scores that it learnt from.

    Args:
        name: under which the result is recorded.
        curve: also give the `curve` of dev UAS by epoch.
        options: the fields of `Options`. `vectors` is a function that gives the file.
    """

    def measure() -> dict[str, Any]:
        gold = gold_trees(target, dev or curve)
        # Without their tags, so that the parser has to use its own.
        watched = [replace(tree, tags=None) for tree in gold if curve]
        choices = options | {"vectors": options.get("vectors", lambda: None)()}
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "model.keras")
            (parser, history), summary = _transfer(target, output, settings, watched, **choices)
        figures = {"missing": 100 * summary["missing"], "curve": history.get("dev_uas")}
        return score(parser, gold) | figures

    known = {key: value for key, value in options.items() if key != "vectors"}
    return recorded(f"{target}/{name}", measure, [DATA, settings, dev, curve, known])


def _transfer(
    target: str,
    output: Path,
    settings: Settings = _DEFAULTS,
    watched: Sequence[tk.Sentence] = (),
    **options: Any,
) -> tuple[Learned, dict[str, Any]]:
    """The steps of `tk.transfer`, with dev trees to watch and without the report."""
    sources, choices = sources_for(target), Options(**options)
    settings = replace(settings, repair=settings.repair and repair_for(target))
    inputs = Inputs(bible_file(target), sources, settings)
    with sealed(target, sources, settings.repair):
        first = from_bible(inputs, replace(choices.recipe, votes=settings), choices, WORK / "tfds")
        lesson = first.lesson._replace(training_set=replace(first.lesson.training_set, dev=watched))
        return learn(lesson, output), first.summary
