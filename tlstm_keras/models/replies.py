"""Computing a network's reply to a batch. In-process and exported parsers both run this."""

import tensorflow as tf

from ..corpus import TAGS
from ..outputs import WORD_OUTPUTS
from ..parsing.replies import LEAST_LOG_PROBABILITY
from .encoder import Encoding
from .network import ParserNetwork, Tensors

INPUT_SIGNATURE = {
    "words": tf.TensorSpec([None, None], tf.string, "words"),
    "lengths": tf.TensorSpec([None], tf.int32, "lengths"),
    "tags": tf.TensorSpec([None, None], tf.string, "tags"),
    "tag_weights": tf.TensorSpec([None, None, len(TAGS)], tf.float32, "tag_weights"),
}


def scoring_reply(network: ParserNetwork, inputs: Tensors) -> dict[str, tf.Tensor]:
    """Computes all the scores that do not depend on the chosen tree.

    Returns:
        `scores`, `(B, T, T+1)`; `tag_scores`, `(B, T, tags)` log-probabilities; the `roles` that
        `label_scores` takes; and for each taught word output its `(B, T, k)` best `NAME_classes`
        with their `NAME_scores`.
    """
    encoding, reply = tree_reply(network, inputs)
    for name in WORD_OUTPUTS:
        if network.description.taught_classes(name):
            best = word_reply(network, name, encoding)
            reply |= {f"{name}_{key}": values for key, values in best.items()}
    return reply


def tree_reply(network: ParserNetwork, inputs: Tensors) -> tuple[Encoding, dict[str, tf.Tensor]]:
    """Gives the encoding, and the part of `scoring_reply` that the labelled tree is chosen from."""
    encoding, arcs = network.score(inputs)
    return encoding, {
        "scores": arcs,
        "tag_scores": _log_probabilities(encoding.tag_logits),
        "roles": tf.cast(network.classifiers["labels"].roles(encoding.states), tf.float32),
    }


def word_reply(network: ParserNetwork, name: str, encoding: Encoding) -> dict[str, tf.Tensor]:
    """Gives a word output's `(B, T, k)` best `classes` and their `scores`, each word by itself."""
    logits = tf.cast(network.classifiers[name](encoding, None), tf.float32)
    best = tf.math.top_k(logits, min(WORD_OUTPUTS[name].choices, logits.shape[-1]))
    return {"classes": best.indices, "scores": tf.nn.log_softmax(best.values)}


def label_scores(network: ParserNetwork, roles: tf.Tensor, heads: tf.Tensor) -> tf.Tensor:
    """Gives the `(B, T, labels)` log-probabilities of the labels of the arcs to `(B, T)` heads."""
    return _log_probabilities(network.classifiers["labels"].classify(roles, heads))


def label_signature(network: ParserNetwork) -> dict[str, tf.TensorSpec]:
    """Describes the inputs of `label_reply`."""
    return {
        "roles": tf.TensorSpec([None, None, 2 * network.architecture.label_width]),
        "heads": tf.TensorSpec([None, None], tf.int32),
    }


def label_reply(network: ParserNetwork, inputs: Tensors) -> dict[str, tf.Tensor]:
    """Gives the `label_scores` of the decoded `heads`, from the `roles` of a `scoring_reply`."""
    return {"label_scores": label_scores(network, inputs["roles"], inputs["heads"])}


def _log_probabilities(logits: tf.Tensor) -> tf.Tensor:
    return tf.maximum(tf.nn.log_softmax(tf.cast(logits, tf.float32)), LEAST_LOG_PROBABILITY)
