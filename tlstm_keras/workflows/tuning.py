"""What a transferred parser learns beside a few trees: spelling, translations, texts and Bible."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from ..advising import load_shipped
from ..advising.conventions import Conventions, votes_of
from ..advising.translator import Translator, translation_languages
from ..corpus import Sentence
from ..corpus.example import Example
from ..corpus.sentence import first_words
from ..description import Architecture, Description
from ..parsing import BatchedParser
from ..support.progress import log
from ..training.adaptation import texts_to_learn
from ..training.rehearsal import Rehearsal
from ..training.training_set import TrainingSet, words_with_arcs
from .frequent_words import shipped_words
from .kept_bible import KeptBible, kept_bible
from .loading import load
from .options import Options

# Sentences that have tags and no tree are learnt at least this often, however many they are.
_FEWEST_TAG_PASSES = 2


def is_tuning(training_set: TrainingSet, options: Options) -> bool:
    """Whether these are a few trees in UD's scheme, for a transferred parser that reads words."""
    if options.init_model is None:
        return False
    description, wiring = training_set.description, options.init_model.architecture.wiring
    tree_words = description.manifest.tree_words
    return (
        tree_words is not None
        and tree_words <= options.recipe.tuning.most_words
        and words_with_arcs(example.sentence for example in training_set.examples) > 0
        and description.ud_rules
        and wiring.sees_words
        and not wiring.word_vectors
    )


def tuning_set(
    training_set: TrainingSet, texts: Sequence[Sentence], options: Options
) -> TrainingSet:
    """Adds to a few trees all that the transferred parser can learn with them.

    Args:
        texts: the unchecked sentences, and any other texts of the user's.
    """
    assert options.init and isinstance(options.recipe.architecture, Architecture)
    start, how = load(options.init), options.recipe.tuning
    assert isinstance(start, BatchedParser)
    if options.recipe.architecture.pretrained:
        # The encoder would have to read each new sentence, which is slow.
        words = how.encoded_words
        how = replace(how, text_words=words, bible_words=words, grafted_share=0)
    with_arcs = [e for e in training_set.examples if words_with_arcs([e.sentence])]
    tagged = [e for e in training_set.examples if not words_with_arcs([e.sentence])]
    trees, bible = [example.sentence for example in with_arcs], _bible_of(start.description)
    description = _respelt(training_set.description, start.description, [*trees, *texts], bible)
    # The new description may have more classes than the network.
    parser = start.with_description(replace(description, inventories=start.description.inventories))
    texts = texts_to_learn(texts, how.text_words, options.seed)
    description = replace(description, dictionaries=_dictionaries(parser, start, trees, texts))
    if options.epochs:
        return replace(training_set, description=description)
    parses = parser.parse([Sentence(tree.words) for tree in trees])
    rehearsal = Rehearsal(
        how,
        texts,
        first_words(bible.examples, how.bible_words) if bible else (),
        Conventions.learn(zip(map(votes_of, parses), trees)),
        _repeated(tagged, how.text_words, how.second_passes),
    )
    log.info(
        "Learning the trees, and then also %d unchecked sentences and %d of the Bible",
        len(rehearsal.texts),
        len(rehearsal.bible),
    )
    return replace(training_set, examples=with_arcs, description=description, rehearsal=rehearsal)


def _bible_of(description: Description) -> KeptBible | None:
    names = [i.name for i in description.manifest.trained_on if i.role == "bible"]
    bible = kept_bible(description.manifest) if names else None
    if names and bible is None:
        log.warning(
            "The Bible %s is not in this computer's cache, so training goes on without it. "
            "For a slightly better parser, repeat the `transfer` command here first",
            names[0],
        )
    return bible


def _respelt(
    description: Description,
    known: Description,
    sentences: Sequence[Sentence],
    bible: KeptBible | None,
) -> Description:
    """Learns to turn the user's spelling into the Bible's, if the transfer has not."""
    # A lexicon and dictionaries list words under the spelling that they were learnt with.
    if bible is None or description.lexicon or known.dictionaries or known.orthography.rules:
        return description
    words = chain.from_iterable(sentence.words for sentence in sentences)
    orthography = description.orthography.with_respelling(words, bible.word_counts.elements())
    if orthography.rules:
        log.info("Respelling your words by the rules %s", ", ".join(map(str, orthography.rules)))
    return replace(description, orthography=orthography)


def _dictionaries(
    parser: BatchedParser,
    start: BatchedParser,
    trees: Sequence[Sentence],
    texts: Sequence[Sentence],
) -> dict[str, Any]:
    """Keeps the start's dictionaries, learns any missing ones, and adds the trees' conventions."""
    bare = [replace(t, tags=None, heads=None, labels=None, interlinear=False) for t in trees]
    tasks = list(chain.from_iterable(parser.tasks([*bare, *texts], keep_tags=True)))
    languages = translation_languages([*bare, *texts], shipped_words)
    # A dictionary of the transfer's has the whole Bible's word pairs too, so it is not replaced.
    known = dict(start.description.dictionaries)
    for code in known.keys() & languages.keys():
        names = dict.fromkeys([*known[code]["names"], *languages.pop(code)])
        known[code] = {**known[code], "names": list(names)}
    orthography = parser.description.orthography
    learnt = Translator(known, orthography, load_shipped).learn(tasks, languages, parser)
    translator = Translator(learnt, orthography, load_shipped)
    return translator.taught_by(trees, tasks[: len(trees)], parser)


def _repeated(examples: list[Example], words: int, most_passes: int) -> list[Example]:
    """Repeats the examples until they have about `words` words."""
    passes = words // max(sum(map(len, examples)), 1)
    return examples * min(most_passes, max(passes, _FEWEST_TAG_PASSES))
