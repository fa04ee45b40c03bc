"""What each thing that a user may bring is worth: `python -m benchmarks.field [CODE ...]`.

Each language learns from its New Testament and all the shipped parsers, and is scored with gold
words. A repeated command goes on where it stopped.
"""

import argparse
import functools
import json
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import tlstm_keras as tk
from tlstm_keras.corpus.spelling import lower, normalise
from tlstm_keras.evaluation.advice import FIELD_RESULTS
from tlstm_keras.training import PRESETS, Recipe
from tlstm_keras.workflows.adapting import FirstPass
from tlstm_keras.workflows.field_work import FieldFiles
from tlstm_keras.workflows.first_pass import from_bible
from tlstm_keras.workflows.inputs import Inputs
from tlstm_keras.workflows.options import Options
from tlstm_keras.workflows.reporting import material_of
from tlstm_keras.workflows.transferring import finish_transfer, first_parser

from .common import DATA, WORK, bible_file, recorded, show_progress
from .field_set import NAMES, REPORTING_HALF, TRANSLATED, TUNING_HALF, parts
from .leaks import sealed
from .results import publish
from .targets import less_training, sources_for
from .validity import bare, share_with_errors

FIRST_RELEASE = Path(__file__).with_name("field_first_release.json")
_TAGGED_WORDS = 100


class Row(NamedTuple):
    """What the user brings.

    Attributes:
        texts: the sentences that are `scored`, the `other` part of the treebank, or none.
        tags_after: the row whose parser picks the words that the user tags.
    """

    texts: str = ""
    translations: bool = False
    tags_after: str = ""
    bible: bool = True


ROWS = {
    "Bible": Row(),
    "texts": Row("scored"),
    "words": Row("scored", tags_after="texts"),
    "translations": Row("scored", translations=True),
    "other translations": Row("other", translations=True),
    "translations and words": Row("scored", translations=True, tags_after="translations"),
    "no Bible": Row("scored", translations=True, bible=False),
}


class Language:
    """The experiments on one language. They share the projection and the first parser."""

    def __init__(
        self, code: str, *, tuning: bool = False, recipe: Recipe = PRESETS["default"]
    ) -> None:
        self.code, self.recipe, self._settings = code, recipe, [tuning, recipe]
        own = parts(code)
        self.gold, self._other = (own.tuning, []) if tuning else (own.reporting, own.tuning)
        self.sources = sources_for(code)

    def has(self, name: str) -> bool:
        row = ROWS[name]
        return (self.code in TRANSLATED or not row.translations) and bool(
            self._other or row.texts != "other"
        )

    def result(self, name: str) -> dict[str, Any]:
        """A row's scores, the tags of its parser's 100 words, and the figures of the texts."""
        inputs = [DATA / "bibles", DATA / "treebanks" / self.code, self._settings]
        return recorded(f"field/{self.code}/{name}", lambda: self.measure(ROWS[name]), inputs)

    @functools.cached_property
    def _first(self) -> tuple[Inputs, FirstPass]:
        inputs = Inputs(bible_file(self.code), self.sources, self.recipe.votes)
        with sealed(self.code, self.sources, self.recipe.votes.repair):
            return inputs, from_bible(inputs, self.recipe, Options(), WORK / "tfds")

    def measure(self, row: Row) -> dict[str, Any]:
        tags = self.result(row.tags_after)["tags"] if row.tags_after else {}
        texts = {"": [], "scored": self.gold, "other": self._other}[row.texts]
        with tempfile.TemporaryDirectory() as name:
            files = _written(Path(name), [_given(s, row.translations) for s in texts], tags)
            result = self._train(files, Path(name, "model.keras"), row.bible)
        parser = result.pop("parser")
        given = [_given(s, row.translations and row.texts == "scored") for s in self.gold]
        parsed = parser.parse(given)
        scores = tk.evaluate(self.gold, parsed)
        return result | {
            **{name: getattr(scores, name) for name in ("upos", "uas", "las")},
            "invalid": share_with_errors(parsed)[0],
            "tags": _gold_tags(tk.words_to_tag(parser, given, _TAGGED_WORDS), self.gold),
        }

    def _train(self, files: FieldFiles, output: Path, has_bible: bool) -> dict[str, Any]:
        if not has_bible:
            with sealed(self.code, self.sources):
                return {"parser": tk.transfer(None, None, output, text=files.texts)}
        inputs, first = self._first
        with sealed(self.code, self.sources):
            parser = tk.load(first_parser(first, Options()))
            start, work = time.process_time(), files.read(inputs.tokenizer)
            if work:
                parser = finish_transfer(first, work, self.recipe, Options(), output).parser
        seconds, material = (
            time.process_time() - start,
            material_of(first, work, parser.description),
        )
        return {
            "parser": parser,
            "seconds": seconds,
            "known": material.known,
            "quality": material.quality,
        }


