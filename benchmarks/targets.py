"""A language treated as if it had no treebank, and one experiment on it."""

import functools
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.corpus import read_treebank
from tlstm_keras.projection import Settings
from tlstm_keras.projection.plan import all_examples, count_votes
from tlstm_keras.workflows.learning import learn
from tlstm_keras.workflows.options import Options
from tlstm_keras.workflows.projecting import Inputs
from tlstm_keras.workflows.transfer_material import material_for

from .common import WORK, bible_file, recorded, score, treebank_file
from .leaks import has_seen_translations, sealed

PAPER_TARGETS = ("cs", "da", "en", "fi", "fr", "de", "es", "fa", "he", "hi")
LOW_RESOURCE_TARGETS = ("gv", "ht", "quc")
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


def model_file(target: str, name: str = "default") -> Path:
    return WORK / "transfer" / target / f"{name}.keras"


@functools.lru_cache(maxsize=1)
def counted_votes(target: str, kind: str) -> tuple[Any, Any]:
    return count_votes(Inputs(bible_file(target), sources_for(target), Settings(kind)).plan)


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

    The steps are those of `tk.transfer`, except that the examples are not stored, and that
    experiments which follow each other share the count of the votes.

    Args:
        name: under which the result is recorded.
        curve: also give the `curve` of dev UAS by epoch.
        options: the fields of `Options`. `vectors` is a function that gives the file.
    """

    def measure() -> dict[str, Any]:
        gold, sources = gold_trees(target, dev or curve), sources_for(target)
        choices = Options(**options | {"vectors": options.get("vectors", lambda: None)()})
        with sealed(target, sources):
            inputs = Inputs(bible_file(target), sources, settings)
            votes, reports = counted_votes(target, settings.votes)
            examples = list(all_examples(inputs.target, votes, settings))
            material = material_for(map(_as_stored, examples), inputs, reports, choices)
            # Without their tags, so that the parser has to use its own.
            watched = [replace(tree, tags=None) for tree in gold if curve]
            material = material._replace(identity=[inputs.name, name], dev=watched)
            parser, history = learn(material, model_file(target, name), choices)
        if name != "default":
            model_file(target, name).unlink()
        missing = sum(e.missing for e in examples) / sum(len(e.tokens) ** 2 for e in examples)
        return score(parser, gold) | {"missing": 100 * missing, "curve": history.get("dev_uas")}

    return recorded(f"{target}/{name}{'-dev' * dev}", measure)


def _as_stored(example: Any) -> dict[str, Any]:
    text = {"key": example.key.encode(), "tokens": [token.encode() for token in example.tokens]}
    numbers = ("scores", "tag_votes", "label_votes", "coverage")
    return text | {name: np.float32(getattr(example, name)) for name in numbers}
