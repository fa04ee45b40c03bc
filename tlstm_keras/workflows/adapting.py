"""The second part of a transfer: the parser adapts to the user's texts and lexicon."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..advising import load_shipped, with_translator
from ..advising.translator import Translator, translation_languages
from ..corpus import Sentence
from ..corpus.example import Example
from ..description import Description
from ..outputs import WORD_OUTPUTS
from ..parsing import BatchedParser
from ..parsing.parser import Task
from ..parsing.scores import Evidence
from ..projection.text import Bitext
from ..support.progress import log
from ..support.storage import StrPath
from ..training import Recipe
from ..training.adaptation import adaptation_set, texts_to_learn
from .field_work import FieldWork
from .frequent_words import shipped_words
from .lesson import Lesson
from .loading import load
from .options import Options


class FirstPass(NamedTuple):
    """What the first part of a transfer has made.

    Attributes:
        lesson: how to train the first parser, or None if the user has given one.
        summary, examples: the summary and the examples of the projected Bible, if there is one.
        bitext_for: pairs the Bible with that of a shipped parser's language, if it is a source.
    """

    lesson: Lesson | None
    summary: dict[str, Any] | None = None
    examples: Sequence[Example] = ()
    bitext_for: Callable[[str], Bitext | None] = lambda code: None

    @property
    def bible_words(self) -> list[str]:
        return [word for example in self.examples for word in example.words]


def adaptation_lesson(
    model: StrPath, first: FirstPass, work: FieldWork, recipe: Recipe, options: Options
) -> Lesson:
    """Builds the lesson in which the first parser, in the file `model`, learns the user's files."""
    parser = load(model)
    assert isinstance(parser, BatchedParser)
    description = work.added_to(parser.description, first.bible_words)
    if rules := description.orthography.rules:
        log.info("Respelling your words by the rules %s", ", ".join(map(str, rules)))
    description = with_dictionaries(description, parser, first, work)
    teacher = with_translator(parser.with_description(description), trained=False)
    texts = texts_to_learn(work.sentences, recipe.adaptation.text_words, options.seed)
    parses = teacher.analyse(texts, closed_columns=WORD_OUTPUTS)
    translated = translated_examples(texts, description, parser)
    training_set = adaptation_set(
        parses, translated, first.examples, description, recipe, options.seed
    )
    lesson = Lesson(training_set, recipe, replace(options, epochs=None), start=parser)
    return lesson.with_manifest([*work.ingredients, *description.manifest.trained_on], start=False)


def with_dictionaries(
    description: Description, parser: BatchedParser | None, first: FirstPass, work: FieldWork
) -> Description:
    """Adds to a description a dictionary for each source language of the texts' translations."""
    languages = translation_languages(work.sentences, shipped_words)
    tasks, parser = _tasks(work.sentences, description, parser)
    translator = Translator(description.dictionaries, description.orthography, load_shipped)
    dictionaries = translator.learn(tasks, languages, parser, first.bitext_for, work.entries)
    return replace(description, dictionaries=dictionaries)


def translated_examples(
    sentences: Sequence[Sentence], description: Description, parser: BatchedParser | None
) -> dict[int, Example]:
    """Gives the translations' votes as examples, by the index of the translated sentence."""
    translator = Translator(description.dictionaries, description.orthography, load_shipped)
    return {
        index: Example(
            Sentence(sentences[index].words, sentences[index].tags),
            {"heads": votes.scores, "tags": votes.tag_votes, "labels": votes.label_votes},
            coverage=float(votes.scores.max(1).mean()),
        )
        for index, votes in translator.votes(*_tasks(sentences, description, parser)).items()
    }


def _tasks(
    sentences: Sequence[Sentence], description: Description, parser: BatchedParser | None
) -> tuple[list[Task], BatchedParser | None]:
    """Gives the sentences with the lexicon's evidence, and the parser that has that lexicon."""
    if parser is None:
        return [(sentence, Evidence()) for sentence in sentences], None
    parser = parser.with_description(description)
    return [task for chunk in parser.tasks(sentences) for task in chunk], parser
