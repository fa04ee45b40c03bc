"""The part of learning that needs TensorFlow. It is imported only when a network is trained."""

from pathlib import Path

import keras

from ..advising import with_translator
from ..description import Architecture
from ..models import NeuralParser
from ..pretrained import open_encoder
from ..support.storage import StrPath
from ..training.callbacks import OnEpoch
from ..training.encoder_start import start_with_encoder
from ..training.neural import Training
from ..training.start import new_network, rate_share_for
from .lesson import Lesson
from .loading import load


def prepared(lesson: Lesson) -> Training:
    """Builds and compiles the network that the lesson starts with, and prepares its batches."""
    training_set, options = lesson.training_set, lesson.options
    start, architecture = lesson.start, lesson.recipe.architecture
    if start is not None and not isinstance(start, NeuralParser):
        start = load(start)  # type: ignore[arg-type]
    keras.utils.set_random_seed(options.seed)
    if lesson.encoder:
        assert isinstance(architecture, Architecture)
        own = start if isinstance(start, NeuralParser) else architecture
        start = start_with_encoder(own, lesson.encoder, training_set)
    rate_share, new_outputs = 1.0, set()
    if isinstance(start, NeuralParser):
        network = start.copy_network(training_set.description)
        if not any(example.votes for example in training_set.examples):
            rate_share = rate_share_for(start, [e.sentence for e in training_set.examples])
            new_outputs = network.classifiers.keys() - start.description.inventories.keys()
    else:
        assert isinstance(architecture, Architecture)
        network = new_network(architecture, training_set.description, lesson.vectors)
    if pretrained := network.architecture.pretrained:
        sentences = [example.undisguised or example.words for example in training_set.examples]
        open_encoder(pretrained).prepare(sentences, network.description.orthography)
    return Training(
        network,
        training_set,
        seed=options.seed,
        epochs=options.epochs,
        rate_share=rate_share,
        new_outputs=new_outputs,
    )


def learn_network(
    lesson: Lesson, output: StrPath, checkpoint: Path, on_epoch: OnEpoch | None
) -> tuple[NeuralParser, dict[str, list[float]]]:
    """Trains and saves the network, and returns it as a parser, with the training curves."""
    training = prepared(lesson)
    history = training.fit(checkpoint, on_epoch)
    parser = NeuralParser(training.network)
    parser.save(output)
    return with_translator(parser), history
