import itertools

from hypothesis import given
from hypothesis import strategies as st

import tlstm_keras as tk
from tlstm_keras.projection.clitics import Clitics, split_clitics
from tlstm_keras.projection.text import Text

NOUNS = ["homme", "eau", "ami", "oiseau", "arbre"]
STEMS = ["".join(letters) for letters in itertools.product("bdgkmnp", "aeiou", "lrst", "aeo")]


def test_a_piece_at_an_apostrophe_is_split_off_if_its_hosts_are_words():
    glottal = ["k'ax", "k'olik", "k'aslem", "k'ia", "k'ut"]
    clitics = Clitics([*NOUNS, *(f"l’{n}" for n in NOUNS), *(f"{n}'s" for n in NOUNS), *glottal])
    assert clitics.split("L’eau's") == ["L’", "eau", "'s"]
    assert clitics.split("k'olik") == ["k'olik"]


def test_the_endings_of_names_stay():
    names = [noun.capitalize() for noun in NOUNS]
    assert Clitics([*names, *(f"{name}'a" for name in names)]).split("Ami'a") == ["Ami'a"]


def test_a_letter_is_a_clitic_only_if_it_joins_most_words():
    def split(hosts):
        return Clitics([*STEMS, *STEMS, *(f"w{stem}" for stem in hosts)]).split(f"w{STEMS[0]}")

    assert split(STEMS) == ["w", STEMS[0]]
    assert split(STEMS[::4]) == [f"w{STEMS[0]}"]


@given(st.lists(st.lists(st.sampled_from([*NOUNS, "l'eau", "l'", "'", ".", "L'ami"]), min_size=1)))
def test_verses_and_sentences_keep_their_letters(verses):
    seen = " ".join([*NOUNS, *(f"l'{noun}" for noun in NOUNS)])
    text = Text.tokenize({str(k): v for k, v in enumerate([seen, seen, *map(" ".join, verses)])})
    split = split_clitics(text)
    assert [verse.count("l'") for verse in list(split.verses().values())[:2]] == [0, 5]
    for name in ("verse_starts", "sentence_starts"):
        before, after = (
            ["".join(t.words[a:b]) for a, b in itertools.pairwise(getattr(t, name))]
            for t in (text, split)
        )
        assert before == after


def test_real_languages(data):
    def clitics(code):
        return Clitics(Text.tokenize(tk.read_bible(data / f"bibles/{code}.tsv").verses).words)

    assert clitics("ar").letters == set("وفبل")
    assert not clitics("fa").letters
    assert {"l'", "qu'", "d'"} <= clitics("fr").proclitics
