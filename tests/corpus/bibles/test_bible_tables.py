"""Tables, eBible files and plain text. The verses here are model-written."""

import csv
import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import InputError
from tlstm_keras.corpus.bibles import read_bible
from tlstm_keras.corpus.bibles.books import original_verses

ROWS = [
    ("MAT", 1, "1", "Zoë came, then left; we stayed."),
    ("MAT", 1, "2-3", '"Wait here, she said.'),
    ("MAT", 2, "1", 'I will be back."'),
    ("1JN", 1, "1", '"Good."'),
]
VERSES = {f"{book}.{chapter}.{verse}": text for book, chapter, verse, text in ROWS}
CLEAN = "".join(f"{key}\t{text}\n" for key, text in VERSES.items())
NAMES = {"MAT": "Matthew", "1JN": "1 John"}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def read(text, name="bible.txt"):
        (folder / name).write_bytes(text.encode())
        return read_bible(folder / name)

    return read


def saved(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + unicodedata.normalize("NFD", CLEAN).replace("\n", "\r\n\r\n"),
        "# A comment\n" + CLEAN.replace(" ", " \xa0") + "MAT.9.9\t\nMAT.9.10\n",
        CLEAN + CLEAN,
        CLEAN.replace("came, ", "came,\t"),
        CLEAN.replace("\t", " "),
        "".join(f"{b} {c}:{v} {text}\n" for b, c, v, text in ROWS),
        saved(reversed(VERSES.items())),
        saved([("Référence", "Texte"), *VERSES.items()], delimiter=";"),
        saved([(f"{NAMES[b]} {c}:{v}", text, "") for b, c, v, text in ROWS], delimiter="\t"),
        saved([("My Bible 2024", "", "", ""), (), ("Book", "Chapter", "Verse", "Text"), *ROWS]),
        saved([(n, {"MAT": 40, "1JN": 62}[b], *rest) for n, (b, *rest) in enumerate(ROWS, 1)]),
        saved(
            [("text", "verse", "notes", "chapter", "book")]
            + [(text, v, "NOTE", float(c), NAMES[b]) for b, c, v, text in ROWS],
            quoting=csv.QUOTE_ALL,
        ),
        saved((key, text.replace(" ", "\n", 1)) for key, text in VERSES.items()),
        saved([("text", "reference"), *((text, key) for key, text in VERSES.items())]),
        saved((text, key) for key, text in VERSES.items()).replace(",MAT", " , MAT"),
        "sep=;\n" + saved(ROWS, delimiter=";"),
    ],
)
def test_tables_as_people_save_them(read, text):
    assert list(read(text).verses.items()) == list(VERSES.items())


@pytest.mark.parametrize("delimiter", "|;,\t")
@pytest.mark.parametrize("header", ["", "book|chapter|verse|text|count|notes\n"])
def test_a_delimiter_in_one_verse_changes_no_other(read, delimiter, header):
    rows = "40|1|1|One.|1|\n40|1|2|Two | more.|2|\n40|1|3|Three.||\n40|1|4\n"
    verses = read((header + rows).replace("|", delimiter)).verses
    assert list(verses.values()) == ["One.", " ".join(f"Two {delimiter} more.".split()), "Three."]


@pytest.mark.parametrize(
    ("header", "message"), [("", "calls one of them"), ("ref|text|notes\n", ":3: this row has 4")]
)
def test_a_delimiter_that_may_be_in_either_of_two_columns_is_refused(read, header, message):
    with pytest.raises(InputError, match=message):
        read(header + "MAT.1.1|One.|NOTE\nMAT.1.2|Two|more.|NOTE\nMAT.1.3|Three.|NOTE\n")


@pytest.mark.parametrize("delimiter", "\t ")
def test_invisible_characters_in_a_reference_change_nothing(read, delimiter):
    text = "\u200fMAT 1:\u200e1\u200f|one\nMAT\u200b 1\u2060:2\ufeff|two\nMAT 1:3|...\n"
    assert read(text.replace("|", delimiter)).verses == {"MAT.1.1": "one", "MAT.1.2": "two"}


def test_commas_typed_into_a_csv_are_text(read):
    bible = read('MAT.1.1,He came, and said "go".\nMAT.1.2,We went.\n')
    assert list(bible.verses.values()) == ['He came, and said "go".', "We went."]


