"""A converted network must give the replies of the Keras network."""

from dataclasses import replace

import keras
import numpy as np
import pytest
import tensorflow as tf

from tlstm_keras.corpus import TAGS, Sentence
from tlstm_keras.description import Architecture, Description
from tlstm_keras.models import NeuralParser, ParserNetwork
from tlstm_keras.models.replies import label_scores, scoring_reply
from tlstm_keras.outputs import WORD_OUTPUTS
from tlstm_keras.parsing.batched import network_inputs
from tlstm_keras.parsing.scores import Evidence

SMALL = Architecture(
    embedding_width=7, buckets=50, units=6, arc_width=5, label_width=4, output_width=3
)
ALL_COLUMNS = Description().with_classes(
    tags=[*TAGS, "ODD"],
    feats=["_", "Case=Nom", "Case=Nom|Number=Sing", "Case=Acc|Number=Sing", "Number=Plur"],
    lemmas=["lower\t\t\t\t", "keep\t\t\t\t", "lower\t\t\ts\t"],
)
NETWORKS = {
    "default": (SMALL, ALL_COLUMNS),
    "deep and of odd width": (replace(SMALL, depth=2, width=12, encoder_depth=2), Description()),
    "on tags, with no Tensor-LSTM": (replace(SMALL, arcs="tags", depth=0), Description()),
}


def random_network(architecture, description):
    network = ParserNetwork(architecture, description=description)
    generator = np.random.default_rng(0)
    for weight in network.trainable_weights:
        weight.assign(generator.normal(0, 0.5, weight.shape))
    return network


@pytest.mark.parametrize("name", NETWORKS)
def test_the_replies_are_those_of_keras(name):
    network = random_network(*NETWORKS[name])
    sentences = [Sentence(text.split()) for text in ["Ta kato eatu 12 fisos .", "x", "a B c"]]
    evidence = [
        Evidence(tags=["DET", "_", "ODD", "unknown", "_", "_"]),
        Evidence(),
        Evidence(tag_weights=np.random.default_rng(1).normal(0, 3, (3, len(TAGS)))),
    ]
    inputs = network_inputs(sentences, evidence, network.description.orthography)
    heads = np.array([[2, 3, 0, 5, 3, 3], [0] * 6, [3, 0, 2, 0, 0, 0]], np.int32)
    parser = NeuralParser.of_finished(network)
    assert parser._engine.runtime is not None
    reply = parser._predict(inputs)
    ours = {**reply.arrays, "labels": reply.labels(heads)}
    for output in filter(network.description.taught_classes, WORD_OUTPUTS):
        for key, values in reply.choices(output, np.arange(heads.size))._asdict().items():
            ours[f"{output}_{key}"] = values.reshape(*heads.shape, -1)

    theirs = scoring_reply(network, {key: tf.constant(array) for key, array in inputs.items()})
    theirs["labels"] = label_scores(network, theirs["roles"], tf.constant(heads))
    is_word = np.arange(6) < inputs["lengths"][:, None]
    for key, expected in theirs.items():
        np.testing.assert_allclose(ours[key][is_word], expected[is_word], 1e-4, 1e-4, err_msg=key)


def test_a_program_in_mixed_precision_still_gets_a_graph():
    keras.config.set_dtype_policy("mixed_bfloat16")
    try:
        parser = NeuralParser.of_finished(random_network(replace(SMALL, units=3), Description()))
        assert keras.config.dtype_policy().name == "mixed_bfloat16"
    finally:
        keras.config.set_dtype_policy("float32")
    assert parser.parse([["a", "b"]])[0].heads in [(0, 1), (2, 0)]
