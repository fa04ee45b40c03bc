"""The post-decoder: from what a server answers to labelled trees."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..corpus import Sentence
from ..parsing import decode_reply
from ..parsing.batched import Arrays
from ..support.errors import InputError
from .errors import ServingError
from .layout import OUTPUTS


def decode(
    reply: Any, sentences: Iterable[Sentence | Sequence[str]], *, decoder: str | None = None
) -> list[Sentence]:
    """Gives the sentences of one request the tags, heads and labels of its reply.

    Args:
        reply: a REST reply in row or column form, as text or as parsed JSON; a gRPC
            `PredictResponse`; or what a signature of the SavedModel returns.
        sentences: each a `Sentence` or a list of words, without padding.
        decoder: a name in `trees.DECODERS`, in place of Edmonds' algorithm.
    """
    batch = [s if isinstance(s, Sentence) else Sentence(tuple(s)) for s in sentences]
    outputs = dict(checked(read_outputs(reply), list(map(len, batch))))
    names = []
    for key in ("tags", "labels"):
        distinct, indices = np.unique(outputs[key], return_inverse=True)
        names.append([n.decode() if isinstance(n, bytes) else n for n in distinct])
        outputs[key] = indices.reshape(outputs[key].shape)
    analyses = decode_reply(outputs, batch, names[0], names[1], decoder=decoder)
    return [analysis.sentence for analysis in analyses]


def read_outputs(reply: Any) -> Arrays:
    """`scores`, `(B, T, T+1)` float32, and `tags` and `labels`, `(B, T)` text or bytes."""
    columns: Mapping[str, Any]
    try:
        if isinstance(reply, str | bytes):
            reply = json.loads(reply)
        if not isinstance(reply, Mapping):
            columns = {name: _from_proto(reply.outputs[name]) for name in reply.outputs}
        elif "error" in reply:
            raise ServingError(reply["error"])
        elif "predictions" in reply:
            columns = {name: [row[name] for row in reply["predictions"]] for name in OUTPUTS}
        else:
            columns = reply.get("outputs", reply)
        return {
            name: np.asarray(columns[name], np.float32 if name == "scores" else object)
            for name in OUTPUTS
        }
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ServingError(f"this is not the reply of a parser ({error!r:.200})") from None


def checked(outputs: Arrays, lengths: Sequence[int]) -> Arrays:
    """The outputs, if they are for sentences of these lengths, without the server's padding."""
    scores, tags, labels = (outputs[name] for name in OUTPUTS)
    shape = tags.shape
    if len(shape) != 2 or labels.shape != shape or scores.shape != (*shape, shape[1] + 1):
        raise ServingError(
            "expected scores of shape (B, T, T+1) and tags and labels of shape (B, T), "
            f"got {scores.shape}, {tags.shape} and {labels.shape}"
        )
    if len(tags) != len(lengths):
        raise InputError(f"the reply is for {len(tags)} sentences, not for {len(lengths)}")
    for number, (its, ours) in enumerate(zip(tags.astype(bool).sum(1).tolist(), lengths), 1):
        if its != ours:
            raise InputError(f"sentence {number} has {ours} words, and its reply has {its}")
    width = max(lengths, default=0)
    return {
        "scores": scores[:, :width, : width + 1],
        "tags": tags[:, :width],
        "labels": labels[:, :width],
    }


def _from_proto(tensor: Any) -> np.ndarray:
    # Whoever holds such a message has imported TensorFlow already.
    import tensorflow as tf

    return tf.make_ndarray(tensor)
