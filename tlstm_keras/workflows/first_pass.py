"""The first part of a transfer: what a parser learns from a Bible, or from translations alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..corpus import Sentence, Tokenizer, read_treebank
from ..description import Description
from ..orthography import Orthography
from ..support.errors import InputError
from ..support.storage import StrPath
from ..training import LinearModel, Recipe
from ..training.lexicon_votes import corrected
from ..training.selection import drawn
from ..training.training_set import from_votes
from .adapting import FirstPass, translated_examples, with_dictionaries
from .field_work import FieldWork
from .inputs import Inputs
from .kept_bible import keep_bible
from .lesson import Lesson
from .options import Options
from .projecting import project_inputs
from .threads import limit_op_threads
from .vote_lessons import lesson_from_votes
from .word_vectors import vectors_for


def from_bible(
    inputs: Inputs, recipe: Recipe, options: Options, data_dir: StrPath | None = None
) -> FirstPass:
    """Projects the sources onto the Bible."""
    limit_op_threads(None if isinstance(recipe.architecture, LinearModel) else recipe.architecture)
    from ..data.records import as_examples

    projection = project_inputs(inputs, data_dir)
    examples = list(as_examples(projection.load("train+validation")))
    lesson = lesson_from_votes(
        examples,
        projection.summary,
        recipe,
        options,
        parsers=[parsed.source.ready_parser() for parsed in inputs.parsed],
        source_trees=_source_trees(inputs, recipe.selection.source_trees, options.seed),
    )
    vectors = vectors_for(recipe, options, _all_verses(inputs))
    lesson = lesson._replace(vectors=vectors, identity=inputs.name)
    keep_bible(lesson.training_set.description.manifest, examples, recipe)
    return FirstPass(lesson, projection.summary, examples, inputs.bitext)


def from_translations(
    work: FieldWork, tokenizer: Tokenizer, recipe: Recipe, options: Options
) -> FirstPass:
    """Projects the parses of the texts' translations, when there is no Bible.

    The parser starts from the shipped parser of the commonest language of translation.
    """
    description = Description(tokenizer=tokenizer, orthography=Orthography.learn(work.words))
    description = with_dictionaries(work.added_to(description, ()), None, FirstPass(None), work)
    if not description.dictionaries:
        raise InputError(
            "without a Bible, the texts need free translations into the language of a shipped "
            "parser, and these have none"
        )
    examples = list(translated_examples(work.sentences, description, None).values())
    if description.lexicon:
        examples = corrected(examples, description.lexicon)
    start = next(iter(description.dictionaries))
    # Adaptation learns the dictionaries again, with this parser's help.
    description = replace(description, dictionaries={})
    training_set = from_votes(
        examples, recipe, description, seed=options.seed, sample=options.sample
    )
    lesson = Lesson(training_set, recipe, options, start if recipe.start == "source" else None)
    return FirstPass(lesson.with_manifest(work.ingredients))


def _source_trees(inputs: Inputs, count: int, seed: int) -> list[Sentence]:
    """Draws equally many trees from each source's treebank, or else from its parsed Bible."""
    trees: list[Sentence] = []
    for parsed in inputs.parsed if count else ():
        files = parsed.source.treebank()
        own = read_treebank(*files) if files else list(parsed.load().sentences())
        trees += drawn(own, count // len(inputs.parsed) or 1, seed)
    return trees


def _all_verses(inputs: Inputs) -> Iterator[Mapping[str, Sequence[str]]]:
    """Yields the words of the target's verses, and then those of each source's."""
    yield inputs.target.verses()
    for parsed in inputs.parsed:
        yield parsed.load(inputs.target.keys).text.verses()
