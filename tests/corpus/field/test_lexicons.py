import csv
import io
import re
import unicodedata
import zipfile
from xml.sax.saxutils import escape

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tlstm_keras.corpus import InputError
from tlstm_keras.corpus.categories import Categories
from tlstm_keras.corpus.lexicon import Entry, read_lexicon, write_word_table


@pytest.fixture
def lexicon(tmp_path):
    def read(content, name="lexicon.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_lexicon(tmp_path / name)

    return read


def form(text, language="qaa"):
    return f'<form lang="{language}"><text>{text}</text></form>'


LIFT = f"""<lift version="0.13">
<entry id="v"><lexical-unit>{form("zal")}</lexical-unit>
<relation type="_component-lexeme" ref="s"><trait name="variant-type" value="Dialect"/></relation>
</entry>
<entry id="s"><lexical-unit>{form("sal")}{form("sal.wav", "qaa-Zxxx-x-audio")}</lexical-unit>
<citation>{form("sa<span lang='en'>li</span>")}</citation><variant>{form("sar")}</variant>
<sense><grammatical-info value="Intransitive verb"/>
<gloss lang="eng"><text>sleep; lie</text></gloss>
<example>{form("sali kanu")}</example><subsense><grammatical-info value="Noun"/></subsense></sense>
</entry>
<entry><lexical-unit>{form("ni")}</lexical-unit><trait name="morph-type" value="enclitic"/>
<sense><grammatical-info value="Postposition"/><definition>{form("en", "es")}</definition></sense>
</entry>
<entry><lexical-unit>{form("ke- -an")}</lexical-unit><trait name="morph-type" value="circumfix"/>
</entry>
<entry dateDeleted="2020-01-01"><lexical-unit>{form("gone")}</lexical-unit></entry>
</lift>"""


def test_lift(lexicon):
    sleep = {"tags": ("VERB", "NOUN"), "lemma": "sali", "glosses": {"en": ("sleep", "lie")}}
    *entries, prefix, suffix = lexicon(LIFT)
    assert entries == [
        Entry("zal", kind="stem", **sleep),
        Entry("sal", kind="stem", **sleep),
        Entry("sar", kind="stem", **sleep),
        Entry("sali", kind="word", **sleep),
        Entry("ni", ("ADP",), "ni", {"es": ("en",)}, "enclitic"),
    ]
    assert [(e.form, e.kind) for e in (prefix, suffix)] == [("ke", "prefix"), ("an", "suffix")]


def test_mdf(lexicon, caplog):
    entries = lexicon(
        "\\lx kanu\n\\ps n:poss\n\\ge wild_dog ; wolf\n\\gn perro\n\\de a long\ndescription of it\n"
        "\\va kano\n\\pl kanuma\n\\se kanu tupe\n\\ps n\n\\de kennel\n\n"
        "\\lx -ma\n\\ps zzz\n\\ge PL\n\n\\lx -sal\n\\ps vi\n\\ge sleep\n\n\\lx gano\n\\mn kanu\n"
    )
    assert [(e.form, e.kind, e.lemma, *e.tags) for e in entries] == [
        ("kanu", "stem", "kanu", "NOUN"),
        ("kano", "stem", "kanu", "NOUN"),
        ("kanuma", "word", "kanu", "NOUN"),
        ("kanu tupe", "word", "kanu tupe", "NOUN"),
        ("ma", "suffix", "ma"),
        ("sal", "stem", "sal", "VERB"),
        ("gano", "stem", "kanu", "NOUN"),
    ]
    assert entries[0].glosses == {"en": ("wild dog", "wolf"), "und": ("perro",)}
    assert "no UPOS tag: zzz." in caplog.text


@pytest.mark.parametrize(
    "table",
    [
        "kañu\tNOUN\nsali\tVERB AUX\tsal\n",
        "\ufeffWord;Tag;Lemma\r\nkañu;noun;\r\n;;\r\nsali ;verb, aux;sal\r\n",
        'My words\n\n"lemma","POS","form"\n"","n","kañu"\n"sal","v/aux","sali"\n',
        "# comment\nkan\u0303u NOUN\nsali v|aux sal",
        "kañu\tn\u00a0\nsali\tv;aux\tsal\n".encode("utf-16"),
        "n\tkañu\nv,aux\tsali\tsal\n",
        "Kanu;Part of speech;Lemma\nkañu;n\nsali;v/aux;sal\n",
        "kañu\tn\nsali\tv,aux\tsal\nword\ttag\tlemma\n",
    ],
)
def test_tables(lexicon, table):
    assert lexicon(table) == [Entry("kañu", ("NOUN",)), Entry("sali", ("VERB", "AUX"), "sal")]


def test_our_guess_is_never_taken_for_a_tag(lexicon, caplog):
    assert lexicon("word\ttag\tlemma\tguess\nkanu\t\t\tNOUN\n") == []
    assert "has no entries" in caplog.text
    assert lexicon("kanu\t\tNOUN\nee\t\tINTJ\nsali\tv\t\n") == [Entry("sali", ("VERB",))]


def test_a_typed_quotation_mark_is_a_letter(lexicon):
    assert [e.form for e in lexicon('"a\tn\nka"\tv\n"\tPUNCT\n')] == ['"a', 'ka"', '"']


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tn\nkañu\tn\n".encode("cp1252"), ":2: this is not UTF-8"),
        ("word\tguess\na\tNOUN\n", ":1: the table needs the columns"),
        ("a\tn\n#NAME?\tn\n", ":2: the spreadsheet has put #NAME?"),
        ("a\tn\n????\tn\n", ":2: letters of .* were lost"),
        ("a\tn\n\tn\n", ":2: this row has a tag but no word"),
        ("kanu\nsali\n", ":1: expected a LIFT"),
        ("\\ref 1\n\\tx kanu\n", ":1: .*pass as --text"),
        ('<!DOCTYPE lift [<!ENTITY e "x">]><lift/>', ":1: the XML entity"),
        (b"PK\x03\x04cut", ": cannot read this as a spreadsheet"),
    ],
)
def test_refusals(lexicon, content, message):
    with pytest.raises(InputError, match=f"lexicon.txt{message}"):
        lexicon(content)


