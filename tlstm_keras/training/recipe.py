"""All the choices that make a preset, as one value. Change one with `dataclasses.replace`."""

from dataclasses import dataclass
from typing import Literal

from ..description import Architecture
from ..projection import Settings
from .tuning import Tuning

_USUAL_TREEBANK_WORDS = 25_000


@dataclass(frozen=True)
class Selection:
    """Which of the projected sentences are learnt from.

    Attributes:
        words: keep the best sentences, up to this many words.
        prose: the weight, beside the sources' agreement, of a bonus for long sentences whose
            tags are typical of modern prose.
        random_sentences: if not 0, draw this many sentences at random instead.
        source_trees: if not 0, the arcs and labels are learnt from this many of the sources' own
            trees without their words, and only the tags from the votes.
    """

    words: int = 120_000
    prose: float = 1.0
    random_sentences: int = 0
    source_trees: int = 0


@dataclass(frozen=True)
class Augmentation:
    """How the projected sentences are changed.

    Attributes:
        made_up_stems: the share of nouns, names and adjectives that get a made-up stem. Verbs get
            one somewhat less often.
        misspelt: the share of the other words in which one letter is changed.
        unpunctuated: the share of sentences that lose their punctuation.
    """

    made_up_stems: float = 0.0
    misspelt: float = 0.0
    unpunctuated: float = 0.0


@dataclass(frozen=True)
class Epochs:
    """The number of passes, which falls with a power of the number of words.

    Attributes:
        usual: the number for 25,000 words.
    """

    usual: float
    power: float = 0.0
    fewest: int = 1
    most: int = 100

    def for_words(self, words: int) -> int:
        epochs = round(self.usual * (_USUAL_TREEBANK_WORDS / words) ** self.power)
        return max(self.fewest, min(self.most, epochs))


@dataclass(frozen=True)
class Optimiser:
    """How a network is fitted.

    Attributes:
        method: `adam` warms up and `noisy_rmsprop` is the paper's. Both fall along a cosine.
        epochs_on_scores: in place of `epochs` where the targets are the paper's arc scores.
        max_words, max_cells: the most words and possible arcs in one batch.
        reveal_tags: the share of sentences whose tags are input too.
        expects_tags: the network is meant to be given tags, so it is judged on dev data with
            them, and by its heads alone.
        per_sentence, self_trust: as in `CrossEntropy`.
        table_factor: the subword table learns at this multiple of the rate. The layers above it
            can then keep more of the syntax that they learnt from another language.
        patience: the number of epochs without a gain on dev data that ends training.
    """

    method: Literal["adam", "noisy_rmsprop"] = "adam"
    learning_rate: float = 0.005
    epochs: Epochs = Epochs(30, power=0.11, most=40)
    epochs_on_scores: Epochs | None = None
    max_words: int = 800
    max_cells: int = 30_000
    reveal_tags: float = 0.2
    expects_tags: bool = False
    per_sentence: bool = False
    self_trust: float = 0.0
    patience: int | None = None
    table_factor: float = 1.0


@dataclass(frozen=True)
class Adaptation:
    """How a transferred parser goes on to learn from the user's texts and lexicon.

    It parses the texts with all the evidence on them, and then learns those parses together with
    some of the Bible, whose votes the lexicon has corrected.

    Attributes:
        words: the number to learn in all. The Bible's best sentences fill what the texts leave.
        text_words: the most words that come from the texts, repeats included.
        text_passes: how often a text may be repeated.
    """

    words: int = 40_000
    text_words: int = 30_000
    text_passes: int = 16
    optimiser: Optimiser = Optimiser(
        learning_rate=0.008, epochs=Epochs(1), max_words=400, self_trust=0.5
    )


@dataclass(frozen=True)
class LinearModel:
    """The architecture of the linear parser. The fields are as in `MstParser.train`."""

    order: int = 2
    decoder: str | None = None
    joint_labels: bool = False


@dataclass(frozen=True)
class Recipe:
    """How a parser is made, from trees or from a Bible.

    Attributes:
        votes: how the sources vote on a Bible.
        start: where a transfer gets its first weights unless it is given a model to go on from.
            `source` takes those of the source that aligns best. `given` refuses to do without one.
        optimiser: how to fit trees.
        vote_optimiser: how to fit projected votes. The linear parser uses only the epochs of
            these two.
    """

    name: str
    votes: Settings
    selection: Selection
    augmentation: Augmentation
    start: Literal["source", "random", "given"]
    architecture: Architecture | LinearModel
    optimiser: Optimiser
    vote_optimiser: Optimiser
    adaptation: Adaptation = Adaptation()
    tuning: Tuning = Tuning()
