import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import InputError
from tlstm_keras.corpus.bibles import read_bible
from tlstm_keras.projection.hmm import chain_posteriors
from tlstm_keras.projection.pairing import Pair, make_bitext, pair_passages
from tlstm_keras.projection.pharaoh import pharaoh_links, read_pharaoh, write_bitext
from tlstm_keras.projection.spelling_classes import classify_spellings, without_prefixes
from tlstm_keras.projection.text import Text, run_of_each
from tlstm_keras.projection.word_alignment import align_words


def verse_by_verse(target, source):
    return make_bitext(target, source, [Pair((key,), (key,)) for key in target.keys])


def bitext_of(*paths):
    bibles = [read_bible(path) for path in paths]
    return make_bitext(*(Text.tokenize(bible.verses) for bible in bibles), pair_passages(*bibles))


@given(st.integers(1, 4), st.integers(1, 4), st.integers(0, 999))
def test_forward_backward_equals_enumeration(rows, columns, seed):
    generator = np.random.default_rng(seed)
    lift, null, jumps = (
        generator.uniform(0.05, 3, shape).astype(np.float32) for shape in [(rows, columns), rows, 9]
    )
    expected, expected_jumps, total = np.zeros((rows, columns)), np.zeros(9), 0
    for path in itertools.product([None, *range(columns)], repeat=rows):
        weight, last, links = 1.0, -1, []
        for row, column in enumerate(path):
            if column is None:
                weight *= null[row]
                continue
            choices = jumps[4 - last : 4 - last + columns]
            weight *= lift[row, column] * choices[column] / choices.sum()
            links.append((row, column, 4 + column - last))
            last = column
        total += weight
        for row, column, jump in links:
            expected[row, column] += weight
            expected_jumps[jump] += weight
    posteriors, jump_counts = np.empty_like(lift), np.zeros_like(jumps)
    chain_posteriors(lift, null, jumps, jump_counts, posteriors, 0.0)
    np.testing.assert_allclose(posteriors, expected / total, atol=1e-5)
    np.testing.assert_allclose(jump_counts, expected_jumps / total, atol=1e-5)


def test_links_join_translations_despite_word_order_and_leave_articles_alone(toy):
    bitext = bitext_of(toy.target_path, toy.source_path)
    links = align_words(bitext)
    ours, theirs = (
        np.array([tag for verse in side.values() for sentence in verse for tag in sentence.tags])
        for side in (toy.target, toy.source)
    )
    dense = links.toarray()
    assert (theirs[dense.argmax(1)] == ours).mean() > 0.99
    assert dense.max(1).mean() > 0.85
    assert dense[:, theirs == "DET"].max(0).mean() < 0.2
    assert (align_words(bitext) != links).nnz == 0


verses = st.lists(st.sampled_from(["a", "Bb", "ccc", "דוד", "7", "!"]), max_size=9).map(" ".join)


@given(st.lists(st.tuples(verses, verses), max_size=6))
def test_links_are_probabilities_within_their_own_verse(pairs):
    target, source = (
        Text.tokenize({str(key): verse for key, verse in enumerate(side)})
        for side in zip(("a", "b"), *pairs)
    )
    links = align_words(verse_by_verse(target, source)).tocoo()
    assert links.nnz and ((links.data > 0) & (links.data <= 1)).all()
    ours, theirs = run_of_each(target.verse_starts), run_of_each(source.verse_starts)
    assert (ours[links.row] == theirs[links.col]).all()


@pytest.mark.parametrize("names", [("Abraham", "Авраам"), ("Martha", "מרתא"), ("Simon", "Σίμων")])
def test_a_name_sounds_alike_in_other_scripts(names):
    ours, theirs, other = classify_spellings([*names, "Lukas"]).sounds.tolist()
    assert (ours & theirs).bit_count() >= 3 > (other & theirs).bit_count()


def test_names_seen_once_are_linked_by_their_sound(toy):
    bibles = [read_bible(path) for path in (toy.target_path, toy.source_path)]
    names = ["Bartolomeus Magdalena Nikodemus", "Никодимус Бартоломеус Магдалена"]
    texts = [Text.tokenize({**b.verses, "XXA.99.1": verse}) for b, verse in zip(bibles, names)]
    links = align_words(verse_by_verse(*texts)).toarray()
    assert links[-3:, -3:].argmax(1).tolist() == [1, 2, 0]


def test_only_productive_prefixes_are_cut():
    stems = ["".join(letters) + "om" for letters in itertools.permutations("bdfgk", 2)]
    words = [*stems, *(f"l'{stem}" for stem in stems), "l'ami", f"x{stems[0]}"]
    assert without_prefixes(words) == [*stems, *stems, "ami", f"x{stems[0]}"]


def test_a_real_new_testament(data):
    bitext = bitext_of(data / "bibles/da.tsv", data / "bibles/en.tsv")
    best = align_words(bitext).argmax(axis=1)
    ours, theirs = np.array(bitext.target.text.words), np.array(bitext.source.text.words)
    for word, translation in [("Gud", "God"), ("Vand", "water"), ("Disciple", "disciples")]:
        assert (theirs[best[ours == word]] == translation).mean() > 0.8


@pytest.fixture
def small(text_of):
    return verse_by_verse(text_of("a b", "c", "d e"), text_of("x y z", "www", "v"))


def test_pharaoh_links_index_the_written_bitext(small, tmp_path):
    write_bitext(small, tmp_path / "bitext")
    assert (tmp_path / "bitext").read_text() == "x y z ||| a b\nwww ||| c\nv ||| d e\n"
    (tmp_path / "links").write_bytes(b"\xef\xbb\xbf2-0  0-1:0.5 2-0\r\n\r\n0-1\r\n\r\n")
    links = pharaoh_links(small, read_pharaoh(tmp_path / "links", 3)).todok()
    assert dict(links.items()) == {(0, 2): 1, (1, 0): 0.5, (4, 4): 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0-0\n0-0\n", "each of the 3 pairs"),
        ("0-0\n\n\n0-0\n", "found 4 lines"),
        ("0-0\n0:0\n\n", "links:2: expected a link"),
        ("0-0:1.5\n\n\n", "links:1: expected a link"),
        ("0-0\n\n1-0\n", "links:3: the link 1-0 is outside"),
        ("\n\n\n", "no links"),
    ],
)
def test_bad_pharaoh_files_are_refused(small, tmp_path, content, message):
    (tmp_path / "links").write_text(content)
    with pytest.raises(InputError, match=message):
        pharaoh_links(small, read_pharaoh(tmp_path / "links", 3))