def as_xlsx(rows):
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    cell = '<c t="inlineStr"><is><t>{}</t></is></c>'
    cells = "".join(f"<row>{''.join(cell.format(escape(c)) for c in row)}</row>" for row in rows)
    link = '<Relationships><Relationship Id="r" Type="{}/{}" Target="{}"/></Relationships>'
    parts = {
        "_rels/.rels": link.format(links, "officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook {space} xmlns:r="{links}"><sheets>'
        '<sheet name="a" sheetId="1" r:id="r"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": link.format(links, "worksheet", "worksheets/a.xml"),
        "xl/worksheets/a.xml": f"<worksheet {space}><sheetData>{cells}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


WORD = st.text("aé'\"=+-@[],;1 TRUE", min_size=1, max_size=5).filter(lambda w: w == w.strip())


@given(st.lists(WORD, min_size=1, max_size=6), st.sampled_from(["\t", ",", ";", "xlsx"]))
@example(["-ka", "=ni", "'a", "TRUE", "falso", "1-2", "mar3", "[a]", "[-a]", "word", "#a"], ",")
@example([";", ";"], ",")
def test_the_word_table_comes_back_from_a_spreadsheet(tmp_path_factory, words, saved_as):
    file = io.StringIO()
    write_word_table([(word, "VERB", 2, "=1+1, @a") for word in [*words, "untagged"]], file)
    assert file.getvalue().startswith("\ufeffword\ttag\tlemma\tguess\tcount\texample\n")
    rows = list(csv.reader(io.StringIO(file.getvalue()[1:]), delimiter="\t"))
    for row in rows[1:-1]:
        assert not re.match(r"[-=+@'\d]|(?i:true|falso)$|mar3", row[0]) and row[5][0] == "["
        row[1] = "n"
    csv.writer(text := io.StringIO(), delimiter=saved_as[0]).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "words"
    path.write_bytes(as_xlsx(rows) if saved_as == "xlsx" else text.getvalue().encode())
    expected = [Entry(unicodedata.normalize("NFC", word), ("NOUN",)) for word in words]
    assert read_lexicon(path) == expected


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("Transitive verb", "VERB"),
        ("v.tr", "VERB"),
        ("n:poss", "NOUN"),
        ("n5", "NOUN"),
        ("poss.pron", "PRON"),
        ("n_Npr", "PROPN"),
        ("Verbal noun", "NOUN"),
        ("preposición", "ADP"),
        ("Сущ.", "NOUN"),
        ("kata kerja", "VERB"),
        ("Pcle", "PART"),
        ("propn", "PROPN"),
        ("conj", "CCONJ SCONJ"),
        ("v>n", "NOUN"),
        ("verb suffix", ""),
        ("n/zzz", ""),
        ("<Not Sure>", ""),
    ],
)
def test_default_categories(name, tags):
    assert Categories().tags(name) == tuple(tags.split())


def test_the_printed_table_can_be_edited_and_passed_back(tlstm, tmp_path):
    text, table, lift = tmp_path / "a.txt", tmp_path / "table.csv", tmp_path / "a.lift"
    text.write_text("\\ref 1\n\\tx ka ka sa\n\\ps zzz zzz Noun\n")
    lift.write_text(LIFT, "utf-8")
    _, output, _ = tlstm("categories", text, lift)
    assert output.startswith("\ufeffcategory\tupos\tcount\nzzz\t\t2\nNoun\tNOUN\t2\n")
    table.write_text(output.replace("zzz\t", "zzz\tpart").replace("\t", ";"), "utf-8")
    assert "zzz\tPART\t2" in tlstm("categories", text, "--categories", table)[1]
    table.write_text("zzz,NOUM\n")
    assert "table.csv:1: NOUM is not a UPOS tag" in tlstm("categories", "--categories", table)[2]
    table.write_text(tlstm("categories")[1], "utf-8")
    assert Categories.read(table).table() == Categories().table()


@pytest.mark.parametrize(
    ("name", "lemma"),
    [("apalai.lift", "kakoxi"), ("tuwari.lift", "totolo"), ("daakaka-dictionary.sfm", "aba")],
)
def test_real_lexicons(data, name, lemma):
    entries = read_lexicon(data / "formats/field" / name)
    assert lemma in {entry.lemma for entry in entries}
    assert sum(bool(entry.tags) for entry in entries) > 0.85 * len(entries)
