import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import InputError, Sentence
from tlstm_keras.description import Description
from tlstm_keras.parsing import BatchedParser
from tlstm_keras.parsing.batch_plan import plan_batches
from tlstm_keras.parsing.replies import Reply


class Chain(BatchedParser):
    """Attaches each word to the one before it."""

    max_words = 64

    def __init__(self):
        names = Description(ud_rules=False).with_classes(tags=["X"], labels=["dep", "root"])
        super().__init__(names)

    def _predict(self, inputs):
        batch, length = inputs["words"].shape
        scores = np.tile(np.eye(length, length + 1, dtype="float32") * 3, (batch, 1, 1))
        arrays = {"scores": scores, "tag_scores": np.zeros((batch, length, 1), "float32")}
        return Reply(arrays, lambda heads: np.zeros((batch, length, 2), "float32"))


@given(st.lists(st.integers(1, 60), min_size=1), st.integers(1, 200), st.integers(1, 2000))
def test_batches_hold_each_sentence_once_within_the_budgets(lengths, max_words, max_cells):
    lengths = np.array(lengths)
    plan = plan_batches(lengths, max_words, max_cells)
    assert sorted(np.concatenate(plan)) == list(range(len(lengths)))
    for batch in plan:
        n = lengths[batch].max()
        assert len(batch) == 1 or len(batch) * n <= min(max_words, max_cells / (n + 1))


def test_order_is_kept_across_batches_and_chunks():
    sentences = [[str(k)] * (1 + k * 7 % 30) for k in range(8000)]
    parsed = Chain().parse(sentences)
    assert [list(s.words) for s in parsed] == sentences
    assert all(s.heads == tuple(range(len(s))) for s in parsed)
    assert parsed[1].labels == ("root",) + ("dep",) * 7


def test_streaming_reads_only_a_little_ahead():
    source = (["a"] * 20 for _ in range(100_000))
    next(Chain().stream(source))
    assert sum(1 for _ in source) > 90_000


def test_confidence_joins_misc_and_replaces_an_older_one():
    sentence = Sentence(["a", "b"], misc=["_", "SpaceAfter=No|Confidence=0.1"])
    # The two trees score 6 and 0.
    expected = ("Confidence=0.998", "SpaceAfter=No|Confidence=0.998")
    assert Chain().parse([sentence], confidence=True)[0].misc == expected


def test_the_confidence_of_an_older_parse_goes():
    sentence = Sentence(["a", "b"], misc=["Confidence=0.2", "Confidence=0.1|SpaceAfter=No"])
    assert Chain().parse([sentence])[0].misc == ("_", "SpaceAfter=No")


def test_kept_tags_may_have_gaps_and_those_of_no_use_are_named_once(caplog):
    sentences = [Sentence("abc", ["n", "_", "X"], origin="f:3"), Sentence("ab", ["v", "n"])]
    assert Chain().parse(sentences, keep_tags=True)[0].tags == ("n", "X", "X")
    (message,) = caplog.messages
    assert message.startswith("f:3: the model does not know the tags 'n', 'v'.")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ([Sentence(["a"] * 2001, origin="f:7")], {}, "f:7: .* 2001"),
        (["two words"], {}, "list of words"),
        ("a", {"decoder": "best"}, "no decoder 'best'"),
    ],
)
def test_bad_input_is_refused(text, options, message):
    with pytest.raises(InputError, match=message):
        Chain().parse(text, **options)
