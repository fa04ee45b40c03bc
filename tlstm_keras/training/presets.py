"""The recipes that have a name. Their figures were chosen on dev files, unless a paper is named."""

import dataclasses
from dataclasses import replace

from ..description import Architecture, ModelConfig
from ..description.architecture import PAPER_WIDTH
from ..projection import Settings
from .recipe import Augmentation, Epochs, LinearModel, Optimiser, Recipe, Selection

# About 480,000 words in all. More would learn the noise in the votes.
_BIBLE_EPOCHS = Epochs(19.2, power=1, fewest=4, most=20)

DEFAULT = Recipe(
    name="default",
    votes=Settings(),
    selection=Selection(),
    augmentation=Augmentation(made_up_stems=0.25, misspelt=0.05, unpunctuated=0.1),
    start="source",
    architecture=Architecture(feature_dropout=0.2, rarity=1.0),
    optimiser=Optimiser(),
    vote_optimiser=Optimiser(epochs=_BIBLE_EPOCHS, self_trust=0.5, table_factor=4),
)

_ACCURATE = replace(
    DEFAULT,
    name="accurate",
    start="given",  # No source's parser has this size, so none can supply the first weights.
    architecture=Architecture(
        embedding_width=128,
        units=160,
        encoder_depth=2,
        arc_width=160,
        label_width=192,
        width=12,
        dropout=0.4,
        feature_dropout=0.2,
        rarity=1.0,
        output_width=160,
    ),
    optimiser=Optimiser(learning_rate=0.004, epochs=Epochs(60, power=0.62, most=80)),
    vote_optimiser=replace(DEFAULT.vote_optimiser, learning_rate=0.004),
)

_ON_TAGS = Optimiser(reveal_tags=1, expects_tags=True)
_DELEXICALIZED = Recipe(
    name="delexicalized",
    votes=Settings(),
    selection=Selection(source_trees=4000),
    augmentation=Augmentation(),
    start="random",
    architecture=Architecture("tags", encoder_depth=2),
    optimiser=_ON_TAGS,
    vote_optimiser=replace(_ON_TAGS, epochs=_BIBLE_EPOCHS),
)

# The sizes, the sample, the epochs and the patience are Schlichtkrull & Søgaard's (2017).
_PAPER_OPTIMISER = replace(
    _ON_TAGS,
    method="noisy_rmsprop",
    learning_rate=0.003,
    epochs=Epochs(9),
    max_words=300,
    max_cells=10_000,
    per_sentence=True,
    patience=5,
)
_PAPER = Recipe(
    name="paper",
    votes=Settings(votes="scores"),
    selection=Selection(random_sentences=10_000),
    augmentation=Augmentation(),
    start="random",
    architecture=Architecture("paper", depth=4, width=PAPER_WIDTH),
    optimiser=_PAPER_OPTIMISER,
    vote_optimiser=replace(_PAPER_OPTIMISER, epochs=Epochs(6), epochs_on_scores=Epochs(5)),
)

_MST = Recipe(
    name="mst",
    votes=Settings(decoding="early"),
    selection=Selection(),
    augmentation=Augmentation(),
    start="random",
    architecture=LinearModel(),
    optimiser=Optimiser(epochs=Epochs(6)),
    vote_optimiser=Optimiser(epochs=Epochs(6)),
)

PRESETS = {r.name: r for r in (DEFAULT, _ACCURATE, _PAPER, _DELEXICALIZED, _MST)}


def recipe_of(model: ModelConfig) -> Recipe:
    """Gives the preset that a neural model was made by, with the model's own architecture.

    For a model whose manifest names none, it is the one of the most similar architecture.
    """

    def likeness(recipe: Recipe) -> tuple[bool, int]:
        ours, theirs = vars(model.architecture), dataclasses.asdict(recipe.architecture)
        same = [name for name, value in ours.items() if theirs.get(name) == value]
        return "arcs" in same, len(same)

    named = PRESETS.get(model.description.manifest.recipe.get("name", ""))
    return replace(named or max(PRESETS.values(), key=likeness), architecture=model.architecture)
