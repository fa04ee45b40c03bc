"""Marks that are letters or stops. All the text here is model-written or made up at random."""

import hashlib
import json
import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import Sentence, Tokenizer, format_conllu
from tlstm_keras.corpus.tokenizer import SPLITTING_VERSION


def shown(text, tokenizer=None):
    return " / ".join(" ".join(s.words) for s in (tokenizer or Tokenizer()).split(text))


def bible(letter, endings=(".",), quotes="“”", places="<->"):
    """Verses in a made-up language that has `letter` at these places in its words."""
    rng = random.Random(0)
    stems = [a + b + c + d for a in "ptk" for b in "aiu" for c in "mns" for d in "aiu"]
    shapes = {"<": letter + "{}", "-": "{}" + letter + "a", ">": "{}" + letter}
    words = [rng.choice(["{}", "{}", *map(shapes.get, places)]).format(stem) for stem in stems]
    verses = []
    for _ in range(300):
        first, second = (" ".join(rng.choices(words, k=5)).capitalize() for _ in range(2))
        ending = rng.choice(endings)
        spoken = f"{first}: {quotes[0]}{second}{ending}{quotes[1]}"
        verses.append(spoken if rng.random() < 0.2 else f"{first}, {second.lower()}{ending}")
    return verses


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Շունը քնեց: Ժամը 10:30 է:", "Շունը քնեց : / Ժամը 10:30 է :"),
        ("Նա ասաց՝ այո։Լավ։", "Նա ասաց ՝ այո ։ / Լավ ։"),
        ("बारिश हुई| लोग भागे || ठीक|बस", "बारिश हुई | / लोग भागे || / ठीक | / बस"),
        ("ਮੀਂਹ ਪਿਆ l ਲੋਕ ਆਏI ਭਾਗ I ਹੈ", "ਮੀਂਹ ਪਿਆ l / ਲੋਕ ਆਏ I / ਭਾਗ I ਹੈ"),
        ("বৃষ্টি হল৷ ভালো।। শেষ", "বৃষ্টি হল ৷ / ভালো ।। / শেষ"),
        ("“चलो|” वह चला।फिर", "“ चलो | ” / वह चला । / फिर"),
        ("ዝናብ ዘነበ:: ሰው መጣ፡፡ ጥሩ", "ዝናብ ዘነበ :: / ሰው መጣ ፡፡ / ጥሩ"),
        ("ᠨᠣᠮ\u202fᠢ ᠦᠵᠡ᠃ Oui\u202f!", "ᠨᠣᠮ\u202fᠢ ᠦᠵᠡ ᠃ / Oui !"),
        ("Note: Use a | B or c:: D.", "Note : Use a | B or c : : D ."),
    ],
)
def test_stops_as_people_type_them(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize("letter", [*"?!|^=+-@#:7'\"*~/&`", "||"])
def test_a_bible_shows_which_marks_are_letters(letter):
    tokenizer = Tokenizer.from_text(bible(letter))
    words = [word.replace("_", letter) for word in ("Bo_o", "_gelo", "gelo_", "de", "do_")]
    text = " ".join(words)
    assert shown(f"{text}, “{words[1]}.” Lo.", tokenizer) == f"{text} , “ {words[1]} . ” / Lo ."


def test_a_letter_is_one_only_where_the_bible_has_it():
    tokenizer = Tokenizer.from_text(bible("!", endings=".!", places="<"))
    assert shown("Bo !gelo! !Gelo de.", tokenizer) == "Bo !gelo ! / !Gelo de ."


def test_a_mark_can_be_both_a_letter_and_a_stop():
    verses = bible("?", endings="..?")
    known = next(w for w in " ".join(verses).split() if w.endswith("?,") and w.islower())[:-1]
    expected = f"Gelo? de {known} Lo bo ? / De gelo? ."
    assert shown(f"Gelo? de {known} Lo bo? De gelo?.", Tokenizer.from_text(verses)) == expected


def test_glottal_stops_do_not_pair_up_but_quotation_marks_do():
    text = "Bo 'gelo do' de, 'Lo."
    assert shown(text) != shown(text, Tokenizer.from_text(bible("'"))) == "Bo 'gelo do' de , 'Lo ."
    quoting = Tokenizer.from_text(bible("’", quotes="‘’"))
    assert shown("Bo: ‘Lo ’gelo do’ de.’", quoting) == "Bo : ‘ Lo ’gelo do’ de . ’"


def test_unicode_letters_in_the_bible_stand_for_the_marks_that_people_type():
    assert shown("Bo 'gelo do' de", Tokenizer.from_text(bible("ꞌ"))) == "Bo 'gelo do' de"
    assert shown("Bo ge?lo? De", Tokenizer.from_text(bible("ʔ"))) == "Bo ge?lo ? / De"


@pytest.mark.parametrize("stop", ["|", " /", "::", ":", "-"])
def test_a_bible_shows_its_stop(stop):
    tokenizer = Tokenizer.from_text(bible("", endings=[stop], quotes=("", "")))
    assert shown(f"Bo de{stop} Lo{stop}", tokenizer) == f"Bo de {stop.strip()} / Lo {stop.strip()}"


def test_a_dot_that_is_only_a_pause():
    verses = [verse.replace(",", ".") for verse in bible("", endings=":")]
    assert shown("Bo de. «Lo:» De:", Tokenizer.from_text(verses)) == "Bo de . « Lo : » / De :"


@pytest.mark.parametrize("quotes", ["“”", '""', "''", "`'", ("<<", ">>"), ("-", ""), ("—", "")])
def test_ordinary_punctuation_teaches_nothing(quotes):
    verses = bible("", endings="...?!;", quotes=quotes)
    assert Tokenizer.from_text(verses).get_config() == Tokenizer.from_text([]).get_config()


def test_trees_keep_add_and_take_away_letters():
    start = Tokenizer.from_config(
        json.loads(json.dumps(Tokenizer.from_text(bible("=")).get_config()))
    )
    text = "Bo ge=lo !nami de."
    adding = start.updated([Sentence(["Ti", "!gai", "."]), Sentence(["Ge", "ti", "."])])
    assert shown(text, adding) == "Bo ge=lo !nami de ."
    clitic = Sentence(["Ti", "=", "ta"], misc=["SpaceAfter=No", "SpaceAfter=No", "_"])
    assert shown(text, adding.updated([clitic])) == "Bo ge = lo !nami de ."


texts = st.text("ab A?!|'\"=-:.,7ʔկहः\n\u0301\u202fᠨ。", max_size=40)


@given(st.lists(texts, max_size=4), texts)
def test_any_text_can_be_learned_and_nothing_is_lost(verses, text):
    for tokenizer in (Tokenizer.from_text(verses * 9), Tokenizer()):
        written = "".join(sentence.text for sentence in tokenizer.split(text))
        assert "".join(written.split()) == "".join(map(nfc, text.split()))


def nfc(text):
    return unicodedata.normalize("NFC", text)


SAMPLE = """\
A Title
Dr. Lee said, 'It's 10:30 -- go (now)!' We paid $1,200.50 at www.a.org/b... Didn't we?
« Viens ! » Er ging. »Nein!« ¿Jas kebꞌ? K'o keb' achi, ta:ma ma˥˩ 'sy thie.
The wrapped
line goes on.

Τι λες; Ναι. Шёл дождь — сильный. Շունը քնեց: Լավ՝ այո։ צה"ל בָּרָא׃ می\u200cکند، چرا؟ نعم.
बारिश हुई| लोग भागे।बस॥ ዝናብ ዘነበ:: ጥሩ። ᠨᠣᠮ\u202fᠢ ᠦᠵᠡ᠃ 下雨了。“走吧！”好。 비가 온다. ฝนตก หนัก
Bo !gelo ge?lo? de 'gelo do' -a ba- mi=ta ||kha.
"""
# Add a line for each new version, and change none.
GOLDEN = {2: "4f9dd6eae45baf42"}


def test_splitting_changes_only_with_its_version():
    tokenizers = [Tokenizer(), *(Tokenizer.from_text(bible(letter)) for letter in "?!'-")]
    written = "".join(format_conllu(s) for t in tokenizers for s in t.split(SAMPLE))
    digest = hashlib.sha256(written.encode()).hexdigest()[:16]
    assert digest == GOLDEN.get(SPLITTING_VERSION), "raise SPLITTING_VERSION, as caches rest on it"
