import copy
import functools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras import InputError, shipped
from tlstm_keras.corpus import Sentence, Tokenizer, normalise
from tlstm_keras.description import ModelConfig
from tlstm_keras.orthography import Orthography


@functools.cache
def shipped_orthography(code):
    return ModelConfig.read(shipped.FOLDER / f"{code}.keras").description.orthography


# fmt: off
HIDDEN_WORDS = [
    ("ar", "مَدْرَسَةٌ", "مدرسة"), ("ar", "ٱلْبَيْتِ", "البيت"), ("ar", "أَيْضًا", "أيضاً"),
    ("ar", "جمـــيل", "جميل"), ("ar", "کبیر", "كبير"), ("ar", "\ufedb\ufe98\ufe8e\ufe8f", "كتاب"),
    ("ar", "\u200fهٰذَا", "هذا"), ("ar", "٢٠", "20"),
    ("fa", "يك", "یک"), ("fa", "خيلى", "خیلی"), ("fa", "دِل", "دل"),
    ("ru", "доро\u0301га", "дорога"), ("ru", "О\u0301кна", "Окна"), ("ru", "все\u0300", "все"),
    ("ro", "Ţară", "Țară"), ("tr", "așk", "aşk"),
    ("hi", "माँ", "मां"), ("hi", "अाप", "आप"), ("hi", "क्\u200dया", "क्या"),
    ("de", "Häu\u00adser", "Häuser"), ("de", "Ha\u200b\u0308user", "Häuser"), ("de", "iſt", "ist"),
    ("en", "oﬃce", "office"), ("en", "Ｈｏｕｓｅ", "House"), ("en", "\ufeffThe", "The"),
    ("en", "well\u2011known", "well-known"),
    ("es", "pin\u0303a\u0304", "piña"), ("es", "ǘ", "ü"),
]
MEANINGFUL_MARKS = [
    ("es", "sí"), ("es", "Año"), ("de", "schön"), ("cs", "řeč"), ("tr", "İşığı"), ("ru", "мой"),
    ("ru", "ещё"), ("hi", "किताबें"), ("hi", "बड़ा"), ("fa", "می\u200cروم"), ("ar", "سؤال"),
    ("ar", "كتاباً"), ("ar", "بـ"), ("en", "中文"), ("en", "한국어"), ("fr", "cœur"),
]
UNSEEN_PUNCTUATION = [
    ("es", "¡", "¿"), ("de", "»", '"'), ("de", "‹", '"'), ("pt", "“", "«"), ("pt", "”", "»"),
    ("sv", "”", "'"), ("en", "—", "--"), ("en", "…", "..."), ("en", "।", "."),
    ("en", "።", "."), ("en", "。", "."), ("en", "、", ","), ("en", "؟", "?"), ("en", "（", "("),
    ("en", "€", "$"), ("en", "?//", "?"), ("hi", "॥", "।"), ("fa", ",", "،"), ("fa", "?", "؟"),
    ("ar", "،", ","), ("fr", "!!!?", "?"), ("fr", "\u200e.", "."), ("fr", "→", "→"),
]
# fmt: on


@pytest.mark.parametrize(("code", "written", "known"), HIDDEN_WORDS + UNSEEN_PUNCTUATION)
def test_a_shipped_parser_is_shown_what_it_knows(code, written, known):
    assert shipped_orthography(code).known_form(written) == known


@pytest.mark.parametrize(("code", "word"), MEANINGFUL_MARKS)
def test_marks_that_matter_stay(code, word):
    assert shipped_orthography(code).known_form(word) == normalise(word)


def test_points_stay_only_if_the_training_text_is_pointed():
    pointed, plain = ["בַּיִת", "גָּדוֹל"], ["בית", "גדול"]
    assert Orthography.learn(pointed).known_form(pointed[0]) == normalise(pointed[0])
    assert Orthography.learn(plain * 500 + pointed).known_form(pointed[0]) == plain[0]


def test_a_letter_that_was_hardly_seen_is_not_known():
    words = ["casa"] * 50_000
    assert Orthography.learn([*words, "càsa"]).known_form("càsa") == "casa"
    assert Orthography.learn(words + ["càsa"] * 20).known_form("càsa") == "càsa"


def test_vowel_signs_stay_even_if_they_were_never_seen():
    assert Orthography.learn(["कल", "मन"]).known_form("कुल") == "कुल"


def test_old_and_new_chillu_letters_are_one():
    old, new = "അവന്\u200d", "അവൻ"
    for seen in (old, new):
        orthography = Orthography.learn([seen])
        assert orthography.known_form(old) == orthography.known_form(new) == new


def test_armenian_marks_hide_no_word_and_are_matched_by_their_looks():
    typed = Orthography.learn(["Ո՞ւր", "ես", "՝", "դուն", ".", ":"])
    assert typed.known_form("Ո՞ւր") == typed.known_form("Ուր") == "Ուր"
    assert [typed.known_form(mark) for mark in "։․"] == [":", "."]
    assert shipped_orthography("en").known_form("։") == "."


def test_a_bible_without_stops_leaves_them_to_the_source_parser():
    orthography = Orthography.learn(["ka", "mate", ",", "ka", "ora"])
    assert [orthography.known_form(mark) for mark in ".。;"] == [".", ".", ","]


def test_a_few_trees_with_new_marks_hide_no_known_words():
    english = shipped_orthography("en")
    assert english.updated(["nàme", "«"] * 50).known_form("nàme") == "name"
    relearnt = english.updated(["nàme", "«"] * 10_000)
    assert [relearnt.known_form(word) for word in ("nàme", "«", "…")] == ["nàme", "«", "..."]


def test_an_empty_orthography_only_normalises():
    for empty in (Orthography(), Orthography.learn([]), Orthography().updated(["ta"] * 20_000)):
        assert [empty.known_form(word) for word in ("e\u0301’", "«")] == ["é'", "«"]


def test_a_guess_needs_many_frequent_words():
    def guessed(size):
        trees = [Sentence((f"añ{number}", '"', ".")) for number in range(size)] * 3
        return Orthography.guessed(Tokenizer.train(trees).get_config())

    assert [guessed(600).known_form(word) for word in ("àñ1", "«")] == ["añ1", '"']
    assert guessed(5).known_form("àñ1") == "àñ1"
    assert Orthography.guessed(Tokenizer().get_config()).known_form("«") == "«"


@given(st.sampled_from(shipped.codes()), st.text(min_size=1))
def test_any_word_has_a_form_and_a_stored_orthography_gives_the_same(code, word):
    orthography = shipped_orthography(code)
    stored = Orthography.from_config(json.loads(json.dumps(orthography.get_config())))
    assert orthography.known_form(word)
    assert stored.known_form(word) == orthography.known_form(word)
    assert copy.deepcopy(orthography).known_form(word) == orthography.known_form(word)


@given(st.lists(st.tuples(st.sampled_from("بتجدرسكلمن"), st.sampled_from("َُِّْ")), min_size=2))
def test_vowels_never_hide_an_arabic_word(syllables):
    vowelled = "".join(letter + vowel for letter, vowel in syllables)
    assert shipped_orthography("ar").known_form(vowelled) == vowelled[::2]


def test_a_newer_format_is_refused():
    with pytest.raises(InputError, match="upgrade"):
        Orthography.from_config({"version": 99})
