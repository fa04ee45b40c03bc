"""What each preset learns from, given a projected treebank."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..corpus import LABELS, TAGS, Sentence, Tokenizer, read_treebank
from ..corpus.sentence import first_words
from ..projection.vectors import WordVectors, verse_vectors
from ..support.progress import log
from .learning import Material, sample
from .modern_text import Example, with_unknown_words, worth
from .options import Options
from .projecting import Inputs

if TYPE_CHECKING:
    from ..models import ParserNetwork

_BEST_WORDS = 120_000
_TRAINING_WORDS = 480_000
_TUNING = {"learning_rate": 0.01, "self_trust": 0.5}
_PAPER_SENTENCES = 10_000
_DELEXICALIZED_TREES = 4000

Reports = Sequence[Mapping[str, Any]]


def material_for(
    projected: Iterable[Example], inputs: Inputs, reports: Reports, options: Options
) -> Material:
    """`projected` is in the form that TFDS gives, and `reports` has each source's `quality`."""
    examples = sorted(projected, key=lambda e: (-worth(e), e["key"], *e["tokens"]))
    items: Sequence[Any]
    if options.preset == "paper":
        items = sample(examples, replace(options, sample=options.sample or _PAPER_SENTENCES))
    elif options.sample:
        items = examples[: options.sample]
    else:
        items = first_words(examples, _BEST_WORDS, lambda example: len(example["tokens"]))
    if options.preset == "default":
        items = with_unknown_words(items, options.seed)
    if options.preset == "mst":
        items = list(map(decoded_tree, items))
    if options.preset == "delexicalized":
        items = [*map(_tags_only, items), *_delexicalized_trees(inputs, options)]
    squared_error = (inputs.settings.votes, inputs.settings.decoding) == ("scores", "late")
    return Material(
        items,
        inputs.name,
        Tokenizer,
        vectors=lambda: _vectors(inputs, options.seed),
        squared_error=squared_error and options.preset != "delexicalized",
        epochs=(5 if squared_error else 6) if options.preset == "paper" else _epochs(items),
        tuning=_TUNING if options.preset == "default" else {},
        start=lambda: _nearest_network(inputs, reports),
    )


def _nearest_network(inputs: Inputs, reports: Reports) -> "ParserNetwork | None":
    """That of the source that aligns best, which knows numbers, punctuation and often cognates."""
    from ..models import NeuralParser

    qualities = [report["quality"] for report in reports]
    for index in np.argsort(np.negative(qualities), kind="stable"):
        parsed = inputs.parsed[index]
        if isinstance(parser := parsed.source.open(), NeuralParser):
            network = parser.network
            universal = network.tags[: len(TAGS)], network.labels[: len(LABELS)]
            if network.architecture.arcs == "words" and universal == (TAGS, LABELS):
                log.info("Starting from the parser of %s", parsed.bible.name)
                return network
    return None


def _epochs(items: Sequence[Any]) -> int:
    """Few passes over a Bible, since more would learn the noise in the votes."""
    from ..data.batching import item_length

    return max(4, min(20, round(_TRAINING_WORDS / sum(map(item_length, items)))))


def decoded_tree(example: Example) -> Sentence:
    """An example that was decoded early, with the tags and labels that got the most votes."""
    heads = example["scores"].argmax(1).tolist()
    label_votes = example["label_votes"] * [label != "root" for label in LABELS]
    labels = _winners(label_votes, LABELS, "dep")
    labels[heads.index(0)] = "root"
    words = [token.decode() for token in example["tokens"]]
    return Sentence(words, _winners(example["tag_votes"], TAGS, "X"), heads, labels)


def _winners(votes: np.ndarray, names: Sequence[str], no_vote: str) -> list[str]:
    return [names[row.argmax()] if row.any() else no_vote for row in votes]


def _tags_only(example: Example) -> Example:
    return example | {name: 0 * example[name] for name in ("scores", "label_votes")}


def _delexicalized_trees(inputs: Inputs, options: Options) -> list[Sentence]:
    """An equal share of each source's treebank or, where it has none, of its parsed Bible."""
    share = replace(options, sample=_DELEXICALIZED_TREES // len(inputs.parsed) or 1)
    trees: list[Sentence] = []
    for parsed in inputs.parsed:
        files = parsed.source.treebank()
        trees += sample(read_treebank(*files) if files else [*parsed.load().sentences()], share)
    # The tagger is the target's, and must not learn the sources' words.
    return [replace(tree, words=["_"] * len(tree)) for tree in trees]


def _vectors(inputs: Inputs, seed: int) -> WordVectors:
    """The target's words, in one space with those of the sources that share its verse keys."""
    texts = [inputs.target, *(parsed.load(inputs.target.keys).text for parsed in inputs.parsed)]
    folded = [
        {key: [word.lower() for word in words] for key, words in text.verses().items()}
        for text in texts
    ]
    return verse_vectors(folded, seed=seed)[0]
