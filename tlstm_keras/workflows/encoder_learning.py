"""The last part of `transfer --encoder`: a head learns the votes, and joins our own parser."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import keras

from ..advising import with_translator
from ..corpus.example import Example
from ..corpus.sentence import first_words
from ..description import Description, Pretrained
from ..models import NeuralParser
from ..pretrained import open_encoder
from ..support.progress import log
from ..support.storage import StrPath
from ..training.encoder_head import head_beside
from ..training.encoder_trust import MEASURED_WORDS, Trust
from ..training.neural import Training
from ..training.training_set import TrainingSet
from .encoder_credits import encoder_ingredients
from .kept_bible import kept_bible
from .learning import Learned


def learn_encoder(
    model: Path,
    encoder: Pretrained,
    learnt: Sequence[Example],
    output: StrPath,
    *,
    is_adapted: bool = False,
    seed: int = 0,
) -> Learned:
    """Gives an encoder to a transferred parser, and writes the result to `output`.

    Args:
        learnt: the examples of the parser's last training, with the most useful first.
        is_adapted: whether those examples hold what the user's texts and lexicon say. The
            head then learns that too.
    """
    parser = NeuralParser.load(model)
    keras.utils.set_random_seed(seed)
    own = parser.copy_network(_crediting(parser.description, encoder))
    bible = kept_bible(parser.manifest)
    verses = bible.examples if bible else learnt
    measured = _first_distinct(verses, MEASURED_WORDS)
    head = head_beside(own, encoder, measured)
    teacher = NeuralParser(head)
    trust = Trust.measure(teacher, parser, measured)
    log.info("The encoder's trust for this language is %.2f, on a scale from 0 to 1", trust.level)
    examples = _first_distinct(learnt if is_adapted else verses, trust.words)
    sentences = [example.undisguised or example.words for example in examples]
    open_encoder(encoder).prepare(sentences, head.description.orthography)
    training_set = TrainingSet(trust.guided(examples, teacher), head.description, trust.optimiser)
    # The vectors are cached and the rest takes seconds, so a killed run needs no checkpoint.
    with tempfile.TemporaryDirectory() as folder:
        history = Training(head, training_set, seed=seed).fit(Path(folder, "checkpoint"))
    result = NeuralParser(trust.joined(own, head))
    result.save(output)
    return Learned(with_translator(result), history)


def _crediting(description: Description, encoder: Pretrained) -> Description:
    trained_on = (*description.manifest.trained_on, *encoder_ingredients(encoder))
    return replace(description, manifest=replace(description.manifest, trained_on=trained_on))


def _first_distinct(examples: Sequence[Example], words: int) -> list[Example]:
    """Takes the first sentences, up to `words` words, and leaves out any that are repeated."""
    distinct: dict[tuple[str, ...], Example] = {}
    for example in examples:
        distinct.setdefault(example.undisguised or tuple(example.words), example)
    return first_words(list(distinct.values()), words)
