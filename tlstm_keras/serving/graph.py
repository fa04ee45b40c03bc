"""The signatures of an export: the network, with input checks and the naming of results."""

from typing import Any

import tensorflow as tf

from ..corpus import TAGS
from ..corpus.spelling import APOSTROPHES, DOUBLE_QUOTES
from ..description import Description, Pretrained
from ..internals.tensorflow_hooks import plain_assert
from ..models.arc_scorers import FORBIDDEN
from ..models.execution import traced
from ..models.network import ParserNetwork, heads_to_label
from ..models.replies import INPUT_SIGNATURE, label_scores, scoring_reply
from ..outputs import WORD_OUTPUTS
from ..pretrained import open_encoder
from .layout import (
    DESCRIBE,
    KEPT_TAGS,
    MAX_CELLS,
    OWN_SPELLING,
    PARSE,
    PARSE_WITH_TAGS,
    REFUSAL,
    SCORE,
    UD_RULES,
)

Tensors = dict[str, tf.Tensor]

_SIGNATURE = INPUT_SIGNATURE | {"heads": tf.TensorSpec([None, None], tf.int32, "heads")}


def signatures(network: ParserNetwork, description: str) -> dict[str, Any]:
    """Traces the export's functions, and gives them by the name of their signature."""

    def with_tags(words: tf.Tensor, lengths: tf.Tensor, tags: tf.Tensor) -> Tensors:
        shape = tf.shape(words)
        no_weights = tf.zeros([shape[0], shape[1], len(TAGS)])
        scored = score(
            words=words,
            lengths=lengths,
            tags=tags,
            tag_weights=no_weights,
            heads=tf.fill(shape, -1),
        )
        return _best_names(network.description, scored, tags)

    def without_tags(words: tf.Tensor, lengths: tf.Tensor) -> Tensors:
        outputs = with_tags(words, lengths, tf.fill(tf.shape(words), ""))
        del outputs[KEPT_TAGS]
        return outputs

    def describe(rows: tf.Tensor) -> Tensors:
        # REST needs an input, and a batching server needs one row of output for each row of it.
        return {"description": tf.fill(tf.shape(rows), description)}

    score = traced(lambda **inputs: _scored(network, inputs), **_SIGNATURE)
    plain = {name: _SIGNATURE[name] for name in ("words", "lengths")}
    return {
        PARSE: traced(without_tags, **plain),
        PARSE_WITH_TAGS: traced(with_tags, **plain, tags=_SIGNATURE["tags"]),
        SCORE: score,
        DESCRIBE: traced(describe, rows=tf.TensorSpec([None], tf.int32, "rows")),
    }


def _scored(network: ParserNetwork, inputs: Tensors) -> Tensors:
    """Gives the network's reply, with the `label_scores` of the arcs to `heads` and no `roles`."""
    with tf.control_dependencies(_checks(inputs)):
        inputs = {name: tf.identity(tensor) for name, tensor in inputs.items()}
    is_word = tf.sequence_mask(inputs["lengths"], tf.shape(inputs["words"])[1])
    # A batching server pads with the tensor's first element, not with the empty string.
    words = tf.where(is_word, inputs["words"], "")
    words = tf.strings.regex_replace(words, f"[{APOSTROPHES}]", "'")
    words = tf.strings.regex_replace(words, f"[{DOUBLE_QUOTES}]", '"')
    inputs["words"] = words
    if network.architecture.pretrained:
        inputs |= _with_vectors(network.architecture.pretrained, words, is_word)
    reply = scoring_reply(network, inputs)
    arcs, roles = reply.pop("scores"), reply.pop("roles")
    heads = heads_to_label(arcs, inputs["heads"])
    reply["label_scores"] = label_scores(network, roles, heads)
    is_head = tf.pad(is_word, [[0, 0], [1, 0]], constant_values=True)
    # Zero is the shortest padding in JSON.
    return {
        "scores": tf.where(is_word[:, :, None] & is_head[:, None], arcs, 0.0),
        "heads": tf.where(is_word, heads, -1),
        **{name: tf.where(is_word[..., None], x, tf.zeros_like(x)) for name, x in reply.items()},
    }


def _with_vectors(pretrained: Pretrained, words: tf.Tensor, is_word: tf.Tensor) -> Tensors:
    """Gives the `words` without any second spelling, and the encoder's vectors as `encoded`."""
    transformer = open_encoder(pretrained).transformer
    known = tf.strings.regex_replace(words, f"(?s){OWN_SPELLING}.*", "")
    own = tf.strings.regex_replace(words, f"(?s).*{OWN_SPELLING}", "")
    places = tf.where(is_word)
    spelt = transformer.pieces.better_known(tf.gather_nd(own, places), tf.gather_nd(known, places))
    vectors = transformer.vectors(spelt, tf.reduce_sum(tf.cast(is_word, tf.int32), 1))
    shape = tf.concat([tf.shape(words, tf.int64), [pretrained.width]], 0)
    encoded = tf.scatter_nd(places, vectors, shape)
    return {"words": known, "encoded": tf.ensure_shape(encoded, [None, None, pretrained.width])}


def _best_names(description: Description, scored: Tensors, given_tags: tf.Tensor) -> Tensors:
    """Gives arc scores and `(B, T)` class names, which can be read without the description."""

    def best(name: str, columns: tf.Tensor, untaught: str) -> tf.Tensor:
        classes = description.taught_classes(name)
        return tf.gather(classes, columns) if classes else tf.fill(tf.shape(columns), untaught)

    not_root = [FORBIDDEN * (label == "root") for label in description.labels]
    tags = best("tags", tf.argmax(scored["tag_scores"], -1), "_")
    is_given = tf.reduce_any(tf.equal(given_tags[..., None], description.tags), -1)
    names = {
        "tags": tf.where(is_given, given_tags, tags),
        "labels": best("labels", tf.argmax(scored["label_scores"] + not_root, -1), "dep"),
    }
    for name, output in WORD_OUTPUTS.items():
        if description.taught_classes(name):
            names[output.served_as] = best(name, scored[f"{name}_classes"][..., 0], "_")
    is_word = scored["heads"] >= 0
    return {
        "scores": scored["scores"],
        UD_RULES: tf.fill(tf.shape(is_word)[:1], int(description.ud_rules)),
        KEPT_TAGS: tf.cast(is_given & is_word, tf.int32),
        **{name: tf.where(is_word, values, "") for name, values in names.items()},
    }


def _checks(inputs: Tensors) -> list[tf.Operation]:
    shape = tf.shape(inputs["words"], tf.int64)
    rows, width = shape[0], shape[1]
    lengths = tf.cast(inputs["lengths"], tf.int64)
    cells = rows * width * (width + 1)
    rules = {
        "it needs one length for each row of words": tf.size(lengths, tf.int64) == rows,
        "each length must be from 1 to the width of words": (lengths >= 1) & (lengths <= width),
        "no head may be above the width of words": tf.cast(inputs["heads"], tf.int64) <= width,
        f"rows * width * (width + 1) must be from 1 to {MAX_CELLS}": (cells > 0)
        & (cells <= MAX_CELLS),
    }
    for name in ("tags", "tag_weights", "heads"):
        rules[f"{name} must have the shape of words"] = (
            tf.shape(inputs[name], tf.int64)[:2] == shape
        )
    return [
        plain_assert(condition=tf.reduce_all(holds), data=[f"{REFUSAL}: {rule}"])
        for rule, holds in rules.items()
    ]
