"""What a parser learns from a projected treebank. A stored data set holds all that this needs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import mst, shipped
from ..corpus import LABELS, TAGS, Sentence, Tokenizer
from ..corpus.example import Example
from ..description import Description, Ingredient, ModelConfig
from ..orthography import Orthography
from ..parsing import Parser
from ..projection import Settings
from ..projection.summary import DATA_SET_FORMAT
from ..projection.translations import detect_language
from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath, file_checksum
from ..training import LinearModel, Recipe
from ..training.training_set import from_votes
from .frequent_words import tokenizer_words
from .lesson import Lesson
from .loading import model_path
from .options import Options
from .word_vectors import vectors_for

if TYPE_CHECKING:
    from ..training.neural import Training

Summary = Mapping[str, Any]
Model = StrPath | Parser


def prepare(examples: Iterable[Any], metadata: Summary, **options: Any) -> "Training":
    """Prepares a network and batches for `model.fit` as `transfer` does, from a TFDS data set.

    >>> examples, info = tfds.load(name, split="train", with_info=True)
    >>> training = prepare(examples, info.metadata)
    >>> training.network.fit(training.batches, epochs=training.epochs, shuffle=False)

    Args:
        options: the fields of `Options`, for a neural preset.
    """
    from ..data.records import as_examples
    from .networks import prepared

    # The first data sets did not state their format.
    metadata = DATA_SET_FORMAT.migrated(dict(metadata), metadata.get("format_version", 1))
    choices = Options(**options)
    recipe = replace(choices.recipe, votes=Settings(**metadata["settings"]))
    if isinstance(recipe.architecture, LinearModel) or recipe.selection.source_trees:
        raise InputError(f"the preset {recipe.name} cannot be trained by `fit` on votes alone")
    if choices.encoder:
        raise InputError("an encoder needs a further step after `fit`: give it to `transfer`")
    projected = list(as_examples(examples))
    parsers = list(map(_stored_parser, metadata["sources"]))
    lesson = lesson_from_votes(projected, metadata, recipe, choices, parsers=parsers)
    text = {str(number): example.words for number, example in enumerate(projected)}
    return prepared(lesson._replace(vectors=vectors_for(recipe, choices, [text])))


def lesson_from_votes(
    examples: Sequence[Example],
    summary: Summary,
    recipe: Recipe,
    options: Options,
    *,
    parsers: Sequence[Model | None],
    source_trees: Sequence[Sentence] = (),
) -> Lesson:
    """Selects and augments the examples, and picks the model to start from.

    Args:
        parsers: the parser of each source in the summary, or None where it is not at hand.
    """
    start: Model | None = options.init
    if start is None and recipe.start == "source":
        start = _nearest_source(summary["sources"], parsers)
    words = [word for example in examples for word in example.words]
    description = Description(
        tokenizer=Tokenizer(summary.get("tokenizer")), orthography=Orthography.learn(words)
    )
    if options.init_model:
        description = _going_on(options.init_model.description, description, words)
    training_set = from_votes(
        examples,
        recipe,
        description,
        seed=options.seed,
        sample=options.sample,
        source_trees=source_trees,
    )
    credits = [summary.get("target"), summary.get("repair")]
    credits += [source.get(role) for source in summary["sources"] for role in ("bible", "parser")]
    lesson = Lesson(training_set, recipe, options, start)
    return lesson.with_manifest(Ingredient(**credit) for credit in credits if credit)


def _going_on(known: Description, bibles: Description, words: Sequence[str]) -> Description:
    """Gives the description of an existing model that is trained further on a Bible.

    `bibles` is the description that the Bible alone would give.

    A model of the Bible's language keeps what it has learnt from the user's trees and texts.
    """
    voted = {name: replace(known.inventories[name], taught=True) for name in ("tags", "labels")}
    frequent = tokenizer_words(known.tokenizer.get_config())
    has_field_work = bool(known.lexicon or known.orthography.rules or known.dictionaries)
    if has_field_work or detect_language([" ".join(words)], {"own": frequent}):
        return replace(known, inventories={**known.inventories, **voted}, ud_rules=True)
    return replace(bibles, inventories=voted)


def _nearest_source(reports: Sequence[Summary], parsers: Sequence[Model | None]) -> Model | None:
    """Picks the parser of the source that aligns best. It knows numbers, marks and cognates."""
    for report, parser in sorted(zip(reports, parsers), key=lambda pair: -pair[0]["quality"]):
        if parser is not None and _can_lend_weights(parser):
            log.info("Starting from the parser of %s", report["name"])
            return parser
    log.info("No source has a parser to start from")
    return None


def _can_lend_weights(parser: Model) -> bool:
    """Whether it is a network that reads words, with UD's tags and labels in their usual places."""
    if isinstance(parser, Parser):
        model = getattr(parser, "network", None)
    else:
        path = model_path(parser)
        model = None if mst.is_model_file(path) else ModelConfig.read(path)
    if model is None:
        return False
    wiring, description = model.architecture.wiring, model.description
    universal = description.tags[: len(TAGS)], description.labels[: len(LABELS)]
    return wiring.sees_words and not wiring.word_vectors and universal == (TAGS, LABELS)


def _stored_parser(source: Summary) -> str | None:
    """Gives the parser that a data set names for a source, if it still exists unchanged."""
    model = source.get("model")
    if model is None or model in shipped.codes():
        return model
    is_same = Path(model).is_file() and file_checksum(Path(model)) == source["parser"]["sha256"]
    return model if is_same else None
