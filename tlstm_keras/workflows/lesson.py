"""The lesson, which holds everything that determines the result of a training run."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..description import Ingredient, Manifest, Pretrained
from ..outputs import OUTPUTS
from ..parsing import Parser
from ..support.storage import StrPath, digest
from ..training import Recipe
from ..training.training_set import TrainingSet
from . import stages
from .credits import model_ingredient
from .encoder_credits import encoder_ingredients
from .options import Options

if TYPE_CHECKING:
    from ..projection.vectors import WordVectors


class Lesson(NamedTuple):
    """A training set with its recipe, options and starting model, ready for `learning.learn`.

    Attributes:
        start: the model or shipped parser's code whose weights it starts with, if any.
        vectors: word vectors, for an architecture that has some.
        identity: stands for any votes in the name of the checkpoint.
        encoder: a pretrained one that the network is to take on.
    """

    training_set: TrainingSet
    recipe: Recipe
    options: Options
    start: StrPath | Parser | None = None
    vectors: "WordVectors | None" = None
    identity: str = ""
    encoder: Pretrained | None = None

    def with_manifest(self, ingredients: Iterable[Ingredient], start: bool = True) -> "Lesson":
        """Adds a manifest with the recipe and these ingredients.

        With `start`, it also lists the starting model and all that model was trained on.
        """
        trained_on = list(ingredients)
        if self.options.vectors:
            trained_on.append(Ingredient.of_file("vectors", Path(self.options.vectors)))
        if self.encoder:
            trained_on += encoder_ingredients(self.encoder)
        if start and self.start is not None:
            model, inherited = model_ingredient("start", self.start)
            trained_on += [model, *inherited]
        manifest = Manifest(
            dataclasses.asdict(self.recipe),
            self.options.given("seed", "epochs", "sample"),
            tuple(dict.fromkeys(trained_on)),
            self.training_set.description.manifest.tree_words,
        )
        description = dataclasses.replace(self.training_set.description, manifest=manifest)
        training_set = dataclasses.replace(self.training_set, description=description)
        return self._replace(training_set=training_set)


def lesson_name(lesson: Lesson) -> str:
    """Hashes all that decides the lesson's parser, to name its checkpoint and cache entry."""
    training_set = lesson.training_set
    # The sentences are hashed too, since input from a pipe has no checksum in the manifest.
    sentences = [*(example.sentence for example in training_set.examples), *training_set.dev]
    rehearsal = training_set.rehearsal
    sentences += rehearsal.sentences if rehearsal else ()
    columns = [[getattr(s, name) for name in ("words", "heads", *OUTPUTS)] for s in sentences]
    # Only the part of the recipe that this lesson follows is hashed.
    description = training_set.description.to_json()
    del description["manifest"]["recipe"]
    architecture = None if lesson.start else dataclasses.asdict(lesson.recipe.architecture)
    method = [
        architecture,
        dataclasses.asdict(training_set.optimiser),
        training_set.arcs_are_scores,
        rehearsal and dataclasses.asdict(rehearsal.how),
    ]
    return digest(stages.TRAINING, description, method, lesson.identity, columns)
