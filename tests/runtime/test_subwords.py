"""The runtime must find the same rows of the subword table as TensorFlow does."""

import sys
import unicodedata

import numpy as np
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.layers import SubwordEmbedding
from tlstm_keras.runtime.farmhash import fingerprint
from tlstm_keras.runtime.subwords import SubwordTable, feature_rows

# So large that no two different features are likely to share a row.
LAYER = SubwordEmbedding(1, buckets=2**61 - 1)
# Final sigma, letters whose lower case is longer, marks, title case, digits of other scripts, a
# null, and capitals that only a recent Unicode has.
ODD = "AaBΣσςİIıẞßǅǄ\u0301\u200d'’.-0٣½Ⅷ\0 \ua7cb\ua7dc\U00010d50\U00010d70ʔ中😀\ufffd"


def assert_same_rows(words):
    theirs = LAYER.feature_rows(tf.constant(words)).numpy().T
    differing = (feature_rows(words, LAYER.buckets) != theirs).any(1)
    assert [word for word, differs in zip(words, differing) if differs] == []


def test_the_hash_is_tensorflows_at_every_length():
    text = np.frombuffer(np.random.default_rng(0).bytes(300), np.uint8)
    pieces = [text[3:stop].tobytes() for stop in range(3, 300)]
    theirs = tf.strings.to_hash_bucket_fast(pieces, 2**63 - 1).numpy().tolist()
    assert [fingerprint(text, 3, stop) % (2**63 - 1) for stop in range(3, 300)] == theirs


@given(st.lists(st.text(ODD, max_size=9) | st.text(), min_size=1, max_size=30))
def test_any_words_get_the_same_rows(words):
    assert_same_rows(words)


def test_every_character_has_the_same_case_and_class():
    planes = [*range(1, 0x34000), *range(0xE0000, 0xE0200), sys.maxunicode]  # The rest is empty.
    characters = [c for c in map(chr, planes) if unicodedata.category(c) != "Cs"]
    assert_same_rows(["-".join(characters[k : k + 20]) for k in range(0, len(characters), 20)])


def test_the_rows_that_are_left_out_count_as_zeros():
    layer, words = SubwordEmbedding(5, buckets=64), np.array([["Ta", "mee"], ["mee", ""]], object)
    layer.build(None)
    rows, table = np.arange(0, 64, 3), np.zeros((64, 5), np.float32)
    table[rows] = np.random.default_rng(0).normal(size=(len(rows), 5))
    layer.table.assign(table)
    ours = SubwordTable(64, rows, table[rows]).embed(words)
    np.testing.assert_allclose(ours, layer(tf.constant(words)), atol=1e-6)
