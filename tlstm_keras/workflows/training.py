"""Training a parser on a treebank."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..corpus import Sentence, read_annotation
from ..corpus.conllu_format import has_every_head, unknown_names
from ..corpus.example import Example
from ..corpus.layout import Layout
from ..corpus.marks.gold import nothing_to_learn
from ..corpus.reading import INTERLINEAR_FORMATS, format_of
from ..parsing import Parser
from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath, refuse_to_overwrite
from ..training import LinearModel
from ..training.lexicon_learning import allowing_tags_of
from ..training.selection import drawn
from ..training.training_set import TrainingSet, from_trees, learnt_inventories
from .credits import treebank_ingredient
from .field_work import FieldFiles, FieldWork, Paths, as_paths
from .learning import learn
from .lesson import Lesson
from .options import Options
from .treebanks import held_out, split_files, whole_trees
from .tuning import is_tuning, tuning_set
from .word_vectors import vectors_for

if TYPE_CHECKING:
    from ..training.callbacks import OnEpoch


def train(
    treebanks: StrPath | Sequence[StrPath],
    output: StrPath,
    *,
    dev: StrPath | None = None,
    text: Paths = None,
    lexicon: Paths = None,
    spelling: Paths = None,
    layout: Layout | None = None,
    on_epoch: "OnEpoch | None" = None,
    **options: Any,
) -> Parser:
    """Trains a parser, writes it to `output` and returns it. A killed run resumes when repeated.

    Args:
        treebanks: CoNLL-U files or folders. In a folder, a file whose name says `dev` serves as
            `dev`, and one whose name says `test` is left out. A file of FLEx, ELAN or Toolbox
            counts as `text`. Trees may have gaps, and a parser's unchecked guesses are left out.
        dev: trees on which to pick the best epoch. They are never trained on.
        text, lexicon, spelling, layout: as for `transfer`. Of the texts, the spelling and the
            interlinear tags are learnt. With a transferred parser as `init` and few trees, they
            and the unchecked sentences are also parsed and learnt, with their translations.
        on_epoch: gets the number of each finished epoch of a neural parser and its dev scores.
        options: the fields of `Options`.
    """
    choices = Options(**options)
    paths = as_paths(treebanks)
    interlinear = [path for path in paths if _is_interlinear(path)]
    own_files = FieldFiles.of([*as_paths(text), *interlinear], lexicon, spelling, layout)
    refuse_to_overwrite([output], [*paths, dev, choices.vectors, *own_files.paths])
    choices.check_output(output)
    recipe, init = choices.recipe, choices.init_model
    if own_files.paths and isinstance(recipe.architecture, LinearModel):
        raise InputError(f"the preset {recipe.name} takes no texts, lexicon or spelling")
    files = split_files([p for p in paths if p not in interlinear], Path(dev) if dev else None)
    if not (files.train or (interlinear and init)):
        raise InputError(
            "expected CoNLL-U trees to train on: interlinear texts have none, so give them to "
            "`transfer --text`, or name a model to teach their tags as --init"
        )
    trees, unchecked = _read_trees(
        files.train, needs_heads=init is None, has_texts=bool(interlinear)
    )
    for message in unknown_names(trees):
        log.warning("%s", message)
    dev_trees = held_out(whole_trees(files.dev), trees, ", ".join(map(str, files.dev)))
    sample = drawn(trees, choices.sample, choices.seed)
    training_set = from_trees(sample, recipe, init and init.description)
    work = own_files.read(training_set.description.tokenizer)
    training_set = _with_field_work(training_set, work, respell=init is None)
    if is_tuning(training_set, choices):
        training_set = tuning_set(training_set, [*unchecked, *work.sentences], choices)
    # A treebank has no verses, so its sentences take their place.
    texts = [{str(number): tree.words for number, tree in enumerate(sample)}]
    lesson = Lesson(
        dataclasses.replace(training_set, dev=dev_trees),
        recipe,
        choices,
        start=choices.init,
        vectors=vectors_for(recipe, choices, texts),
        encoder=choices.new_encoder,
    )
    ingredients = [treebank_ingredient("treebank", file) for file in files.train]
    ingredients += [treebank_ingredient("dev", file) for file in files.dev]
    learned = learn(lesson.with_manifest([*ingredients, *work.ingredients]), output, on_epoch)
    log.info("Wrote %s", output)
    return learned.parser


def _read_trees(
    files: Sequence[Path], *, needs_heads: bool, has_texts: bool
) -> tuple[list[Sentence], list[Sentence]]:
    """Gives the trees to learn from and the unchecked sentences, and logs how many there are."""
    trees, unchecked, guessed = annotation = read_annotation(*files)
    names = ", ".join(map(str, files))
    if not (any(tree.heads for tree in trees) if needs_heads else trees or has_texts):
        raise InputError(f"{names}: {nothing_to_learn(annotation)}")
    whole = sum(map(has_every_head, trees))
    if guessed or unchecked or whole < len(trees):
        log.info(
            "%s: learning %d whole trees and parts of %d sentences; left out are the unchecked "
            "guesses in %d",
            names, whole, len(trees) - whole, guessed,
        )  # fmt: skip
    return trees, unchecked


def _is_interlinear(path: Path) -> bool:
    return path.is_file() and format_of(path) in INTERLINEAR_FORMATS


def _with_field_work(training_set: TrainingSet, work: FieldWork, respell: bool) -> TrainingSet:
    """Adds the user's lexicon and interlinear tags. A word may keep any tag that the trees give it.

    Args:
        respell: learn the texts' spelling. A model that goes on keeps its own, since it knows many
            more words than the trees have.
    """
    trees = [example.sentence for example in training_set.examples]
    description = training_set.description
    if work:
        description = work.added_to(description, [w for t in trees for w in t.words] * respell)
    if description.lexicon:
        lexicon = allowing_tags_of(trees, description.lexicon, description.orthography)
        description = dataclasses.replace(description, lexicon=lexicon)
    tagged = [s for s in work.sentences if s.interlinear and s.tags]
    inventories = learnt_inventories(tagged, description)
    return dataclasses.replace(
        training_set,
        examples=[*training_set.examples, *map(Example, tagged)],
        description=dataclasses.replace(description, inventories=inventories),
    )
