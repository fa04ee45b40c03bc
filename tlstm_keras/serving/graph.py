"""The signatures that are served: a network, with what Python does around it in-process."""

from typing import Any

import tensorflow as tf

from ..corpus.spelling import APOSTROPHES, DOUBLE_QUOTES
from ..models.execution import traced
from ..models.network import INPUT_SIGNATURE, ParserNetwork
from .layout import DESCRIBE, MAX_CELLS, PARSE, PARSE_WITH_TAGS, REFUSAL

Outputs = dict[str, tf.Tensor]


def signatures(network: ParserNetwork, description: str) -> dict[str, Any]:
    """Concrete functions by the name of their signature."""

    def with_tags(words: tf.Tensor, lengths: tf.Tensor, tags: tf.Tensor) -> Outputs:
        return _parse(network, words, lengths, tags)

    def without_tags(words: tf.Tensor, lengths: tf.Tensor) -> Outputs:
        return tagged(words, lengths, tf.fill(tf.shape(words), ""))

    def describe(rows: tf.Tensor) -> Outputs:
        # REST needs an input, and a batching server needs one row of output for each row of it.
        return {"description": tf.fill(tf.shape(rows), description)}

    tagged = traced(with_tags, **INPUT_SIGNATURE)
    return {
        PARSE: traced(without_tags, **{x: INPUT_SIGNATURE[x] for x in ("words", "lengths")}),
        PARSE_WITH_TAGS: tagged,
        DESCRIBE: traced(describe, rows=tf.TensorSpec([None], tf.int32, "rows")),
    }


def _parse(
    network: ParserNetwork, words: tf.Tensor, lengths: tf.Tensor, tags: tf.Tensor
) -> Outputs:
    """`(B, T)` words and tags and `(B,)` lengths to `(B, T, T+1)` scores and `(B, T)` names."""
    with tf.control_dependencies(_checks(words, lengths, tags)):
        words, lengths, tags = tf.identity_n([words, lengths, tags])
    present = tf.sequence_mask(lengths, tf.shape(words)[1])
    # A batching server pads with the tensor's first element, not with the empty string.
    words = tf.where(present, words, "")
    words = tf.strings.regex_replace(words, f"[{APOSTROPHES}]", "'")
    words = tf.strings.regex_replace(words, f"[{DOUBLE_QUOTES}]", '"')
    reply = network.reply({"words": words, "lengths": lengths, "tags": tags})

    # Names, not numbers, so that a reply can be read without knowing which version gave it.
    given = tf.reduce_any(tf.equal(tags[..., None], network.tags), -1)
    tags = tf.where(given, tags, tf.gather(network.tags, reply["tags"]))
    labels = tf.gather(network.labels, reply["labels"])
    arcs = present[:, :, None] & tf.pad(present, [[0, 0], [1, 0]], constant_values=True)[:, None]
    return {
        # Zero is the shortest padding in JSON.
        "scores": tf.where(arcs, reply["scores"], 0.0),
        "tags": tf.where(present, tags, ""),
        "labels": tf.where(present, labels, ""),
    }


def _checks(words: tf.Tensor, lengths: tf.Tensor, tags: tf.Tensor) -> list[tf.Operation]:
    shape = tf.shape(words, tf.int64)
    rows, width = shape[0], shape[1]
    lengths = tf.cast(lengths, tf.int64)
    rules = {
        "it needs one length for each row of words": tf.size(lengths, tf.int64) == rows,
        "tags must have the shape of words": tf.reduce_all(tf.shape(tags, tf.int64) == shape),
        "each length must be from 1 to the width of words": tf.reduce_all(
            (lengths >= 1) & (lengths <= width)
        ),
        f"rows * width * (width + 1) must be from 1 to {MAX_CELLS}": (rows > 0)
        & (rows * width * (width + 1) <= MAX_CELLS),
    }
    return [
        tf.raw_ops.Assert(condition=ok, data=[f"{REFUSAL}: {why}"]) for why, ok in rules.items()
    ]
