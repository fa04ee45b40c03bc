"""The experiments on one language. Its tuning trees play the user, and the others give scores."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

import tlstm_keras as tk
from tlstm_keras.corpus import marks
from tlstm_keras.corpus.sentence import first_words
from tlstm_keras.parsing.confidence import arc_probabilities
from tlstm_keras.parsing.ranking import confidences
from tlstm_keras.training import PRESETS

from ..field_set import parts
from ..validity import bare
from . import peers
from .user import as_checked, as_text, retrained, review, shuffled, wrong_cells

Figures = dict[str, float]

CORRECTED, UNTOUCHED, UDPIPE_TREES = 50, 100, 500
# The page retrains far more often, which would take too long to simulate.
REVIEW_STOPS = (150, 400, 800, 1300, 2000)
_REVIEW_TEXT_WORDS = 5000


class Language:
    """Each experiment gives some figures, under the names that they have in the tables.

    Args:
        start: the file of the parser that was transferred from the language's Bible alone.
        checkout: that of release 0.1.0.
        tuning: score the tuning trees that the user does not get.
    """

    def __init__(self, code: str, start: Path, checkout: Path | None, tuning: bool) -> None:
        self.code, self._start, self._checkout = code, start, checkout
        own = parts(code)
        self._trees = shuffled(own.tuning)
        self._gold = self._trees[CORRECTED + UNTOUCHED :] if tuning else own.reporting
        self._corrected = list(map(as_checked, self._trees[:CORRECTED]))

    def transferred(self) -> Figures:
        parser = tk.load(self._start)
        words = list(map(bare, self._gold))
        parses = parser.parse(words, confidence=True)
        marginals = [arc_probabilities(*analysis) for analysis in parser.analyse(words)]
        return {
            "No trees": self._las(parses),
            "Arc probability": self._auc(parses, marginals),
            "Confidence": self._auc(parses, list(map(confidences, parses))),
        }

    def alone(self) -> Figures:
        with tempfile.TemporaryDirectory() as folder:
            parser = retrained(self._start, self._corrected, Path(folder))
            return {"50 alone": self._las(parser.parse(map(bare, self._gold)))}

    def among(self) -> Figures:
        """The corrected trees are in a file with untouched parses."""
        with tempfile.TemporaryDirectory() as folder:
            parser = retrained(self._start, self._partly_corrected(), Path(folder))
        parses = parser.parse(map(bare, self._gold), confidence=True)
        figures = {
            "50 among 100": self._las(parses),
            "Confidence after 50 trees": self._auc(parses, list(map(confidences, parses))),
        }
        if parser.description.dictionaries:
            figures["with translations"] = self._las(parser.parse(map(as_text, self._gold)))
        return figures

    def plain(self) -> Figures:
        """The trees are learnt like any treebank, with no second round."""
        default = PRESETS["default"]
        recipe = replace(default, tuning=replace(default.tuning, most_words=0))
        with tempfile.TemporaryDirectory() as folder:
            parser = retrained(self._start, self._corrected, Path(folder), preset=recipe)
            return {"Plain training": self._las(parser.parse(map(bare, self._gold)))}

    def release(self) -> Figures:
        assert self._checkout, "this row needs --first-release"
        parses = peers.first_release_parses(self._checkout, self.code, self._corrected, self._gold)
        return {"0.1.0": self._las(parses)}

    def udpipe(self) -> Figures:
        if len(self._trees) < UDPIPE_TREES:
            return {}
        learnt = list(map(as_checked, self._trees[:UDPIPE_TREES]))
        return {"UDPipe, 500 trees": self._las(peers.udpipe_parses(learnt, self._gold))}

    def review(self) -> Figures:
        texts = first_words(self._trees, _REVIEW_TEXT_WORDS)
        with tempfile.TemporaryDirectory() as folder:
            finished, corrections = review(self._start, texts, REVIEW_STOPS, Path(folder))
        parses = tk.load(self._start).parse(map(as_text, finished))
        once = sum(map(len, map(wrong_cells, parses, finished)))
        return {
            "Words": sum(map(len, finished)),
            "Parsed once": once,
            "Review": corrections,
            "Share, %": 100 * corrections / once,
        }

    def seconds(self) -> Figures:
        """The time of the whole `train` command on the partly corrected file."""
        with tempfile.TemporaryDirectory() as folder:
            file, output = Path(folder, "texts.conllu"), Path(folder, "tuned.keras")
            tk.write_conllu(self._partly_corrected(), file)
            arguments = ["train", file, "--init", self._start, "--output", output]
            before, began = _children_seconds(), time.perf_counter()
            subprocess.run([sys.executable, "-m", "tlstm_keras", *arguments], check=True)
            print(f"{self.code}: {time.perf_counter() - began:.1f} s by the clock")
            return {
                "Words in the trees": sum(map(len, self._corrected)),
                "CPU seconds": _children_seconds() - before,
            }

    def _partly_corrected(self) -> list[tk.Sentence]:
        untouched = map(as_text, self._trees[CORRECTED : CORRECTED + UNTOUCHED])
        guesses = tk.load(self._start).parse(untouched, confidence=True)
        return [*map(marks.mark_checked, self._corrected), *guesses]

    def _las(self, parses: Sequence[tk.Sentence]) -> float:
        return tk.evaluate(self._gold, parses).las

    def _auc(self, parses: Sequence[tk.Sentence], figures: Sequence[Sequence[float]]) -> float:
        """Gives the chance that a right head has a higher figure than a wrong one."""
        right = np.concatenate([np.equal(g.heads, p.heads) for g, p in zip(self._gold, parses)])
        flat = np.concatenate(figures)
        return mannwhitneyu(flat[right], flat[~right]).statistic / right.sum() / (~right).sum()


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
