"""Parsing a batch with a linear model, through the stages that all parsers share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..corpus import Sentence
from ..parsing import Analysis
from ..parsing.scores import Evidence, Scores
from ..parsing.stages import choose_trees
from ..parsing.ud.marks import MARK, kind_of
from .attacher import Attachment
from .model import Model
from .tokens import Tokens

_NEVER = -1e4  # The score of a forbidden choice, far below any real one.
_LEAD = 0.01  # The margin that makes a head the best one. It exceeds any rounding error.


def analyse_batch(
    model: Model,
    sentences: Sequence[Sentence],
    evidence: Sequence[Evidence],
    view: str,
    decoder: str,
    ud_rules: bool,
) -> list[Analysis]:
    """Tags, attaches and labels sentences that are all parsed with the same one of `VIEWS`."""
    inventory, temperature = model.inventory, np.float32(model.temperatures[view])
    tokens = Tokens(sentences, inventory)
    lengths = np.array([len(sentence) for sentence in sentences])
    is_word = np.arange(lengths.max()) < lengths[:, None]

    tag_scores = np.zeros((*is_word.shape, len(inventory.tags)), np.float32)
    if not all(map(has_every_tag, evidence)):
        tag_scores[is_word] = np.concatenate(model.tag_scores(tokens))
    tags = (
        _tags_to_read(model, sentence, scores[: len(sentence)], known, ud_rules)
        for sentence, scores, known in zip(sentences, tag_scores, evidence)
    )
    inputs = model.read(tokens, tags, view)
    parses = model.attach(inputs, view, decoder)

    def score_labels(heads: np.ndarray) -> np.ndarray:
        by_token = np.zeros((len(tokens.root), len(inventory.labels)), np.float32)
        if view in model.labellers:
            labeller, weights = model.labellers[view], model.weights[f"{view}/labels"]
            for items in labeller.read(tokens, tokens.per_token([heads[is_word].tolist()])):
                by_token[items.tokens] = labeller.scores(weights, items)
        else:
            attacher, weights = model.attachers[view], model.weights[f"{view}/arcs"]
            for sentence, parse, padded, span in zip(inputs, parses, heads, tokens.spans()):
                tree = padded[: len(parse.heads)]
                is_own = np.array_equal(tree, parse.heads)
                scores = (
                    parse.label_scores if is_own else attacher.label_scores(weights, sentence, tree)
                )
                by_token[span][1:] = scores
        labels = np.full((*is_word.shape, len(inventory.labels) + 1), _NEVER, np.float32)
        labels[is_word, :-1] = by_token[tokens.is_word] / temperature
        labels[heads == 0, -1] = -_NEVER
        return labels

    batch = Scores(
        arcs=_favouring_own_trees(parses, temperature),
        tags=tag_scores / temperature,
        labels=score_labels,
        tag_names=inventory.tags if inventory.has_tags else (),
        label_names=[*inventory.labels, inventory.root_label] if inventory.has_labels else (),
    )
    # The trees are decoded already. This decoder only has to keep them, or to mend them.
    keeper = "eisner" if decoder == "eisner" else "edmonds"
    choices = choose_trees(batch, sentences, evidence, ud_rules=ud_rules, decoder=keeper)
    analyses = []
    for sentence, choice, parse, known in zip(sentences, choices, parses, evidence):
        scores = parse.scores / temperature
        if known.arc_weights is not None:
            scores += known.arc_weights
        parsed = replace(sentence, tags=choice.tags, heads=choice.heads, labels=choice.labels)
        analyses.append(Analysis(parsed, scores))
    return analyses


def has_every_tag(known: Evidence) -> bool:
    return known.tags is not None and "_" not in known.tags


def _tags_to_read(
    model: Model, sentence: Sentence, scores: np.ndarray, known: Evidence, ud_rules: bool
) -> Sequence[str]:
    """Gives the tags that the two stages read: the given ones, and otherwise the tagger's."""
    tags = model.best_tags(scores)
    if not model.inventory.has_tags:
        return tags
    if ud_rules:
        tags = ["PUNCT" if kind_of(word) == MARK else t for word, t in zip(sentence.words, tags)]
    return [tag if given == "_" else given for tag, given in zip(tags, known.tags or tags)]


def _favouring_own_trees(parses: Sequence[Attachment], temperature: np.float32) -> np.ndarray:
    """Gives `(B, T, T+1)` arc scores, in which each word's decoded head is raised to the top.

    This is needed because a second-order tree may not be the best by its single arcs' scores.
    """
    width = max(len(parse.heads) for parse in parses)
    arcs = np.full((len(parses), width, width + 1), _NEVER, np.float32)
    heads = np.zeros((len(parses), width), np.int64)
    for row, parse in enumerate(parses):
        size = len(parse.heads)
        arcs[row, :size, : size + 1], heads[row, :size] = parse.scores, parse.heads
    arcs /= temperature
    rows, words = np.arange(len(parses))[:, None], np.arange(width)
    arcs[:, words, words + 1] = _NEVER
    arcs[rows, words, heads] = arcs.max(2) + _LEAD
    return arcs
