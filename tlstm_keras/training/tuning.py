"""The settings with which a transferred parser learns a few trees."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """How a transferred parser learns a few trees, in two rounds.

    The first round is on the trees alone. The parser then parses the unchecked text and some of
    the Bible, and the second round is on those parses and the trees together. The figures were
    chosen on the tuning trees of the field set, with 50 trees to learn.

    Attributes:
        most_words: trees with more words than this are learnt like any treebank.
        first_passes, second_passes: how often each round goes through the trees.
        grafted_share: the share of those uses of a tree in which it has phrases of other trees.
        text_words, bible_words: the most words of each that are parsed and learnt.
        encoded_words: replaces both of those limits for a pretrained encoder, which is slow.
        learning_rate: the peak of each round.
        least_rate_share: the part of it that is used however few errors the trees show.
        table_factor: the words' own vectors learn at this multiple of the rate.
        new_output_factor: so do outputs that the parser did not have, such as lemmas.
    """

    most_words: int = 8_000
    first_passes: int = 14
    second_passes: int = 12
    grafted_share: float = 0.7
    text_words: int = 8_000
    bible_words: int = 10_000
    encoded_words: int = 1_000
    learning_rate: float = 0.008
    least_rate_share: float = 0.4
    table_factor: float = 2.0
    new_output_factor: float = 2.0
