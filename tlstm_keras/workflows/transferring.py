"""Training a parser from a Bible, texts and a lexicon."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..corpus import Tokenizer
from ..corpus.bibles import Bible
from ..corpus.layout import Layout
from ..description import Architecture
from ..parsing import Parser
from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath, cached, refuse_to_overwrite
from ..training import LinearModel, Recipe
from .adapting import FirstPass, adaptation_lesson
from .default_sources import default_sources
from .field_work import FieldFiles, FieldWork, Paths
from .first_pass import from_bible, from_translations
from .inputs import Inputs, as_bible
from .learning import Learned, learn
from .lesson import Lesson, lesson_name
from .loading import model_path
from .options import Options
from .reporting import write_report
from .sources import Source, files_of


def transfer(
    target: StrPath | Bible | None,
    sources: Sequence[Source] | None,
    output: StrPath,
    *,
    text: Paths = None,
    lexicon: Paths = None,
    spelling: Paths = None,
    layout: Layout | None = None,
    votes: str | None = None,
    decoding: str | None = None,
    blank: float = 0.0,
    data_dir: StrPath | None = None,
    **options: Any,
) -> Parser:
    """Trains a parser for the target's language, writes it to `output` and returns it.

    A report is written beside it: `manx.report.html` for `manx.keras`. A killed run resumes when
    it is repeated.

    Args:
        target: the Bible. Without one, the parser learns from the translations in `text`.
        sources: None stands for the shipped parsers, with Bibles from the eBible catalogue.
        text, lexicon, spelling: the user's texts, lexicons and tables of spelling rules.
        layout: the tiers and categories of those files, where they are not clear.
        votes, decoding, blank: as in `projection.Settings`, in place of the recipe's.
        data_dir: where TFDS keeps the projected treebank.
        options: the fields of `Options`.
    """
    choices, report = Options(**options), Path(output).with_suffix(".report.html")
    files = FieldFiles.of(text, lexicon, spelling, layout)
    read = [target, *files_of(sources or ()), *files.paths, choices.vectors]
    refuse_to_overwrite([output, report], read)
    choices.check_output(output)
    recipe = transfer_recipe(choices, votes, decoding, blank)
    if files.paths and not _can_adapt(recipe):
        raise InputError(f"the preset {recipe.name} takes no texts, lexicon or spelling")
    if choices.new_encoder and not _can_adapt(recipe):
        raise InputError("an encoder learns from votes that are probabilities, not from scores")
    if target is None:
        first, work = _without_bible(files, sources, recipe, choices)
    else:
        bible = as_bible(target)
        inputs = Inputs(bible, default_sources(bible) if sources is None else sources, recipe.votes)
        work = files.read(inputs.tokenizer)
        first = from_bible(inputs, recipe, choices, data_dir)
    learned = finish_transfer(first, work, recipe, choices, output)
    log.info("Wrote %s", output)
    write_report(report, first, work, learned)
    return learned.parser


def transfer_recipe(
    options: Options, votes: str | None = None, decoding: str | None = None, blank: float = 0.0
) -> Recipe:
    """Gives the options' recipe with these vote settings, and refuses one that cannot work."""
    recipe = options.recipe
    settings = replace(
        recipe.votes,
        votes=votes or recipe.votes.votes,
        decoding=decoding or recipe.votes.decoding,
        blank=blank or recipe.votes.blank,
        seed=options.seed,
    )
    if isinstance(recipe.architecture, LinearModel) and settings.decoding == "late":
        raise InputError(f"the preset {recipe.name} learns from trees, so it needs early decoding")
    if recipe.start == "given" and not options.init:
        raise InputError(f"the preset {recipe.name} is for treebanks: use the default for a Bible")
    return replace(recipe, votes=settings)


def finish_transfer(
    first: FirstPass, work: FieldWork, recipe: Recipe, options: Options, output: StrPath
) -> Learned:
    """Trains the first parser, adapts it to any material of the user's, and adds any encoder."""
    lesson = first.lesson
    if lesson is None or work:
        lesson = adaptation_lesson(first_parser(first, options), first, work, recipe, options)
    if (encoder := options.new_encoder) is None:
        return learn(lesson, output)
    model = _cached_parser(lesson)
    from .encoder_learning import learn_encoder  # It imports TensorFlow.

    learnt = lesson.training_set.examples
    return learn_encoder(model, encoder, learnt, output, is_adapted=bool(work), seed=options.seed)


def first_parser(first: FirstPass, options: Options) -> Path:
    """Gives the file of the parser that is to be adapted, and trains it if necessary.

    It is cached, so that a user who adds to the lexicon or the texts waits only for the rest.
    """
    if (lesson := first.lesson) is None:
        assert options.init is not None
        return model_path(options.init)
    return _cached_parser(lesson)


def _cached_parser(lesson: Lesson) -> Path:
    return cached(f"parsers/{lesson_name(lesson)}.keras", lambda path: learn(lesson, path))


def _can_adapt(recipe: Recipe) -> bool:
    """Whether the network reads words itself, and learns its arcs as probabilities."""
    wiring = isinstance(recipe.architecture, Architecture) and recipe.architecture.wiring
    reads_words = bool(wiring and wiring.sees_words and not wiring.word_vectors)
    return reads_words and recipe.votes.gives_probabilities


def _without_bible(
    files: FieldFiles, sources: Sequence[Source] | None, recipe: Recipe, options: Options
) -> tuple[FirstPass, FieldWork]:
    if not files.texts:
        raise InputError("expected a Bible, or texts with free translations as --text")
    if sources:
        raise InputError("a source is projected onto a Bible, and none was given")
    if options.init_model:
        return FirstPass(None), files.read(options.init_model.description.tokenizer)
    work = files.read(Tokenizer())
    tokenizer = Tokenizer.from_text(sentence.text for sentence in work.sentences)
    return from_translations(work, tokenizer, recipe, options), work
