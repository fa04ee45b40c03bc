"""The linear parser behind the interface that all parsers share."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from .. import trees
from ..corpus import Sentence, Tokenizer
from ..description import Manifest
from ..parsing import Analysis, Parser
from ..parsing.parser import Task
from ..support.errors import InputError
from ..support.storage import StrPath
from . import model_file, training
from .model import VIEWS, Model, Settings
from .tokens import Inventory


class MstParser(Parser):
    """A linear tagger, parser and labeller, trained by averaged k-best MIRA.

    >>> parser = MstParser.train(read_treebank("train.conllu"))
    >>> parser.save("wolof.mst")
    >>> MstParser.load("wolof.mst").parse("Xale yi dem nañu.")

    It reads words alone, unless `keep_tags` is set: then it uses the tags, lemmas and features.
    """

    def __init__(self, model: Model, tokenizer: Tokenizer, manifest: Manifest) -> None:
        self.manifest = manifest
        self._model = model
        self.tokenizer, self.known_tags = tokenizer, model.inventory.tags

    @property
    def settings(self) -> Settings:
        """The order, the decoder and whether labels are joint."""
        return self._model.settings

    @classmethod
    def train(
        cls,
        sentences: Iterable[Sentence],
        *,
        dev: Iterable[Sentence] | None = None,
        order: int = 2,
        decoder: str | None = None,
        joint_labels: bool = False,
        epochs: int = 6,
        seed: int = 0,
        checkpoint: StrPath | None = None,
        tokenizer: Tokenizer | None = None,
        manifest: dict[str, Any] | None = None,
    ) -> Self:
        """Trains on sentences that have tags and heads. An arc without a label counts as `dep`.

        Args:
            dev: sentences on which to calibrate the scores, in place of some of `sentences`.
            order: 1 scores arcs, and 2 also scores neighbouring siblings.
            decoder: a name in `trees.DECODERS`: `edmonds` for order 1, and `approximate` for
                order 2, unless given.
            joint_labels: choose labels together with the tree instead of in a second stage.
            checkpoint: a file that is written after each epoch and resumed from if it exists.
                The caller removes it once the model is saved.
            tokenizer: for raw text, in place of one that is trained on `sentences`.
            manifest: the JSON form of a `Manifest`, to store with the model.
        """
        decoder = decoder or ("edmonds" if order == 1 else "approximate")
        if order not in (1, 2):
            raise InputError(f"the order must be 1 or 2, not {order!r}")
        choices = [name for name in trees.DECODERS if order == 1 or name != "edmonds"]
        if decoder not in choices:
            raise InputError(
                f"no decoder {decoder!r} for order {order}: choose from {', '.join(choices)}"
            )
        if epochs < 1 or seed < 0:
            raise InputError(f"expected epochs ≥ 1 and a seed ≥ 0, got {epochs} and {seed}")
        treebank, state = list(sentences), None if checkpoint is None else Path(checkpoint)
        model = training.train(
            treebank, list(dev or ()), order, decoder, joint_labels, epochs, seed, state
        )
        return cls(
            model, tokenizer or Tokenizer.train(treebank), Manifest.from_json(manifest or {})
        )

    def save(self, path: StrPath) -> None:
        header = {
            "settings": self.settings._asdict(),
            "inventory": self._model.inventory._asdict(),
            "temperatures": self._model.temperatures,
            "tokenizer": self.tokenizer.get_config(),
            "manifest": self.manifest.to_json(),
        }
        model_file.write(path, "model", header, self._model.weights)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        header, weights = model_file.read(path, "model")
        try:
            model = Model(Inventory(**header["inventory"]), Settings(**header["settings"]))
            model.temperatures = {view: float(header["temperatures"][view]) for view in VIEWS}
            tokenizer = Tokenizer.from_config(header["tokenizer"])
        except (LookupError, TypeError, ValueError) as error:
            raise model_file.damaged(path, "model") from error
        if {name: len(table) for name, table in weights.items()} != model.sizes:
            raise model_file.damaged(path, "model")
        model.weights = weights
        return cls(model, tokenizer, Manifest.from_json(header.get("manifest", {})))

    def _analyse_chunks(
        self, chunks: Iterator[list[Task]], decoder: str | None
    ) -> Iterator[Analysis]:
        model, decoder = self._model, decoder or self.settings.decoder
        for chunk in chunks:
            kinds = [
                (model.view_of(sentence), True)
                if evidence.tags is not None and "_" not in evidence.tags
                else ("bare", False)
                for sentence, evidence in chunk
            ]
            analyses = {
                kind: model.analyse(
                    [s for (s, _), its in zip(chunk, kinds) if its == kind], *kind, decoder
                )
                for kind in set(kinds)
            }
            yield from (next(analyses[kind]) for kind in kinds)
