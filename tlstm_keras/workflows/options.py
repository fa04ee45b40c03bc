"""The choices that `train` and `transfer` share, and the recipe that follows from them."""

import functools
import os
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from .. import mst
from ..description import Architecture, ModelConfig, Pretrained
from ..pretrained import identify
from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath
from ..training import PRESETS, Recipe
from ..training.presets import DEFAULT, recipe_of
from .loading import model_path

# These set the field of the same name in the recipe's architecture, which must have it.
_ARCHITECTURE_OPTIONS = ("depth", "width", "order", "decoder", "joint_labels")
_LEAST = {"seed": 0, "epochs": 1, "sample": 1, "depth": 0, "width": 1}


@dataclass(frozen=True)
class Options:
    """The options of a training run. An option that is None is left to the preset.

    Attributes:
        preset: a name in `training.PRESETS`, or a `Recipe`. With `init`, that model's is used.
        sample: train on only this many sentences.
        init: a neural model, or a shipped parser's code, to continue training from.
        encoder: a pretrained encoder's name on the Hugging Face Hub, or its folder.
        depth, width: the number of Tensor-LSTM layers, and the units in each direction.
        vectors: a file of word vectors in word2vec or fastText text form.
        order, decoder, joint_labels: as for `MstParser.train`.
    """

    preset: str | Recipe | None = None
    seed: int = 0
    epochs: int | None = None
    sample: int | None = None
    init: StrPath | None = None
    depth: int | None = None
    width: int | None = None
    vectors: StrPath | None = None
    order: int | None = None
    decoder: str | None = None
    joint_labels: bool | None = None
    encoder: StrPath | None = None

    def __post_init__(self) -> None:
        named = self._named_recipe()
        architecture = named.architecture
        allowed = {field.name for field in fields(architecture)} - {"vectors"}
        if isinstance(architecture, Architecture):
            allowed |= {"init", "vectors"} if architecture.wiring.word_vectors else {"init"}
        for name, value in self.given(*_ARCHITECTURE_OPTIONS, "init", "vectors").items():
            if self.init and name in ("depth", "width", "vectors"):
                raise InputError(f"{name} cannot be set with init, as that model has its own")
            if name not in allowed:
                raise InputError(f"the preset {named.name} takes no {name}, got {value}")
        for name, value in self.given(*_LEAST).items():
            if value < _LEAST[name]:
                raise InputError(f"{name} must be at least {_LEAST[name]}, got {value}")

    def given(self, *names: str) -> dict[str, Any]:
        """Gives those of the named options that are not None."""
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    @functools.cached_property
    def init_model(self) -> ModelConfig | None:
        """The architecture and description of `init`."""
        if not self.init:
            return None
        if mst.is_model_file(path := model_path(self.init)):
            raise InputError(f"{self.init}: only a neural model can be trained further")
        return ModelConfig.read(path)

    @functools.cached_property
    def new_encoder(self) -> Pretrained | None:
        """The encoder that the parser is to take on. None if `init` has it already."""
        if self.encoder is None:
            return None
        architecture = self.recipe.architecture
        wiring = architecture.wiring if isinstance(architecture, Architecture) else None
        if wiring is None or wiring.word_vectors or not wiring.sees_words:
            raise InputError(f"the preset {self.recipe.name} takes no encoder, got {self.encoder}")
        wanted = identify(self.encoder)
        own = self.init_model.architecture.pretrained if self.init_model else None
        if own and not own.is_same_as(wanted):
            raise InputError(f"{self.init}: it has the encoder {own.name}, and cannot take another")
        return None if own else wanted

    @functools.cached_property
    def recipe(self) -> Recipe:
        """The preset's recipe, with the sizes that were given or that `init` has."""
        recipe = self._named_recipe()
        if self.init_model is None:
            sizes = self.given(*_ARCHITECTURE_OPTIONS)
            # A source's weights would not fit other sizes.
            start = "random" if sizes and recipe.start == "source" else recipe.start
            return replace(recipe, architecture=replace(recipe.architecture, **sizes), start=start)
        if isinstance(self.preset, Recipe):
            return replace(recipe, architecture=self.init_model.architecture)
        own = recipe_of(self.init_model)
        if self.preset and recipe is not PRESETS[own.name]:
            log.warning("%s: it goes on with its own preset, %s", self.init, own.name)
        return own

    def check_output(self, output: StrPath) -> None:
        """Checks before training that the model can be written to `output`."""
        path = Path(output)
        if isinstance(self._named_recipe().architecture, Architecture) and path.suffix != ".keras":
            raise InputError(f"{path}: the name of a neural model must end in .keras")
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"{path}: cannot write a file there")

    def _named_recipe(self) -> Recipe:
        if self.preset is None or isinstance(self.preset, Recipe):
            return self.preset or DEFAULT
        if self.preset not in PRESETS:
            raise InputError(f"no preset {self.preset!r}: choose from {', '.join(PRESETS)}")
        return PRESETS[self.preset]
