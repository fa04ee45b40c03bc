"""Turning a server's reply into labelled trees."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from ..corpus import Sentence
from ..description import Description
from ..outputs import OUTPUTS, WORD_OUTPUTS, Inventory
from ..parsing.replies import LEAST_LOG_PROBABILITY, Arrays, Reply, decode_reply
from ..parsing.requests import Keeping, Request, requests
from ..parsing.scores import Evidence
from ..support.errors import InputError
from .errors import ServingError
from .layout import KEPT_TAGS, UD_RULES

_NAME_OUTPUTS = {output.served_as for output in OUTPUTS.values()}
# For the outputs that are not padded with zeros, or not along axis 1 alone.
_PADDING: dict[str, Any] = dict.fromkeys(_NAME_OUTPUTS, "") | {"heads": -1}
_WORD_AXES = {"scores": [1, 2], UD_RULES: []}


def decode(
    reply: Any, sentences: Iterable[Sentence | Sequence[str]], *, decoder: str | None = None
) -> list[Sentence]:
    """Parses the sentences of one request from the server's reply to it.

    Such a reply names only each word's best tag, label, features and lemma rule. The parse can
    thus differ from the model's own where the tree overrides one of them or a word's best head, and
    where the model remembers a word's lemma.

    Args:
        reply: a REST reply in row or column form, as text or as parsed JSON; a gRPC
            `PredictResponse`; or what a signature of the SavedModel returns.
        sentences: each a `Sentence` or a list of words, without padding.
        decoder: a name in `trees.DECODERS`, in place of Edmonds' algorithm.
    """
    batch = [
        s if isinstance(s, Sentence) else Sentence(tuple(s), from_text=True) for s in sentences
    ]
    outputs = checked(read_outputs(reply), list(map(len, batch)))
    if not {"tags", "labels"} <= outputs.keys():
        raise ServingError("expected the reply of the signature serving_default or with_tags")
    description = _described_by(outputs)
    (made,) = requests([batch], Keeping())
    evidence = list(map(_with_tags, made, _given_tags(outputs, batch)))
    batch = [request.sentence for request in made]
    analyses = decode_reply(
        reply_from_names(outputs, description), batch, evidence, description, decoder
    )
    return [request.result(analysis.sentence) for request, analysis in zip(made, analyses)]


def _with_tags(request: Request, tags: Sequence[str] | None) -> Evidence:
    """Adds the tags that were sent to the server, where the user's own leave a gap."""
    own = request.evidence.tags
    if own and tags:
        tags = [sent if mine == "_" else mine for mine, sent in zip(own, tags)]
    return request.evidence._replace(tags=tags or own)


def _described_by(outputs: Arrays) -> Description:
    """Builds as much of the model's description as the names in a reply show."""
    inventories = {}
    for name, output in OUTPUTS.items():
        if output.served_as in outputs:
            found = set(map(_text, outputs[output.served_as].ravel().tolist())) - {""}
            classes = dict.fromkeys([*output.universal, *sorted(found)])
            # Only a model that was never taught tags answers `_` for one.
            inventories[name] = Inventory(tuple(classes), taught=name != "tags" or "_" not in found)
    return Description(inventories, ud_rules=bool(np.any(outputs.get(UD_RULES))))


def _given_tags(outputs: Arrays, batch: Sequence[Sentence]) -> list[list[str] | None]:
    """Gives the tags that each sentence's request supplied, with `_` for the others."""
    if KEPT_TAGS not in outputs:
        return [None] * len(batch)
    rows = np.where(outputs[KEPT_TAGS], outputs["tags"], "_").tolist()
    return [list(map(_text, row[: len(sentence)])) for row, sentence in zip(rows, batch)]


def reply_from_names(outputs: Arrays, description: Description) -> Reply:
    """Builds a `Reply` in which the class that the server named for each word is nearly certain."""
    best = {
        name: _columns(outputs[OUTPUTS[name].served_as], inventory.classes)
        for name, inventory in description.inventories.items()
    }

    def log_probabilities(name: str) -> np.ndarray:
        is_best = best[name][..., None] == np.arange(len(description.inventories[name].classes))
        return np.where(is_best, np.float32(0), np.float32(LEAST_LOG_PROBABILITY))

    arrays = {"scores": outputs["scores"], "tag_scores": log_probabilities("tags")}
    for name in best.keys() & WORD_OUTPUTS.keys():
        arrays[f"{name}_classes"] = best[name][..., None]
        arrays[f"{name}_scores"] = np.zeros((*best[name].shape, 1), np.float32)
    return Reply(arrays, lambda heads: log_probabilities("labels"))


