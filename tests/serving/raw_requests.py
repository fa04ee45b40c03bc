"""The inputs of an export's signatures, and the parse that a raw request should lead to."""

import numpy as np

from tlstm_keras.corpus import TAGS, Sentence
from tlstm_keras.parsing.batched import pad_strings
from tlstm_keras.serving import decode


def plain_inputs(sentences):
    """For `serving_default`, with the words as they are."""
    lengths = np.array(list(map(len, sentences)), np.int32)
    return {"words": pad_strings([s.words for s in sentences]), "lengths": lengths}


def tagged_inputs(sentences):
    """For `with_tags`."""
    return plain_inputs(sentences) | {"tags": pad_strings([s.tags for s in sentences])}


def scoring_inputs(sentences):
    """For `scores`, with nothing given."""
    inputs = plain_inputs(sentences)
    shape = inputs["words"].shape
    return inputs | {
        "tags": np.full(shape, "", object),
        "tag_weights": np.zeros((*shape, len(TAGS)), np.float32),
        "heads": np.full(shape, -1, np.int32),
    }


def raw_parse(servable, rows, **options):
    """What `decode` makes of the reply of `serving_default` to some lists of words."""
    inputs = plain_inputs([Sentence(words) for words in rows])
    return decode(servable.run("serving_default", inputs), rows, **options)
