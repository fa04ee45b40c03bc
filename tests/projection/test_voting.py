import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from tlstm_keras.corpus import LABELS, TAGS, InputError
from tlstm_keras.corpus.bibles import read_bible
from tlstm_keras.projection import Settings
from tlstm_keras.projection.examples import make_examples
from tlstm_keras.projection.pairing import Pair, make_bitext
from tlstm_keras.projection.parses import Parses
from tlstm_keras.projection.voting import cast_votes

PAPER = Settings(votes="scores")


def votes_of(target, source, links, settings, *, confidence=1.0, weight=1.0, **parts):
    """One source's votes on the first verse. `heads` count through the whole source, from 1."""
    size = len(source.words)
    tree = np.eye(size + 1, dtype=np.float32)[parts.get("heads", [0] * size)]
    parses = Parses(
        source,
        np.array([TAGS.index(tag) for tag in parts.get("tags", ["X"] * size)]),
        np.array([LABELS.index(label) for label in parts.get("labels", ["dep"] * size)]),
        tree.argmax(1),
        sparse.csr_array(tree[:, 1:]),
        tree[:, 0],
        np.array(parts.get("scores", []), np.float32).ravel(),
    )
    bitext = make_bitext(target, source, [Pair(("XXA.1.1",), ("XXA.1.1",), confidence)])
    return cast_votes(bitext, sparse.csr_array(np.float32(links)), parses, weight, settings)


def test_the_papers_votes_on_a_worked_case(text_of):
    target = text_of("a b c")
    # a ~ x with 0.5 and a ~ y with 1; b ~ z with 0.8; c has no link.
    first = votes_of(
        target,
        text_of("x y z"),
        [[0.5, 1, 0], [0, 0, 0.8], [0, 0, 0]],
        PAPER,
        scores=[[2, 0, 9, -1], [-1, 9, 0, -2], [-3, 4, 1, 0]],
    )
    # a ~ q and b ~ p, in a sentence that is a translation with confidence 0.5.
    second = votes_of(
        target,
        text_of("p q"),
        [[0, 1], [1, 0], [0, 0]],
        PAPER,
        confidence=0.5,
        scores=[[1, 0, -2], [-1, 3, 0]],
    )
    [example] = make_examples(target, first.plus(second), PAPER)
    a_root = max(0.5 * 2, 1 * -1) + 0.5 * -1
    a_b = max(0.5 * 0.8 * -1, 1 * 0.8 * -2) + 0.5 * 3
    b_root = 0.8 * -3 + 0.5 * 1
    b_a = max(0.8 * 0.5 * 4, 0.8 * 1 * 1) + 0.5 * -2
    expected = np.array([[a_root, 0, a_b, 0], [b_root, b_a, 0, 0], [0, 0, 0, 0]]) / 1.5
    np.testing.assert_allclose(example.votes["heads"], expected, atol=1e-6)
    assert example.missing == 5


def test_the_papers_votes_equal_a_direct_loop(text_of):
    @given(st.integers(1, 5), st.lists(st.integers(1, 5), min_size=1, max_size=3), st.integers(0))
    def check(size, source_sizes, seed):
        generator = np.random.default_rng(seed)
        target = text_of("t " * size)
        expected, total, z = np.zeros((size, size + 1)), None, 0
        for length in source_sizes:
            links = generator.random((size, length)) * (generator.random((size, length)) < 0.5)
            scores = generator.normal(size=(length, length + 1))
            confidence = generator.uniform(0.1, 1)
            z += confidence
            rooted = np.pad(links, (1, 0))
            rooted[0, 0] = 1
            for u, v in itertools.permutations(range(size + 1), 2):
                candidates = [
                    rooted[u, a] * rooted[v, b] * scores[a - 1, b]
                    for a, b in itertools.permutations(range(length + 1), 2)
                    if a and rooted[u, a] and rooted[v, b]
                ]
                expected[u - 1, v] += confidence * max(candidates, default=0)
            source = text_of("s " * length)
            votes = votes_of(target, source, links, PAPER, confidence=confidence, scores=scores)
            total = votes if total is None else total.plus(votes)
        [example] = make_examples(target, total, PAPER)
        np.testing.assert_allclose(example.votes["heads"], expected / z, atol=1e-5)

    check()


def test_scores_are_standardised_over_the_text_and_survive_storage(toy, tmp_path):
    made = Parses.make(read_bible(toy.source_path).verses, toy.parser, "toy", keep_scores=True)
    with (tmp_path / "parses").open("w+b") as file:
        made.write(file)
        file.seek(0)
        parses = Parses.read(file)
    edges = parses.scores[parses.scores != 0]
    assert len(edges) == (np.diff(parses.text.sentence_starts) ** 2).sum()
    assert (edges.mean(), edges.std()) == pytest.approx((0, 1), abs=1e-4)
    assert (parses.arcs != made.arcs).nnz == 0
    first, truth = next(parses.sentences()), toy.source["XXA.1.1"][0]
    assert (first.words, first.tags, first.heads) == (truth.words, truth.tags, truth.heads)
    assert "nsubj" in first.labels


