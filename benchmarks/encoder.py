"""What `--encoder` is worth: `python -m benchmarks.encoder [CODE ...]`.

A language of the field set learns from its New Testament alone. The shipped head has seen the
source languages, so it is never scored on them. `wo` and `en` are trained on their treebanks.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import tlstm_keras as tk
from tlstm_keras.corpus.sentence import first_words
from tlstm_keras.models import NeuralParser
from tlstm_keras.pretrained import XLM_R
from tlstm_keras.shipped import HEAD_FILE
from tlstm_keras.training.encoder_head import adapt_to_language
from tlstm_keras.workflows.field_work import FieldFiles
from tlstm_keras.workflows.options import Options
from tlstm_keras.workflows.transferring import finish_transfer, first_parser

from .common import DATA, recorded, show_progress
from .field import Language
from .field_set import NAMES
from .leaks import sealed
from .results import publish
from .trained import trained_scores
from .validity import bare

KNOWN_TO_XLM_R = ("br", "gu", "ha", "hu", "hyw", "ko", "ml", "pa", "ta", "tl", "ug")
# The published UAS and LAS of UDPipe 2 with multilingual BERT, on gold words.
_TREEBANKS = {"wo": ("Wolof", 85.8, 80.2), "en": ("English EWT", 94.1, 92.4)}
_SYSTEMS = ("Default", "Head alone", "`--encoder`")

Scores = dict[str, list[float]]
"""The UAS and LAS of each system."""


def compared(default: tk.Parser, with_encoder: tk.Parser, gold: Sequence[tk.Sentence]) -> Scores:
    """Scores both parsers and the shipped head, which gets its mean from the scored words."""
    head = NeuralParser.load(HEAD_FILE)
    adapt_to_language(head.network, [tree.words for tree in gold])
    parsers = dict(zip(_SYSTEMS, (default, head, with_encoder)))
    scores = {name: tk.evaluate(gold, own.parse(map(bare, gold))) for name, own in parsers.items()}
    return {name: [own.uas, own.las] for name, own in scores.items()}


def transferred(code: str, words: int, tuning: bool) -> Scores:
    def measure() -> Scores:
        language, options = Language(code, tuning=tuning), Options(encoder=XLM_R.name)
        inputs, first = language._first
        nothing = FieldFiles([], []).read(inputs.tokenizer)
        with tempfile.TemporaryDirectory() as folder, sealed(code, language.sources):
            output = Path(folder, "model.keras")
            parser = finish_transfer(first, nothing, language.recipe, options, output).parser
        default = tk.load(first_parser(first, options))
        return compared(default, parser, first_words(language.gold, words))

    inputs = [DATA / "bibles", DATA / "treebanks" / code, words, tuning]
    return recorded(f"encoder/{code}", measure, inputs)


def publish_field(results: dict[str, Scores], write: bool) -> None:
    """Publishes each language, and the means of those that XLM-R knows and does not know."""

    def row(title: str, codes: Sequence[str]) -> list[str]:
        means = [[fmean(results[c][name][k] for c in codes) for k in (0, 1)] for name in _SYSTEMS]
        return [title, *(f"{uas:.1f} / {las:.1f}" for uas, las in means)]

    rows = []
    for is_known, title in {True: "known to XLM-R", False: "unknown to XLM-R"}.items():
        if codes := [code for code in sorted(results) if (code in KNOWN_TO_XLM_R) == is_known]:
            rows += [row(NAMES[code], [code]) for code in codes]
            rows.append(row(f"**Mean of the {len(codes)} {title}**", codes))
    publish("encoder field", ["UAS / LAS", *_SYSTEMS], rows, write=write)


def publish_treebanks(codes: Sequence[str], write: bool) -> None:
    rows = []
    for code in codes:
        name, *published = _TREEBANKS[code]
        ours = trained_scores(code, "treebanks", keep_tags=False, encoder=XLM_R.name)
        rows.append([name, ours["upos"], ours["uas"], ours["las"], *published])
    header = ["Treebank", "UPOS", "UAS", "LAS", "UDPipe 2's UAS", "UDPipe 2's LAS"]
    publish("encoder treebanks", header, rows, write=write)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("codes", nargs="*", metavar="CODE")
    arguments.add_argument("--words", type=int, default=2000, help="score so many of each language")
    arguments.add_argument("--tuning", action="store_true", help="score the trees for tuning")
    arguments.add_argument("--write", action="store_true", help="update the docs")
    args = arguments.parse_args()
    codes = args.codes or [*NAMES, *_TREEBANKS]
    if unknown := set(codes) - {*NAMES, *_TREEBANKS}:
        arguments.error(f"no such language here: {', '.join(sorted(unknown))}")
    if args.write and args.tuning:
        arguments.error("--write takes the reporting trees")
    show_progress()
    if field := [code for code in codes if code in NAMES]:
        publish_field({c: transferred(c, args.words, args.tuning) for c in field}, args.write)
    if treebanks := [code for code in codes if code in _TREEBANKS]:
        publish_treebanks(treebanks, args.write)


if __name__ == "__main__":
    main()