def read_outputs(reply: Any) -> Arrays:
    """Reads a reply's tensors: scores as float32, names as text or bytes, and the rest as int32."""
    columns: Mapping[str, Any]
    try:
        if isinstance(reply, str | bytes):
            reply = orjson.loads(reply)
        if not isinstance(reply, Mapping):
            columns = {name: _from_proto(reply.outputs[name]) for name in reply.outputs}
        elif "error" in reply:
            raise ServingError(reply["error"])
        elif "predictions" in reply:
            rows = reply["predictions"]
            columns = {name: [row[name] for row in rows] for name in rows[0]}
        else:
            columns = reply.get("outputs", reply)
        # A reply that lacks one of the first two fails here.
        names = {"scores", "heads" if "heads" in columns else "tags", *columns}
        return {name: np.asarray(columns[name], _dtype(name)) for name in names}
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ServingError(f"this is not the reply of a parser ({error!r:.200})") from None


def checked(outputs: Arrays, lengths: Sequence[int]) -> Arrays:
    """Checks that the outputs fit sentences of these lengths, and trims the server's padding."""
    is_word = outputs["heads"] >= 0 if "heads" in outputs else outputs["tags"].astype(bool)
    shape, scores = is_word.shape, outputs["scores"]
    by_word = {name: array for name, array in outputs.items() if name != UD_RULES}
    fits = all(array.shape[:2] == shape for array in by_word.values())
    if not fits or len(shape) != 2 or scores.shape[2:] != (shape[1] + 1,):
        found = ", ".join(f"{name} {by_word[name].shape}" for name in sorted(by_word))
        raise ServingError(
            f"expected scores of shape (B, T, T+1) and other outputs of shape (B, T), got {found}"
        )
    if len(scores) != len(lengths):
        raise InputError(f"the reply is for {len(scores)} sentences, not for {len(lengths)}")
    for number, (its, ours) in enumerate(zip(is_word.sum(1).tolist(), lengths), 1):
        if its != ours:
            raise InputError(f"sentence {number} has {ours} words, and its reply has {its}")
    width = max(lengths, default=0)
    trimmed = {name: array[:, :width] for name, array in by_word.items()}
    return {**outputs, **trimmed, "scores": scores[:, :width, : width + 1]}


def check_fit(outputs: Arrays, description: Description) -> None:
    """Refuses a reply of `SCORE` that cannot have come from the model of this description."""
    widths = {"tag_scores": len(description.tags), "label_scores": len(description.labels)}
    for name, output in WORD_OUTPUTS.items():
        if classes := description.taught_classes(name):
            choices = min(output.choices, len(classes))
            widths |= {f"{name}_classes": choices, f"{name}_scores": choices}
    for name, width in widths.items():
        if name not in outputs or outputs[name].shape[2:] != (width,):
            raise ServingError(
                f"the reply lacks {name} of shape (B, T, {width}), which the model had when it "
                "was opened: load it again"
            )


def joined(parts: Sequence[Arrays], width: int) -> Arrays:
    """Joins the outputs of several requests into one batch of that width."""
    if len(parts) == 1 and parts[0]["scores"].shape[1] == width:
        return parts[0]

    def padded(name: str, array: np.ndarray) -> np.ndarray:
        margins = [(0, 0)] * array.ndim
        for axis in _WORD_AXES.get(name, [1]):
            margins[axis] = (0, width - array.shape[1])
        return np.pad(array, margins, constant_values=_PADDING.get(name, 0))

    return {name: np.concatenate([padded(name, part[name]) for part in parts]) for name in parts[0]}


def _dtype(name: str) -> type:
    if name in _NAME_OUTPUTS:
        return object
    return np.float32 if name.endswith("scores") else np.int32


def _text(name: str | bytes) -> str:
    return name.decode() if isinstance(name, bytes) else name


def _columns(found: np.ndarray, classes: Sequence[str]) -> np.ndarray:
    """Gives the index in `classes` of each name, which may be text or bytes, and 0 for padding."""
    places = {key: i for i, name in [(0, ""), *enumerate(classes)] for key in (name, name.encode())}
    try:
        flat = np.fromiter(map(places.__getitem__, found.ravel().tolist()), np.int32, found.size)
    except KeyError as error:
        raise ServingError(
            f"the reply names {error}, which the model did not have when it was opened: "
            "load it again"
        ) from None
    return flat.reshape(found.shape)


def _from_proto(tensor: Any) -> np.ndarray:
    # Whoever holds such a message has imported TensorFlow already.
    import tensorflow as tf

    return tf.make_ndarray(tensor)