@pytest.mark.parametrize(
    "texts", [['"Go.', "He went.", 'Stay."'], ['"Go."', "He went.", "Yes."], ['"Go, now."', "A, b"]]
)
def test_quotation_marks_in_a_plain_tsv_are_text(read, texts):
    bible = read("".join(f"MAT.1.{n}\t{text}\n" for n, text in enumerate(texts, 1)))
    assert list(bible.verses.values()) == texts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "the rest of a verse\n", ":5: no verse reference"),
        ("MAT.1.x\tone\n" + CLEAN, ":1: no verse reference"),
        (CLEAN + "MAT.3.5-2\tone\n", ":5: no verse reference"),
        ("MAT,1,1,one\nMAT,1,02-Mar,two\nMAT,1,4,three\n", ":2: no verse reference"),
        ("Mateo 1:1\tuno\nMateo 1:2\tdos\n", ":1: .*English book names"),
        ("Mateo;1;1;uno\nMateo;1;2;dos\n", ":1: no verse reference"),
        ("1 One came.\n2 Two came.\n", ":1: no verse reference"),
        ("A line.\n" * 80 + CLEAN, ":1: no verse reference"),
        ('MAT.1.1,"one\nMAT.1.2,two"\nMAT.1.3,three\n', ":1: .*not closed"),
        ("MAT.1.1\tone\tuno\nMAT.1.2\ttwo\tdos\n", "calls one of them 'text'"),
        ("", "no verse has any text"),
    ],
)
def test_a_damaged_table_is_refused_and_never_read_as_plain_text(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_plain_text_is_one_sentence_a_line(read):
    bible = read("The boat came.\n\nJohn 3:16 was read  aloud.\nWe sang.\n12 men left.\n")
    assert not bible.numbered
    assert list(bible.verses) == ["1", "3", "4", "5"]
    assert bible.verses["3"] == "John 3:16 was read aloud."


def ebible_lines(texts):
    return [texts.get(verse, "") for verse in original_verses()]


JUDE = {("JUD", 1, 1): "one", ("JUD", 1, 2): "<range>", ("JUD", 1, 25): "last"}


def test_ebible_without_vref(read):
    text = "\n".join(ebible_lines(JUDE)) + "\n"
    expected = {"JUD.1.1-2": "one", "JUD.1.25": "last"}
    assert read(text).verses == read(text.rstrip()).verses == read(text + "\n").verses == expected
    for damaged in (text[1:], "\n" + text, text.lstrip()):
        with pytest.raises(InputError, match="each verse needs its line"):
            read(damaged)


def test_ebible_with_vref(tmp_path):
    (tmp_path / "vref.txt").write_text("RUT 1:1\nRUT 1:2\nRUT 1:3\nRUT 1:4\n")
    (tmp_path / "abc.txt").write_text("one\n\nthree\n<range>\n")
    expected = {"RUT.1.1": "one", "RUT.1.3-4": "three"}
    assert read_bible(tmp_path / "abc.txt").verses == read_bible(tmp_path).verses == expected


def test_the_shipped_numbering_is_that_of_vref(data):
    lines = (data / "formats/ebible/vref.txt").read_text().splitlines()
    assert [f"{book} {chapter}:{verse}" for book, chapter, verse in original_verses()] == lines


def test_the_command_prints_what_it_reads(tlstm, tmp_path):
    (tmp_path / "a.csv").write_bytes(saved(ROWS).encode())
    assert tlstm("verses", tmp_path / "a.csv") == (0, CLEAN, "")
    status, output, errors = tlstm("verses", tmp_path / "absent.usfm")
    assert (status, output) == (1, "")
    assert "absent.usfm: No such file" in errors


TEXTS = st.lists(st.text('ab",;|\t é1', max_size=8).map("w{}z".format), min_size=2, max_size=6)


@given(TEXTS, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_whatever_a_spreadsheet_saves_comes_back(read, texts, delimiter, quoting):
    rows = [("JHN", 3, n, text) for n, text in enumerate(texts, 1)]
    bible = read(saved(rows, delimiter=delimiter, quoting=quoting))
    assert list(bible.verses.values()) == [" ".join(text.split()) for text in texts]


@given(st.integers(0, len(CLEAN)), st.integers(0, 12), st.text('\t\n",;. 1-a', max_size=4))
def test_fuzzed_tables_stay_numbered_or_are_refused(read, start, length, inserted):
    try:
        bible = read(CLEAN[:start] + inserted + CLEAN[start + length :])
    except InputError as error:
        assert "bible.txt" in str(error)
    else:
        assert bible.numbered
        assert len(bible.verses) >= 2
