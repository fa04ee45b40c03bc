import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import InputError, read_sentences
from tlstm_keras.corpus.field.columns import aligned_words

STORY = r"""\_sh v3.0  400  Text
\id The dog / Kanu

\ref 001
\ELANBegin 00:01:02.500
\ELANEnd 64.25
\ELANParticipant Ana
\t "Kanuma    tupeni
\m kanu -ma   tupe  =ni
\g dog  -PL   house =in
\p n    -sfx  n     =post

\t nisali."
\m ni-  sal        -i
\g 3PL- lie down   -PST
\p pfx- v.itr      -sfx

\f "The dogs lay down
in the house."
\nt Told twice.

\ref 002
\t Ee. Ee.
"""


def test_a_sentence_that_is_wrapped_over_two_blocks(read):
    first, second = read(STORY)
    assert first.text == '"Kanuma tupeni nisali."'
    assert first.words == ('"', "Kanuma", "tupe", "ni", "nisali", ".", '"')
    assert first.tags == ("PUNCT", "NOUN", "NOUN", "ADP", "VERB", "PUNCT", "PUNCT")
    assert first.feats[4] == "Number=Plur|Person=3|Tense=Past"
    assert first.misc[4] == "Gloss=lie-down|MGloss=3PL-lie.down-PST|MSeg=ni-sal-i|SpaceAfter=No"
    assert first.translations() == {"und": '"The dogs lay down in the house."'}
    assert [first.comment(key) for key in ("sent_id", "speaker_id", "sent_timecode")] == [
        "The_dog_Kanu-001",
        "Ana",
        "62500, 64250",
    ]
    assert first.interlinear and first.place(3).endswith("story.txt:4")
    assert second.words == ("Ee", ".", "Ee", ".")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.partition("\n")[2].replace("\n\n", "\n"),
    ],
)
def test_the_way_of_saving_changes_nothing(read, saved):
    def content(text):
        return [(s.words, s.tags, s.misc, s.other_lines) for s in read(text)]

    assert content(saved(STORY)) == content(STORY)


MORPHEME = st.text("aŋʔé𐐀", min_size=1, max_size=4)


@given(
    st.lists(st.lists(MORPHEME, min_size=1, max_size=3), min_size=1, max_size=5),
    st.sampled_from([len, lambda text: len(text.encode())]),
)
def test_columns_of_bytes_or_characters_need_no_hyphens(words, width):
    def line(cells, size):
        return "".join(cell + " " * (size - width(cell)) for cell in cells)

    text = "".join(line(["".join(word)], 20 * len(word)) for word in words)
    morphemes = [part for word in words for part in word]
    lines = {"morpheme": line(morphemes, 20), "gloss": line([f"{m} x" for m in morphemes], 20)}
    found, matched = aligned_words(text, lines)
    assert matched
    assert [[m.form for m in word.morphemes] for word in found] == words
    assert all(m.gloss == f"{m.form} x" for word in found for m in word.morphemes)


def test_lines_that_were_typed_without_columns(read):
    text = "\\tx kanu-ma tupe=ni sali\n\\ge dog-PL house=in sleep\n\\ft A.\n\\tx ee\n\\ft B.\n"
    first, second = read(text)
    assert (first.words, first.glosses()) == (
        ("kanu-ma", "tupe", "ni", "sali"),
        ("dog", "house", "in", "sleep"),
    )
    assert second.translations() == {"und": "B."}


def test_a_line_that_does_not_fit_is_left_out_and_named(read, caplog):
    (sentence,) = read("\\ref a\n\\tx kanu tupe sali\n\\ps n v\n")
    assert sentence.tags is None
    assert "story.txt:1: a line of analysis does not line up" in caplog.text


def test_marks_that_the_language_spells_with_stay_in_their_words(read):
    (sentence,) = read("\\ref a\n\\tx ka:nu sa: (tupe) kanu(m) 'a' ee?\n\\ps n v n n n intj\n")
    assert sentence.words == ("ka:nu", "sa:", "(", "tupe", ")", "kanu(m)", "'a'", "ee", "?")


def test_unknown_markers(read):
    text = "\\n 1\n\\aa kanu sali\n\\bb dog sleep\n\\cc The dog sleeps.\n"
    with pytest.raises(InputError, match="(?s)story.txt:1: .*--tier text=NAME.*aa: kanu sali"):
        read(text)
    (sentence,) = read(text, text=["\\aa"], gloss=["bb"], translation=["cc:en"], id=["n"])
    assert sentence.glosses() == ("dog", "sleep")
    assert sentence.translations() == {"en": "The dog sleeps."}
    assert read(STORY, pos=["none"])[0].xpos is None


VALUE = st.text('ab é́-=|\\_.,"?*#/1P\t\u00a0\u2028', max_size=12)


@given(st.lists(st.tuples(st.sampled_from(["ref", "tx", "mb", "ge", "ps", "ft", "id"]), VALUE)))
def test_any_fields_give_valid_sentences(tmp_path_factory, valid, fields):
    path = tmp_path_factory.getbasetemp() / "fields.txt"
    path.write_text("\\tx a\n" + "".join(f"\\{m} {value}\n" for m, value in fields), "utf-8")
    valid(list(read_sentences(path, "toolbox")))
