"""The last step of `train` and of `transfer`: a parser learns from trees or votes, and is saved."""

import dataclasses
import random
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from .. import __version__
from ..corpus import LABELS, TAGS, Sentence, Tokenizer, normalise
from ..parsing import Parser
from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath, cache_dir, digest
from .loading import load, model_path
from .options import Options

if TYPE_CHECKING:
    from ..models import ParserNetwork
    from ..models.fitting import OnEpoch
    from ..projection.vectors import WordVectors

T = TypeVar("T")


class Material(NamedTuple):
    """What there is to learn from.

    Attributes:
        items: trees, or for a neural parser also examples of the projected treebank.
        identity: stands for all of this in the name of a checkpoint, by way of `digest`.
        vectors: makes word vectors, if the preset needs some and the user brought none.
        squared_error: the arc scores are real numbers, not probabilities.
        epochs: for a neural parser, in place of the preset's number for a treebank.
        tuning: other fields of the `Preset` that are to differ from those for a treebank.
        start: finds a network for the default preset to start from, unless the user set a shape.
    """

    items: Sequence[Any]
    identity: object
    tokenizer: Callable[[], Tokenizer]
    dev: Sequence[Sentence] = ()
    vectors: Callable[[], "WordVectors"] | None = None
    squared_error: bool = False
    epochs: int | None = None
    tuning: Mapping[str, Any] = {}
    start: Callable[[], "ParserNetwork | None"] = lambda: None


class Learned(NamedTuple):
    parser: Parser
    history: dict[str, list[float]]


def sample(items: Sequence[T], options: Options) -> Sequence[T]:
    """As many items as the options ask for, drawn by their seed."""
    if options.sample is None or options.sample >= len(items):
        return items
    return random.Random(options.seed).sample(items, options.sample)


def learn(
    material: Material, output: StrPath, options: Options, on_epoch: "OnEpoch | None" = None
) -> Learned:
    """Trains the parser that the options describe and writes it to `output`."""
    files = options.init and model_path(options.init), options.vectors and Path(options.vectors)
    settings = options.given() | {"init": files[0], "vectors": files[1]}
    checkpoint = cache_dir() / "checkpoints" / digest(__version__, material.identity, settings)
    if options.preset == "mst":
        learned = _learn_linear(material, output, options, checkpoint)
    else:
        learned = _learn_neural(material, output, options, checkpoint, on_epoch)
    checkpoint.unlink(missing_ok=True)
    log.info("Wrote %s", output)
    return learned


def _learn_linear(
    material: Material, output: StrPath, options: Options, checkpoint: Path
) -> Learned:
    from ..mst import MstParser

    given: dict[str, Any] = options.given("seed", "epochs", "order", "decoder", "joint_labels")
    parser = MstParser.train(
        material.items,
        dev=material.dev,
        checkpoint=checkpoint,
        tokenizer=material.tokenizer(),
        **given,
    )
    parser.save(output)
    return Learned(parser, {})


def _learn_neural(
    material: Material,
    output: StrPath,
    options: Options,
    checkpoint: Path,
    on_epoch: "OnEpoch | None",
) -> Learned:
    from ..models import NeuralParser
    from ..models.fitting import fit
    from ..models.presets import PRESETS

    network = _network(material, options)
    # With `init`, the model's kind decides.
    presets = PRESETS[options.preset], *PRESETS.values()
    preset = next(p for p in presets if p.architecture.arcs == network.architecture.arcs)
    history = fit(
        *(network, material.items, dataclasses.replace(preset, **material.tuning), checkpoint),
        epochs=options.epochs or material.epochs,
        seed=options.seed,
        squared_error=material.squared_error,
        dev=material.dev,
        on_epoch=on_epoch,
    )
    parser = NeuralParser(network)
    parser.save(output)
    return Learned(parser, history)


def _network(material: Material, options: Options) -> "ParserNetwork":
    import keras

    from ..models import NeuralParser, ParserNetwork
    from ..models.presets import PRESETS

    trees = [item for item in material.items if isinstance(item, Sentence)]
    tags = _names(TAGS, [tree.tags for tree in trees])
    labels = _names(LABELS, [tree.labels for tree in trees])
    tokenizer = material.tokenizer().get_config()
    keras.utils.set_random_seed(options.seed)
    if options.init:
        if not isinstance(start := load(options.init), NeuralParser):
            raise InputError(f"{options.init}: only a neural model can be trained further")
        return start.network.extended(tags, labels, tokenizer)
    given: dict[str, Any] = options.given("depth", "width")
    if options.preset == "default" and not given and (nearest := material.start()):
        return nearest.renamed(tags, labels, tokenizer)
    shape = dataclasses.replace(PRESETS[options.preset].architecture, **given)
    if shape.arcs != "paper":
        return ParserNetwork(shape, tags, labels, tokenizer)
    if not shape.depth:
        raise InputError("the paper's network needs a depth of at least 1")
    words, matrix = _vectors(material, trees, options)
    network = ParserNetwork(
        dataclasses.replace(shape, vectors=matrix.shape), tags, labels, tokenizer
    )
    network.word_vectors.set_vectors(list(map(normalise, words)), matrix)
    return network


def _names(universal: Sequence[str], columns: list[Sequence[str] | None]) -> list[str]:
    found = {name for column in columns for name in column or ()}
    return [*universal, *sorted(found - {*universal, "_"})]


def _vectors(material: Material, trees: list[Sentence], options: Options) -> "WordVectors":
    from ..projection.vectors import read_vectors, verse_vectors

    if options.vectors:
        return read_vectors(options.vectors)
    log.info("Learning word vectors")
    if material.vectors:
        return material.vectors()
    # A treebank has no verses, so its sentences take their place.
    text = {str(k): [word.lower() for word in tree.words] for k, tree in enumerate(trees)}
    return verse_vectors([text], seed=options.seed)[0]
