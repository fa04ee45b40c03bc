from tlstm_keras.corpus import Sentence
from tlstm_keras.parsing.ranking import confidences, most_worth_checking


def sentence(text, confidence=None):
    words = text.split()
    misc = None if confidence is None else [f"Confidence={confidence:.3f}"] * len(words)
    return Sentence(words, misc=misc)


def test_frequent_words_come_before_words_that_occur_once():
    texts = [sentence(t) for t in ("zip zap", "the dog", "the cat", "a dog")]
    order = most_worth_checking(texts, [])
    assert (order[0], order[-1]) == (1, 0)


def test_words_that_have_been_checked_make_way():
    texts = [sentence(t) for t in ("the dog", "the dog", "the dog", "a cat", "a cat")]
    assert most_worth_checking(texts, [])[0] == 0
    assert most_worth_checking(texts, [sentence("The dog")])[0] == 3


def test_of_two_like_sentences_the_doubtful_one_is_first():
    texts = [sentence("the dog", 0.9), sentence("the dog", 0.2), sentence("the dog")]
    assert most_worth_checking(texts, []) == [1, 2, 0]


def test_a_figure_that_an_editor_has_spoilt_counts_as_none():
    misc = ["Gloss=x|Confidence=0.250|A=b", "Confidence=high", "MyConfidence=0.1", "_"]
    assert confidences(Sentence(list("abcd"), misc=misc)) == [0.25, None, None, None]
    assert most_worth_checking([], []) == []
