"""How often parsers break UD's rules, by the official validator at level 3, and their LAS.

    python -m benchmarks.validity MODEL GOLD [MODEL GOLD ...]

A parser is given the gold file's words, without their annotation.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from udtools import Validator
from udtools.incident import Error
from udtools.state import State

import tlstm_keras as tk
from tlstm_keras.corpus import Sentence, format_conllu, read_conllu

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pairs", nargs="+", metavar="MODEL GOLD")
    pairs = parser.parse_args().pairs
    if len(pairs) % 2:
        parser.error("each model needs a gold file")
    print("| Model | Sentences with errors, % | LAS | UPOS | Commonest errors |")
    print("| --- | --- | --- | --- | --- |")
    for model, path in zip(pairs[::2], pairs[1::2]):
        gold = list(read_conllu(path))
        parsed = tk.load(model).parse(map(bare, gold))
        (share, kinds), result = share_with_errors(parsed), tk.evaluate(gold, parsed)
        commonest = ", ".join(f"{name} {count}" for name, count in kinds.most_common(3))
        print(f"| {model} | {share:.1f} | {result.las:.2f} | {result.upos:.2f} | {commonest} |")


if __name__ == "__main__":
    main()
