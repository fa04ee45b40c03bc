"""What the parsers that run an export share, wherever it runs."""

import abc
from collections.abc import Sequence

import numpy as np

from ..corpus import Tokenizer
from ..parsing.batched import Arrays, BatchedParser
from .errors import ServingError
from .layout import PARSE, PARSE_WITH_TAGS, Description


class ExportedParser(BatchedParser):
    """Parses through the signatures of one version of an export."""

    def __init__(self, description: Description) -> None:
        self.tag_names, self.label_names = description.tags, description.labels
        self.tokenizer = Tokenizer.from_config(description.tokenizer)

    @abc.abstractmethod
    def _run(self, signature: str, inputs: Arrays) -> Arrays:
        """A parsing signature's outputs, as `replies.read_outputs` gives them."""

    def _predict(self, inputs: Arrays) -> Arrays:
        if inputs["tags"].astype(bool).any():
            outputs = self._run(PARSE_WITH_TAGS, inputs)
        else:
            outputs = self._run(PARSE, {"words": inputs["words"], "lengths": inputs["lengths"]})
        return {
            "scores": outputs["scores"],
            "tags": _indices(outputs["tags"], self.tag_names),
            "labels": _indices(outputs["labels"], self.label_names),
        }


def _indices(found: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """The place in `names` of each name, which may be text or bytes, and 0 for padding."""
    places = {key: i for i, name in [(0, ""), *enumerate(names)] for key in (name, name.encode())}
    try:
        flat = np.fromiter(map(places.__getitem__, found.ravel().tolist()), np.int32, found.size)
    except KeyError as error:
        raise ServingError(
            f"the reply names {error}, which the model did not have when it was opened: "
            "load it again"
        ) from None
    return flat.reshape(found.shape)
