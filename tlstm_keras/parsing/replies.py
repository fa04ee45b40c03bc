"""From a network's reply to one batch to sentences with all their columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..corpus import Sentence
from ..description import Description
from ..outputs import WORD_OUTPUTS, Choices
from .parser import Analysis
from .scores import Evidence, Scores
from .stages import ChosenTree, choose_trees
from .ud import fit_columns

Arrays = Mapping[str, np.ndarray]

LEAST_LOG_PROBABILITY = -16.0
"""No tag or label scores less. Most score just this, which keeps a reply in JSON short."""


class Reply(NamedTuple):
    """What a network says of B sentences of up to T words.

    Attributes:
        arrays: as `models.replies.scoring_reply` gives them, but for `roles`.
        labels: from `(B, T)` heads to the log-probabilities of those arcs' labels.
    """

    arrays: Arrays
    labels: Callable[[np.ndarray], np.ndarray]


def decode_reply(
    reply: Reply,
    sentences: Sequence[Sentence],
    evidence: Sequence[Evidence],
    description: Description,
    decoder: str | None = None,
) -> list[Analysis]:
    """Chooses each sentence's tree, and then fills the other columns that the model was taught."""
    scores = Scores(
        reply.arrays["scores"],
        reply.arrays["tag_scores"],
        reply.labels,
        description.taught_classes("tags"),
        description.taught_classes("labels"),
    )
    trees = choose_trees(
        scores,
        sentences,
        evidence,
        ud_rules=description.ud_rules,
        decoder=decoder,
        fills_feats=bool(description.taught_classes("feats")),
    )
    columns: list[dict[str, Any]] = [
        {"tags": tree.tags, "heads": tree.heads, "labels": tree.labels} for tree in trees
    ]
    for own, sentence, known in zip(columns, sentences, evidence):
        if known.tags is not None and known.tags is sentence.tags and "_" not in known.tags:
            del own["tags"]  # The user's own column stays the object that it was.
    for name in WORD_OUTPUTS:
        wanted = [name not in known.closed_columns for known in evidence]
        if description.taught_classes(name) and any(wanted):
            values = _predicted(name, reply.arrays, sentences, trees, description)
            for row in np.flatnonzero(wanted).tolist():
                columns[row][name] = _in_gaps(getattr(sentences[row], name), values[row])
    analyses = []
    for sentence, own, tree in zip(sentences, columns, trees):
        parsed = replace(sentence, **own)
        if description.ud_rules:
            # Only a column that is all our own may be changed to fit the tree.
            ours = {
                name: name in own and not getattr(sentence, name) for name in ("lemmas", "feats")
            }
            parsed = fit_columns(parsed, **ours) if any(ours.values()) else parsed
        analyses.append(Analysis(parsed, tree.scores))
    return analyses


def _predicted(
    name: str,
    arrays: Arrays,
    sentences: Sequence[Sentence],
    trees: Sequence[ChosenTree],
    description: Description,
) -> list[list[str]]:
    """The values of a word output for each sentence."""
    lengths = np.array(list(map(len, sentences)))
    is_word = np.arange(arrays["scores"].shape[1]) < lengths[:, None]
    choices = Choices(arrays[f"{name}_classes"][is_word], arrays[f"{name}_scores"][is_word])
    words = [word for sentence in sentences for word in sentence.words]
    tags = [tag for tree in trees for tag in tree.tags or "_" * len(tree.heads)]
    values = WORD_OUTPUTS[name].values(words, tags, choices, description.inventories[name])
    ends = lengths.cumsum().tolist()
    return [values[start:end] for start, end in zip([0, *ends], ends)]


def _in_gaps(given: Sequence[str] | None, predicted: list[str]) -> tuple[str, ...] | None:
    """The column as a reader would give it: `None` if it is `_` throughout."""
    if given is not None:
        predicted = [ours if theirs == "_" else theirs for theirs, ours in zip(given, predicted)]
    return None if predicted.count("_") == len(predicted) else tuple(predicted)
