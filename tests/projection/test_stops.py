from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import MAX_WORDS
from tlstm_keras.projection.stops import with_stops
from tlstm_keras.projection.text import Text


def text_of(verses):
    return Text.tokenize({str(number): verse for number, verse in enumerate(verses)})


def sentences(text):
    return [" ".join(text.words[start:end]) for start, end in pairwise(text.sentence_starts)]


def test_stops_go_after_verses_and_after_the_endings_that_close_verses():
    verses = ["ka mesora"] * 30 + ["ka tikora po walko ne", "po tikora, ka ne?"]
    assert sentences(with_stops(text_of(verses)))[-4:] == [
        "ka mesora .",
        "ka tikora .",
        "po walko ne .",
        "po tikora , ka ne ?",
    ]


def test_a_text_that_has_stops_is_left_alone():
    text = text_of(["ka mesora."] * 30 + ["ka mesora"])
    assert with_stops(text) is text


def test_no_verse_grows_past_the_limit():
    text = with_stops(text_of(["ka mesora"] * 30 + ["ka " * MAX_WORDS]))
    assert len(text.verses()["30"]) == MAX_WORDS


@given(st.lists(st.lists(st.sampled_from(["ka", "mesora", ",", "?"]), max_size=6), min_size=1))
def test_only_stops_are_added_and_no_sentence_crosses_a_verse(verses):
    before = text_of([*map(" ".join, verses), *["ka mesora"] * 40])
    after = with_stops(before)
    assert {k: [w for w in v if w != "."] for k, v in after.verses().items()} == before.verses()
    assert {*after.verse_starts} <= {*after.sentence_starts}
    assert all(sentences(after))
