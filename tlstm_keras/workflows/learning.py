"""The last step of `train` and of `transfer`: a parser learns its training set, and is saved."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .. import mst
from ..description import Ingredient, Manifest
from ..parsing import Parser
from ..support.progress import log
from ..support.storage import StrPath, digest, writable_cache_path
from ..training import LinearModel, Recipe
from ..training.training_set import TrainingSet, decoded_tree
from . import stages
from .credits import model_ingredient
from .options import Options
from .threads import limit_op_threads

if TYPE_CHECKING:
    from ..projection.vectors import WordVectors
    from ..training.callbacks import OnEpoch


class Lesson(NamedTuple):
    """All that decides the parser which `learn` makes.

    Attributes:
        start: the model or shipped parser's code whose weights it starts with, if any.
        vectors: word vectors, for an architecture that has some.
        identity: stands for any votes in the name of the checkpoint.
    """

    training_set: TrainingSet
    recipe: Recipe
    options: Options
    start: StrPath | Parser | None = None
    vectors: "WordVectors | None" = None
    identity: str = ""

    def with_manifest(self, ingredients: Iterable[Ingredient], start: bool = True) -> "Lesson":
        """Records the recipe and these inputs, and with `start` the starting model and its own."""
        trained_on = list(ingredients)
        if self.options.vectors:
            trained_on.append(Ingredient.of_file("vectors", Path(self.options.vectors)))
        if start and self.start is not None:
            model, inherited = model_ingredient("start", self.start)
            trained_on += [model, *inherited]
        manifest = Manifest(
            dataclasses.asdict(self.recipe),
            self.options.given("seed", "epochs", "sample"),
            tuple(dict.fromkeys(trained_on)),
        )
        description = dataclasses.replace(self.training_set.description, manifest=manifest)
        training_set = dataclasses.replace(self.training_set, description=description)
        return self._replace(training_set=training_set)


class Learned(NamedTuple):
    """A trained parser, and each training curve's value at each epoch."""

    parser: Parser
    history: dict[str, list[float]]


def learn(lesson: Lesson, output: StrPath, on_epoch: "OnEpoch | None" = None) -> Learned:
    """Trains the parser and writes it to `output`. It goes on from a checkpoint if there is one."""
    checkpoint = writable_cache_path(f"checkpoints/{lesson_name(lesson)}")
    architecture = lesson.recipe.architecture
    if isinstance(architecture, LinearModel):
        parser = _linear_parser(lesson, architecture, checkpoint)
        parser.save(output)
        learned = Learned(parser, {})
    else:
        limit_op_threads(architecture)
        from .networks import learn_network

        learned = Learned(*learn_network(lesson, output, checkpoint, on_epoch))
    checkpoint.unlink(missing_ok=True)
    log.info("Wrote %s", output)
    return learned


def lesson_name(lesson: Lesson) -> str:
    """A name for the content of the parser that the lesson gives."""
    training_set = lesson.training_set
    # The sentences too, since a pipe has no checksum in the manifest.
    sentences = [*(example.sentence for example in training_set.examples), *training_set.dev]
    columns = [(s.words, s.tags, s.heads, s.labels, s.lemmas, s.feats) for s in sentences]
    # Not the whole recipe, of which a lesson follows only a part.
    description = training_set.description.to_json()
    del description["manifest"]["recipe"]
    architecture = None if lesson.start else dataclasses.asdict(lesson.recipe.architecture)
    method = [
        architecture,
        dataclasses.asdict(training_set.optimiser),
        training_set.arcs_are_scores,
    ]
    return digest(stages.TRAINING, description, method, lesson.identity, columns)


def _linear_parser(lesson: Lesson, model: LinearModel, checkpoint: Path) -> mst.MstParser:
    training_set = lesson.training_set
    return mst.MstParser.train(
        map(decoded_tree, training_set.examples),
        dev=training_set.dev,
        epochs=lesson.options.epochs or training_set.epochs,
        seed=lesson.options.seed,
        checkpoint=checkpoint,
        tokenizer=training_set.description.tokenizer,
        ud_rules=training_set.description.ud_rules,
        manifest=training_set.description.manifest.to_json(),
        **dataclasses.asdict(model),
    )
