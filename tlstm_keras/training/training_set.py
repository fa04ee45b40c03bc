"""The examples that a parser is to learn from, and the description that follows from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..corpus import LABELS, TAGS, Sentence, Tokenizer
from ..corpus.example import Example
from ..description import Description, Manifest
from ..description.description import universal_inventories
from ..description.lexicon import Lexicon
from ..orthography import Orthography
from ..outputs import OUTPUTS, Inventory
from ..parsing.ud import follows_ud
from .augmentation import augmented
from .recipe import Optimiser, Recipe
from .rehearsal import Rehearsal
from .selection import selected


@dataclass(frozen=True)
class TrainingSet:
    """Training examples, with the settings that depend on where they came from.

    Attributes:
        description: the description of the parser, once it has learnt them.
        optimiser: the recipe's one for examples of this kind.
        arcs_are_scores: the votes on heads are the paper's real numbers, and not probabilities.
        dev: trees on which to pick the best epoch.
        rehearsal: what a transferred parser learns beside a few trees, in a second round.
    """

    examples: Sequence[Example]
    description: Description
    optimiser: Optimiser
    arcs_are_scores: bool = False
    dev: Sequence[Sentence] = ()
    rehearsal: Rehearsal | None = None

    @property
    def words(self) -> int:
        return sum(map(len, self.examples))

    @property
    def epochs(self) -> int:
        """The recipe's number of epochs for this many words."""
        on_scores = self.optimiser.epochs_on_scores if self.arcs_are_scores else None
        return (on_scores or self.optimiser.epochs).for_words(self.words)


def from_trees(trees: Sequence[Sentence], recipe: Recipe, known: Description | None) -> TrainingSet:
    """Builds a treebank's training set. `known` describes the model to continue from, if any.

    That model's lexicon is kept. Its dictionaries are dropped, since translations would pull its
    parses back to the sources' conventions. If the trees are few, `workflows.tuning` keeps the
    dictionaries and adapts them to the trees.
    """
    words = [word for tree in trees for word in tree.words]
    has_arcs = any(tree.heads or tree.labels for tree in trees)
    ud_rules = known.ud_rules if known and not has_arcs else follows_ud(trees)
    cut_by_hand = [tree for tree in trees if not tree.from_text]
    description = Description(
        learnt_inventories(trees, known, universal=ud_rules),
        known.tokenizer.updated(cut_by_hand) if known else Tokenizer.train(cut_by_hand),
        known.orthography.updated(words) if known else Orthography.learn(words),
        ud_rules,
    )
    if known and known.lexicon:
        lexicon = Lexicon(known.lexicon.tables, description.orthography)
        description = replace(description, lexicon=lexicon)
    if known and known.manifest.tree_words is not None:
        tree_words = known.manifest.tree_words + words_with_arcs(trees)
        description = replace(description, manifest=Manifest(tree_words=tree_words))
    return TrainingSet(list(map(Example, trees)), description, recipe.optimiser)


def words_with_arcs(sentences: Iterable[Sentence]) -> int:
    """Counts the words of the sentences that have any head or label."""
    return sum(len(sentence) for sentence in sentences if sentence.heads or sentence.labels)


def from_votes(
    projected: Iterable[Example],
    recipe: Recipe,
    description: Description,
    *,
    seed: int,
    sample: int | None = None,
    source_trees: Sequence[Sentence] = (),
) -> TrainingSet:
    """Builds the training set of a projected treebank: the recipe's selection, augmented.

    Args:
        sample: the number of sentences to keep, in place of the recipe's.
        source_trees: those that the recipe's selection asks for.
    """
    examples = selected(projected, recipe.selection, seed, sample)
    examples = augmented(examples, recipe.augmentation, seed)
    if source_trees:
        # The tagger is the target's, and must not learn the sources' words.
        wordless = [Sentence(["_"] * len(t), t.tags, t.heads, t.labels) for t in source_trees]
        tagged = [replace(example, votes={"tags": example.votes["tags"]}) for example in examples]
        examples = [*tagged, *map(Example, wordless)]
        description = replace(description, inventories=learnt_inventories(wordless, description))
    description = replace(description, manifest=Manifest(tree_words=0))
    are_scores = not recipe.votes.gives_probabilities and not source_trees
    return TrainingSet(examples, description, recipe.vote_optimiser, are_scores)


def learnt_inventories(
    trees: Sequence[Sentence], known: Description | None, *, universal: bool = True
) -> dict[str, Inventory]:
    """Gives the inventory of each output that is universal, known already, or in the trees.

    Args:
        universal: a new model has UD's tags and labels, whether or not the trees use them all.
    """
    untaught = universal_inventories(taught=False)
    before = known.inventories if known else untaught if universal else {}
    learnt = {
        name: output.learn(trees, before.get(name, Inventory(taught=False)))
        for name, output in OUTPUTS.items()
    }
    return untaught | {name: inventory for name, inventory in learnt.items() if inventory.classes}


def decoded_tree(example: Example) -> Sentence:
    """Gives an example's given or early-decoded tree, with its best-voted tags and labels."""
    if not example.votes:
        return example.sentence
    heads = example.votes["heads"].argmax(1).tolist()
    label_votes = example.votes["labels"] * [label != "root" for label in LABELS]
    labels = [LABELS[row.argmax()] if row.any() else "dep" for row in label_votes]
    labels[heads.index(0)] = "root"
    tags = [TAGS[row.argmax()] if row.any() else "X" for row in example.votes["tags"]]
    return Sentence(example.words, tags, heads, labels)
