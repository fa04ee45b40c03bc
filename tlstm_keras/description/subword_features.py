"""The features of a word that a network embeds. The Keras layer and the runtime both follow this.

They are the word in lower case, its shape, and its prefixes and suffixes in lower case, in that
order. Every stored model depends on these values, so they can never change.
"""

PREFIX_SIZES = (1, 2, 3, 4, 6)
SUFFIX_SIZES = (1, 2, 3, 4, 5)
FEATURE_COUNT = 2 + len(PREFIX_SIZES) + len(SUFFIX_SIZES)

ROW_OFFSET = 7919
"""Feature k's row is its hash plus k times this prime, so a prefix and the same suffix differ."""

CHARACTER_CLASSES = {"A": r"\p{Lu}", "a": r"[\p{Ll}\p{Lo}\p{Lm}\p{M}]", "0": r"\p{N}"}
"""A word's shape has these symbols in place of the characters that match the patterns."""

SHORTENED_RUNS = {"A": "AA", "a": "a", "0": "0"}
"""What a longer run of each symbol is shortened to in a word's shape."""
