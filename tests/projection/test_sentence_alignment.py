import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import InputError
from tlstm_keras.corpus.bibles import Bible, read_bible
from tlstm_keras.projection.pairing import pair_passages
from tlstm_keras.projection.sentence_alignment import align_sentences
from tlstm_keras.projection.text import Text


def lines_of(path):
    return list(Text.tokenize(read_bible(path).verses).verses().values())


def shapes(beads):
    return [(bead.target, bead.source) for bead in beads]


def test_dropped_and_merged_lines_are_found(toy):
    ours, theirs = lines_of(toy.target_path), lines_of(toy.source_path)
    ours[200:202] = [ours[200] + ours[201]]
    del ours[150]
    theirs[100:102] = [theirs[100] + theirs[101]]
    del theirs[50]
    expected = [
        *(((i,), (i,)) for i in range(50)),
        *(((i,), (i - 1,)) for i in range(51, 100)),
        ((100, 101), (99,)),
        *(((i,), (i - 2,)) for i in range(102, 150)),
        *(((i,), (i - 1,)) for i in range(150, 199)),
        ((199,), (198, 199)),
        *(((i,), (i,)) for i in range(200, 298)),
    ]
    beads = align_sentences(ours, theirs).beads
    assert shapes(beads) == expected
    assert sum(bead.confidence for bead in beads) / len(beads) > 0.9


def test_a_long_passage_that_one_text_lacks_is_skipped(toy):
    ours, theirs = lines_of(toy.target_path), lines_of(toy.source_path)
    beads = align_sentences(ours[:60] + ours[200:], theirs).beads
    assert shapes(beads) == [((i,), (i if i < 60 else i + 140,)) for i in range(160)]


lines = st.lists(st.lists(st.sampled_from(["a", "bb", "cccccc"]), max_size=9), min_size=1)


@given(lines, lines)
def test_beads_are_in_order_and_share_no_line(ours, theirs):
    beads = align_sentences(ours, theirs).beads
    for side, text in enumerate([ours, theirs]):
        used = [line for bead in beads for line in bead[side]]
        assert used == sorted(set(used)) and set(used) <= set(range(len(text)))
    assert all(0 <= bead.confidence <= 1 for bead in beads)


@pytest.mark.parametrize("numbered", [True, False])
def test_texts_that_are_not_parallel_are_refused(toy, numbered):
    target, source = read_bible(toy.target_path), read_bible(toy.source_path)
    assert len(pair_passages(target, Bible("true", source.verses, numbered))) == 300
    texts = list(source.verses.values())
    random.Random(0).shuffle(texts)
    with pytest.raises(InputError, match="not parallel"):
        pair_passages(target, Bible("shuffled", dict(zip(source.verses, texts)), numbered))


def test_real_translations_without_keys(data):
    ours, theirs = (read_bible(data / "bibles" / name) for name in ("gv.tsv", "fi.tsv"))
    pairs = pair_passages(Bible("gv", ours.verses, numbered=False), theirs)
    assert sum(pair.target == pair.source for pair in pairs) > 0.98 * len(ours.verses)