def test_a_word_for_a_phrase_takes_after_the_head_of_the_phrase(text_of):
    target = text_of("asuu talossa")
    votes = votes_of(
        target,
        text_of("lives in the house"),
        [[1, 0, 0, 0], [0, 1, 1, 1]],
        Settings(),
        heads=[0, 4, 4, 1],
        tags=["VERB", "ADP", "DET", "NOUN"],
        labels=["root", "case", "det", "obl"],
    )
    [example] = make_examples(target, votes, Settings())
    np.testing.assert_allclose(example.votes["heads"], [[1, 0, 0], [0, 1, 0]], atol=1e-6)
    assert example.votes["tags"][1, TAGS.index("NOUN")] == pytest.approx(1)
    assert example.votes["labels"][1, LABELS.index("obl")] == pytest.approx(1)
    assert example.coverage == pytest.approx(1)


def test_sources_are_weighed_and_rows_sharpened_but_keep_their_mass(text_of):
    target, source = text_of("a b"), text_of("x y")
    strong = votes_of(target, source, [[1, 0], [0, 1]], Settings(), weight=3, heads=[0, 1])
    weak = votes_of(target, source, [[1, 0], [0, 0.5]], Settings(), weight=1, heads=[2, 0])
    [example] = make_examples(target, strong.plus(weak), Settings())
    squares = np.array([3, 0, 0.5]) ** 2
    np.testing.assert_allclose(
        example.votes["heads"][0], squares / squares.sum() * 3.5 / 4, atol=1e-6
    )


def test_a_head_in_another_sentence_becomes_the_root_and_unmatched_verses_go(text_of):
    target = text_of("a b | c d", "no source")
    links = np.eye(6, 4)
    labels = ["root", "obj", "conj", "obj"]
    votes = votes_of(
        target, text_of("w x y z"), links, Settings(), heads=[0, 1, 1, 3], labels=labels
    )
    first, second = make_examples(target, votes, Settings())
    assert (second.key, second.part, second.words) == ("XXA.1.1", 1, ("c", "d"))
    for example in (first, second):
        np.testing.assert_allclose(example.votes["heads"], [[1, 0, 0], [0, 1, 0]], atol=1e-6)
        assert [LABELS[index] for index in example.votes["labels"].argmax(1)] == ["root", "obj"]


def test_votes_stay_in_range_and_early_decoding_gives_a_tree(text_of):
    @given(st.integers(1, 6), st.integers(1, 6), st.integers(0))
    def check(size, length, seed):
        generator = np.random.default_rng(seed)
        target = text_of("t " * size)
        heads = [generator.integers(word + 1) for word in range(length)]
        links = generator.random((size, length))
        votes = votes_of(target, text_of("s " * length), links, Settings(), heads=heads)
        [late] = make_examples(target, votes, Settings())
        for matrix in (late.votes["heads"], late.votes["tags"], late.votes["labels"]):
            assert matrix.dtype == np.float32
            assert matrix.min() >= 0 and matrix.sum(1).max() <= 1 + 1e-5
        assert 0 <= late.coverage <= 1 and not late.votes["heads"].diagonal(1).any()
        [early] = make_examples(target, votes, Settings(decoding="early"))
        assert (early.votes["heads"].sum(1) == 1).all() and early.votes["heads"][:, 0].sum() == 1

    check()


def test_blanking_zeroes_that_share_by_the_seed(text_of):
    target = text_of("t " * 40)
    scores = np.random.default_rng(0).normal(size=(40, 41))
    votes = votes_of(target, target, np.eye(40), PAPER, scores=scores)
    whole, blanked, again, other = (
        next(make_examples(target, votes, Settings("scores", blank=blank, seed=seed)))
        for blank, seed in [(0, 0), (0.3, 0), (0.3, 0), (0.3, 1)]
    )
    kept = blanked.votes["heads"] != 0
    assert whole.missing == 0 and blanked.missing == 1600 - kept.sum()
    assert blanked.missing / 1600 == pytest.approx(0.3, abs=0.04)
    assert (blanked.votes["heads"][kept] == whole.votes["heads"][kept]).all()
    assert (blanked.votes["heads"] == again.votes["heads"]).all() and (
        blanked.votes["heads"] != other.votes["heads"]
    ).any()


@pytest.mark.parametrize(
    "fields", [{"votes": "x"}, {"decoding": "x"}, {"blank": 1}, {"blank": float("nan")}]
)
def test_bad_settings_are_refused(fields):
    with pytest.raises(InputError):
        Settings(**fields)
