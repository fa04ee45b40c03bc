"""The options that decide a network's layers and their sizes."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

PAPER_WIDTH = 100


class Wiring(NamedTuple):
    """What the arcs of a network are scored from.

    Attributes:
        sees_words: the layers above the tagger get its states, and not only the tags.
        hard_tags: they get the best tag, and not the probability of each.
        word_vectors: Tensor-LSTMs run on the pair tensor of fixed word vectors and tags, in place
            of the biaffine product of the encoder's states.
    """

    sees_words: bool
    hard_tags: bool
    word_vectors: bool


_WIRINGS = {
    "words": Wiring(sees_words=True, hard_tags=False, word_vectors=False),
    "tags": Wiring(sees_words=False, hard_tags=True, word_vectors=False),
    "paper": Wiring(sees_words=True, hard_tags=True, word_vectors=True),
}


@dataclass(frozen=True)
class Pretrained:
    """A frozen, pretrained encoder. A model names it, and holds none of its weights.

    Attributes:
        name: its name on the Hugging Face Hub, or the path of its folder.
        sha256: the checksum of its `model.safetensors`.
        setup: a checksum of its vocabulary and of the settings that its vectors depend on.
        layers: the number of its layers that are run.
        width: the size of its vectors.
    """

    name: str
    sha256: str
    setup: str
    layers: int
    width: int

    def is_same_as(self, other: "Pretrained") -> bool:
        """Whether both give the same vectors, wherever they are kept."""
        return replace(self, name=other.name) == other


@dataclass(frozen=True)
class Architecture:
    """The layers of a network and their sizes.

    Every network tags with a Matrix-LSTM over subword features. They differ in how they score arcs.

    Attributes:
        arcs: `"words"` runs Matrix-LSTMs over the tagger's states and the tags, scores arcs with
            a biaffine product, and refines the scores with Tensor-LSTMs. `"tags"` does the same
            on the tags alone. `"paper"` runs Tensor-LSTMs on the pair tensor of fixed word
            vectors and one-hot tags.
        units: the width of each direction of a Matrix-LSTM.
        encoder_depth: the number of Matrix-LSTMs above the tagger's. All but the first of them
            add to their input.
        depth, width: the number of Tensor-LSTM layers, and the width of each direction.
        feature_dropout, rarity: as in `SubwordEmbedding`.
        vectors: the shape of the table of fixed word vectors, for `"paper"`.
        output_width: the width of the hidden layer of each further output, such as the lemmas.
        pretrained: an encoder whose vector for each word joins the subword features.
    """

    arcs: Literal["words", "tags", "paper"] = "words"
    embedding_width: int = 96
    buckets: int = 2**17
    units: int = 96
    encoder_depth: int = 1
    arc_width: int = 96
    label_width: int = 128
    depth: int = 1
    width: int = 8
    dropout: float = 0.33
    feature_dropout: float = 0.25
    rarity: float = 0.0
    vectors: tuple[int, int] = (1, 500)
    output_width: int = 96
    pretrained: Pretrained | None = None

    def __post_init__(self) -> None:
        if isinstance(self.pretrained, dict):  # JSON gives a plain dict.
            object.__setattr__(self, "pretrained", Pretrained(**self.pretrained))

    @property
    def wiring(self) -> Wiring:
        return _WIRINGS[self.arcs]

    @property
    def narrowing(self) -> float:
        """How many times narrower than the paper's network this one is, or 1 for other kinds."""
        return max(PAPER_WIDTH / self.width, 1) if self.wiring.word_vectors else 1
