"""The parser that `train` starts from when it is given a pretrained encoder."""

from ..corpus.sentence import first_words
from ..description import Architecture, Description, Pretrained
from ..models import NeuralParser
from .encoder_head import head_beside, new_head
from .encoder_trust import MEASURED_WORDS, Trust
from .training_set import TrainingSet


def start_with_encoder(
    start: NeuralParser | Architecture, pretrained: Pretrained, training_set: TrainingSet
) -> NeuralParser:
    """Gives a parser that reads the encoder: a head alone, or a head joined with `start`.

    A head is a small network over the encoder's vectors. It is used alone if `start` is only an
    architecture.
    """
    examples = training_set.examples
    if isinstance(start, Architecture):
        description = Description(orthography=training_set.description.orthography)
        return NeuralParser(new_head(pretrained, start, description, examples))
    own = start.copy_network()
    head = head_beside(own, pretrained, examples)
    trust = Trust.measure(NeuralParser(head), start, first_words(examples, MEASURED_WORDS))
    return NeuralParser(trust.joined(own, head))
