"""The linear parser behind the interface that all parsers share."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np

from .. import trees
from ..corpus import Sentence, Tokenizer
from ..corpus.marks import to_learn
from ..corpus.schemes import names_are_ud
from ..description import Manifest
from ..parsing import Analysis, Parser
from ..parsing.batch_plan import plan_batches
from ..parsing.parser import Task
from ..parsing.ud import follows_ud
from ..support.errors import InputError
from ..support.formats import Fields, Format
from ..support.storage import StrPath
from . import model_file, training
from .analysing import analyse_batch, has_every_tag
from .model import VIEWS, LinearSettings, Model
from .tokens import LinearInventory

# A batch's features are read all at once, which is efficient only from some thousands of words.
_BATCH_WORDS, _BATCH_CELLS = 8000, 400_000


def _with_scheme(header: Fields) -> Fields:
    """Migrates format 1, which lacked the roots' label, the flag for UD's rules and a manifest."""
    inventory = {**header["inventory"], "root_label": "root"}
    ud_rules = names_are_ud(inventory["tags"], inventory["labels"])
    return {"manifest": {}, **header, "inventory": inventory, "ud_rules": ud_rules}


_FORMAT = Format("linear model", {1: _with_scheme})


class MstParser(Parser):
    """A linear tagger, parser and labeller, trained by averaged k-best MIRA.

    >>> parser = MstParser.train(read_treebank("train.conllu"))
    >>> parser.save("wolof.mst")
    >>> MstParser.load("wolof.mst").parse("Xale yi dem nañu.")

    It reads words alone, unless `keep_tags` is set: then it uses the tags, lemmas and features.
    """

    def __init__(
        self, model: Model, tokenizer: Tokenizer, manifest: Manifest, ud_rules: bool
    ) -> None:
        self.manifest, self.ud_rules = manifest, ud_rules
        self._model = model
        self.tokenizer = tokenizer
        self.known_tags = model.inventory.tags if model.inventory.has_tags else ()

    @property
    def settings(self) -> LinearSettings:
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
        ud_rules: bool | None = None,
    ) -> Self:
        """Trains on whichever heads, tags and labels are given, but not on unchecked guesses.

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
            ud_rules: whether its parses keep to UD's rules; by default, if the sentences do.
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
        treebank, state = (
            to_learn(list(sentences)),
            None if checkpoint is None else Path(checkpoint),
        )
        model = training.train(
            treebank, to_learn(list(dev or ())), order, decoder, joint_labels, epochs, seed, state
        )
        return cls(
            model,
            tokenizer or Tokenizer.train([tree for tree in treebank if not tree.from_text]),
            Manifest.from_json(manifest or {}),
            follows_ud(treebank) if ud_rules is None else ud_rules,
        )

    def save(self, path: StrPath) -> None:
        header = {
            "settings": self.settings._asdict(),
            "inventory": self._model.inventory._asdict(),
            "temperatures": self._model.temperatures,
            "tokenizer": self.tokenizer.get_config(),
            "ud_rules": self.ud_rules,
            "manifest": self.manifest.to_json(),
        }
        model_file.write(path, "model", _FORMAT, header, self._model.weights)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        header, weights = model_file.read(path, "model", _FORMAT)
        try:
            model = Model(
                LinearInventory(**header["inventory"]), LinearSettings(**header["settings"])
            )
            model.temperatures = {view: float(header["temperatures"][view]) for view in VIEWS}
            tokenizer = Tokenizer.from_config(header["tokenizer"])
            manifest, ud_rules = Manifest.from_json(header["manifest"]), bool(header["ud_rules"])
        except (LookupError, TypeError, ValueError) as error:
            raise model_file.damaged(path, "model") from error
        if {name: len(table) for name, table in weights.items()} != model.sizes:
            raise model_file.damaged(path, "model")
        model.weights = weights
        return cls(model, tokenizer, manifest, ud_rules)

    def _analyse_chunks(
        self, chunks: Iterator[list[Task]], decoder: str | None
    ) -> Iterator[Analysis]:
        for chunk in chunks:
            yield from self._analyse(chunk, decoder or self.settings.decoder)

    def _analyse(self, tasks: list[Task], decoder: str) -> list[Analysis]:
        model = self._model
        views = [model.view_of(s) if has_every_tag(known) else "bare" for s, known in tasks]
        analyses: dict[int, Analysis] = {}
        for view in set(views):
            chosen = np.flatnonzero([its == view for its in views])
            lengths = np.array([len(tasks[index][0]) for index in chosen])
            for batch in plan_batches(lengths, _BATCH_WORDS, _BATCH_CELLS):
                indices = chosen[batch].tolist()
                sentences, evidence = zip(*(tasks[index] for index in indices))
                parsed = analyse_batch(model, sentences, evidence, view, decoder, self.ud_rules)
                analyses.update(zip(indices, parsed))
        return [analyses[index] for index in range(len(tasks))]
