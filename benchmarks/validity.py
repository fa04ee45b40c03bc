"""How often the official validator rejects parses, and their accuracy, with and without UD's rules.

    python -m benchmarks.validity MODEL GOLD [MODEL GOLD ...] [--write]

A parser is given the gold file's words, without their annotation.
"""

import argparse
import copy
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from udtools import Validator
from udtools.incident import Error
from udtools.state import State

import tlstm_keras as tk
from tlstm_keras.corpus import Sentence, format_conllu, read_conllu
from tlstm_keras.mst import MstParser
from tlstm_keras.parsing.batched import BatchedParser

from .results import publish

_MEASURES = ("Invalid sentences", "LAS", "UPOS")
HEADER = ["Model", "Text", *(f"{x} {side}" for x in _MEASURES for side in ("without", "with"))]
_VALIDATOR = Validator(lang="ud", level=3, output=None)


def validator_errors(sentence: Sentence) -> list[str]:
    """The validator's name for each error in the words' columns. Comments are not judged."""
    ranges = [(place, line) for place, line in sentence.other_lines if not line.startswith("#")]
    comments = [(0, "# sent_id = 1"), (0, f"# text = {sentence.text}")]
    lines = format_conllu(replace(sentence, other_lines=[*comments, *ranges])).splitlines()
    state = _VALIDATOR.validate_sentence(lines, State())
    return [incident.testid for incident in state.error_tracker if isinstance(incident, Error)]


def bare(sentence: Sentence) -> Sentence:
    """The words, with their spacing and multiword tokens."""
    ranges = [(n, line) for n, line in sentence.other_lines if re.match(r"\d+-", line)]
    misc = sentence.misc or "_" * len(sentence)
    spacing = tuple("SpaceAfter=No" if "SpaceAfter=No" in notes else "_" for notes in misc)
    return Sentence(sentence.words, misc=spacing, other_lines=ranges)


def share_with_errors(sentences: Iterable[Sentence]) -> tuple[float, Counter[str]]:
    """The percentage of sentences that have an error, and the number of errors of each kind."""
    errors = list(map(validator_errors, sentences))
    kinds = Counter(name for names in errors for name in names)
    return 100 * sum(map(bool, errors)) / len(errors), kinds


def without_rules(parser: tk.Parser) -> tk.Parser:
    """A parser that has the same scores, and takes its best tree whether or not that is valid."""
    if isinstance(parser, BatchedParser):
        return parser.with_description(replace(parser.description, ud_rules=False))
    assert isinstance(parser, MstParser)
    unruled = copy.copy(parser)
    unruled.ud_rules = False
    return unruled


def measure(parser: tk.Parser, gold: list[Sentence]) -> tuple[str, float, float]:
    """The figures that `_MEASURES` names."""
    parsed = parser.parse(map(bare, gold))
    (share, _), result = share_with_errors(parsed), tk.evaluate(gold, parsed)
    # Two digits, so that a single invalid sentence in thousands still shows.
    return f"{share:.2f}%", result.las, result.upos


def row(model: str, path: str) -> list[object]:
    parser, gold = tk.load(model), list(read_conllu(path))
    pairs = zip(measure(without_rules(parser), gold), measure(parser, gold))
    return [Path(model).name, Path(path).stem, *(figure for pair in pairs for figure in pair)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pairs", nargs="+", metavar="MODEL GOLD")
    parser.add_argument("--write", action="store_true", help="put the table in the docs")
    args = parser.parse_args()
    if len(args.pairs) % 2:
        parser.error("each model needs a gold file")
    rows = map(row, args.pairs[::2], args.pairs[1::2])
    publish("validity", HEADER, rows, write=args.write, digits=2)


if __name__ == "__main__":
    main()
