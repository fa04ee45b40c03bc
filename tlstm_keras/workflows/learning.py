"""The last step of `train` and of `transfer`: a parser learns its training set, and is saved."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .. import mst
from ..parsing import Parser
from ..support.storage import StrPath, writable_cache_path
from ..training import LinearModel
from ..training.training_set import decoded_tree
from .lesson import Lesson, lesson_name
from .threads import limit_op_threads

if TYPE_CHECKING:
    from ..training.callbacks import OnEpoch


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
    return learned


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
