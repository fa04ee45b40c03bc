"""The base class of the parsers that run an export, in this process or on a server."""

import abc
from collections.abc import Sequence

import numpy as np

from ..corpus import Sentence, normalise
from ..parsing.batched import BatchedParser
from ..parsing.replies import Arrays, Reply
from ..parsing.scores import Evidence
from .layout import OWN_SPELLING, PARSE, PARSE_WITH_TAGS, SCORE, Export
from .replies import check_fit, reply_from_names

# An encoder needs about three seconds on one core for this many words, and TF Serving allows a
# request 30.
_WORDS_FOR_AN_ENCODER = 1000


class ExportedParser(BatchedParser):
    """Parses through the signatures of one version of an export."""

    def __init__(self, export: Export) -> None:
        super().__init__(export.description)
        self._signatures, self._has_encoder = export.signatures, export.has_encoder
        if export.has_encoder:
            self.max_words = _WORDS_FOR_AN_ENCODER

    @abc.abstractmethod
    def _run(self, signature: str, inputs: Arrays) -> Arrays:
        """Runs a parsing signature, and gives its outputs as `replies.read_outputs` does."""

    def _inputs(self, sentences: Sequence[Sentence], evidence: Sequence[Evidence]) -> Arrays:
        inputs = super()._inputs(sentences, evidence)
        for forms, sentence in zip(inputs["words"], sentences if self._has_encoder else ()):
            for place, own in enumerate(map(normalise, sentence.words)):
                if own != forms[place]:
                    forms[place] += OWN_SPELLING + own
        return inputs

    def _predict(self, inputs: Arrays) -> Reply:
        if SCORE not in self._signatures:
            return self._predict_names(inputs)
        arrays = self._scores(inputs, np.full(inputs["words"].shape, -1))
        labelled_heads, label_scores = arrays["heads"].copy(), arrays["label_scores"].copy()

        def labels(heads: np.ndarray) -> np.ndarray:
            """Gives label scores. Rows whose heads differ from the reply's are requested again."""
            rows = ((heads != labelled_heads) & (labelled_heads >= 0) & (heads >= 0)).any(1)
            if rows.any():
                again = {name: array[rows] for name, array in inputs.items()}
                answer = self._scores(again, heads[rows])
                labelled_heads[rows], label_scores[rows] = answer["heads"], answer["label_scores"]
            return label_scores.copy()

        return Reply(arrays, labels)

    def _scores(self, inputs: Arrays, heads: np.ndarray) -> Arrays:
        """Runs `SCORE` and labels the arcs to `(B, T)` heads, where -1 is the best-scored."""
        outputs = self._run(SCORE, {**inputs, "heads": heads.astype(np.int32)})
        check_fit(outputs, self.description)
        return outputs

    def _predict_names(self, inputs: Arrays) -> Reply:
        """Gets a reply from an export of format 1, which names only the best tags and labels."""
        plain = {name: inputs[name] for name in ("words", "lengths")}
        if inputs["tags"].astype(bool).any():
            outputs = self._run(PARSE_WITH_TAGS, plain | {"tags": inputs["tags"]})
        else:
            outputs = self._run(PARSE, plain)
        return reply_from_names(outputs, self.description)