def _given(sentence: tk.Sentence, translations: bool) -> tk.Sentence:
    """The words, and no other line than the multiword tokens and any free translations."""
    comments = sentence.translations().items() if translations else ()
    lines = [(0, f"# text[{code}] = {text}") for code, text in comments]
    words = bare(sentence)
    return replace(words, other_lines=(*lines, *words.other_lines))


def _written(folder: Path, texts: Sequence[tk.Sentence], tags: dict[str, str]) -> FieldFiles:
    text, lexicon = folder / "texts.conllu", folder / "words.tsv"
    tk.write_conllu(texts, text)
    lexicon.write_text("".join(f"{word}\t{tag}\n" for word, tag in tags.items()), "utf-8")
    return FieldFiles([text] * bool(texts), [lexicon] * bool(tags))


def _gold_tags(asked: Sequence[Any], gold: Sequence[tk.Sentence]) -> dict[str, str]:
    """Plays the user, who gives each word one tag: its commonest."""
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in gold:
        for word, tag in zip(sentence.words, sentence.tags):
            uses[lower(normalise(word))][tag] += 1
    return {row.word: uses[lower(normalise(row.word))].most_common(1)[0][0] for row in asked}


def publish_results(results: dict[str, dict[str, Any]], tuning: bool, write: bool) -> None:
    """Publishes the LAS of each language, and the means of each row and of each half of the set."""
    before = {} if tuning else json.loads(FIRST_RELEASE.read_text())
    names = [name for name in ROWS if any(name in own["rows"] for own in results.values())]
    by_language = (
        [own["name"], *([before[code]["las"]] if before else [])]
        + [own["rows"].get(name, {}).get("las", "") for name in names]
        for code, own in results.items()
    )
    header = ["LAS", *["Release 0.1.0"] * bool(before), *names]
    publish("field languages", header, by_language, write=write)

    def means(title: str, name: str, codes: Iterable[str]) -> list[object]:
        scores = {c: results[c]["rows"][name] for c in codes if name in results[c]["rows"]}
        figures = [fmean(s[figure] for s in scores.values()) for figure in ("upos", "uas", "las")]
        if before:
            uas, las = ([s[x] - before[c][x] for c, s in scores.items()] for x in ("uas", "las"))
            figures += [f"{fmean(uas):+.1f}", f"{fmean(las):+.1f}", f"{min(las):+.1f}"]
        return [title, len(scores), *figures, max(s["invalid"] for s in scores.values())]

    rows = [means(name, name, results) for name in names]
    if "Bible" in names and (unseen := results.keys() & REPORTING_HALF.keys()):
        rows.insert(1, means("Bible, in the languages not used for tuning", "Bible", unseen))
    gains = ["UAS gain", "LAS gain", "Least LAS gain"] * bool(before)
    header = ["Given", "Languages", "UPOS", "UAS", "LAS", *gains, "Invalid, %"]
    publish("field means", header, rows, write=write)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("codes", nargs="*", metavar="CODE")
    arguments.add_argument("--row", action="append", choices=ROWS, help="only this; repeatable")
    arguments.add_argument("--tuning", action="store_true", help="score the trees for tuning")
    arguments.add_argument(
        "--quick",
        action="store_true",
        help="--tuning, with a third of the training",
    )
    arguments.add_argument("--write", action="store_true", help="update the docs and the report")
    args = arguments.parse_args()
    tuning = args.tuning or args.quick
    if args.write and (tuning or args.codes):
        arguments.error("--write takes all languages and their reporting trees")
    show_progress()
    results, recipe = {}, less_training(PRESETS["default"]) if args.quick else PRESETS["default"]
    for code in args.codes or (TUNING_HALF if tuning else NAMES):
        language = Language(code, tuning=tuning, recipe=recipe)
        rows = {name: language.result(name) for name in args.row or ROWS if language.has(name)}
        results[code] = {
            "name": NAMES[code],
            **{figure: rows.get("texts", {}).get(figure) for figure in ("known", "quality")},
            "rows": {
                name: {
                    figure: round(row[figure], 2) for figure in ("upos", "uas", "las", "invalid")
                }
                for name, row in rows.items()
            },
        }
    publish_results(results, tuning, args.write)
    if args.write:
        FIELD_RESULTS.write_text(json.dumps(results, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
