"""USFM and the XML formats. The verses here are model-written."""

import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import InputError
from tlstm_keras.corpus.bibles import read_bible

VERSES = {
    "MRK.1.1": "The boat came home.",
    "MRK.1.2-3": "She said, “Sing low, sing long.”",
    "MRK.1.5": "First half, second half.",
    "MRK.2.1": "Nets 12 oars 4",
}
USFM = r"""\id MRK A sample
\h Mark
\mt1 TITLE
\ip INTRODUCTION
\c 1
\s1 HEADING
\r (PARALLEL 1:1)
\p
\v 1 The \w boat|strong="G1"\w*\f + \fr 1:1 \ft NOTE \fq QUOTE\f* \add \+w came|come\+w*\add* home.
\v 2-3 \vp 2\vp* She said,\x - \xo 1:2 \xt REFERENCE\x*
\q1 \wj “Sing low,\wj*
\q2 \wj sing~long.”\wj* \bdit (Job 3:4, 6; Ps. 5:6-7) \bdit*
\v 4
\v 5a First half, \fig CAPTION|src="a.png" size="col" ref="1:5"\fig*
\s1 HEADING
\p
\v 5b second half. \rq Isaiah\rq*
\c 2
\d PSALM TITLE
\p \v 1
\tr \tc1 Nets\tc2 12
\tr \tc1 oars\tc2 4
"""
USX = """<?xml version="1.0" encoding="utf-8"?>
<usx version="3.0"><book code="MRK" style="id">A sample</book><para style="mt1">TITLE</para>
<chapter number="1" style="c" sid="MRK 1"/><para style="s1">HEADING</para>
<para style="p"><verse number="1" style="v" sid="MRK 1:1"/>The <char style="w">boat</char><note
style="f"><char style="ft">NOTE</char></note> came home.<verse eid="MRK 1:1"/>
<verse number="2-3" style="v"/>She said,</para><para style="q1">“Sing<optbreak/>low,</para><para
style="q2">sing long.”</para><para style="p"><verse number="4"/><verse number="5a"/>First half,
<figure style="fig">CAPTION</figure></para><sidebar style="esb"><para style="p">ASIDE</para>
</sidebar><para style="p"><verse number="5b"/>second half.</para><chapter eid="MRK 1"/>
<chapter number="2"/><table><row style="tr"><cell style="tc1"><verse number="1"/>Nets</cell><cell
style="tc2">12</cell></row><row style="tr"><cell>oars</cell><cell>4</cell></row></table></usx>
"""
USFX = """<usfx><languageCode>eng</languageCode><book id="FRT"><p><v id="1"/>PREFACE</p></book>
<book id="MRK"><id id="MRK">A sample</id><h>Mark</h><p sfm="mt">TITLE</p><c id="1"/><s>HEADING</s>
<p><v id="1">1</v>The <w s="G1">boat</w><f caller="+">NOTE</f> came home.<ve/><v id="2-3"/>She
said,<x>REFERENCE</x></p><q>“Sing low,</q><p sfm="sp">SPEAKER</p><q level="2">sing long.”<ve/></q>
<p><v id="5"/>First half, second half.<ve/></p><c id="2"/><d>PSALM TITLE</d>
<p><v id="1"/>Nets 12 oars 4</p></book></usfx>
"""
OSIS = """<osis xmlns="http://www.bibletechnologies.net/2003/OSIS/namespace"><osisText>
<header><work><title>TITLE</title></work></header><div type="book" osisID="Mark">
<chapter osisID="Mark.1"><title>HEADING</title>
<verse osisID="Mark.1.1">The <w>boat</w><note>NOTE</note> came home.</verse>BETWEEN
<p><verse sID="a" osisID="Mark.1.2 Mark.1.3"/>She said,</p><lg><l><q sID="q" marker="“"/>Sing
low,</l><l>sing long.<q eID="q" marker="”"/><verse eID="a"/></l></lg><verse osisID="Mark.1.4"/>
<verse osisID="Mark.1.5!a">First half,</verse><verse osisID="Mark.1.5!b">second half.</verse>
</chapter><chapter osisID="Mark.2"><title type="psalm" canonical="true">PSALM TITLE</title>
<verse osisID="Work:Mark.2.1">Nets 12<lb/>oars 4</verse></chapter></div></osisText></osis>
"""
CES = """<?xml version="1.0" ?><cesDoc version="4"><cesHeader>TITLE</cesHeader><text><body>
<div id="b.MAR" type="book"><seg id="b.MAR.1.1" type="verse">
    The boat  came home.
</seg><seg id="b.MAR.1.2-3" type="verse">She said, &#8220;Sing low, sing long.”</seg>
<seg id="b.MAR.1.4" type="verse"/><seg id="b.MAR.1.5" type="verse">First half, second half.</seg>
<seg id="b.MAR.2.1" type="verse">Nets 12 oars 4</seg></div></body></text></cesDoc>
"""
SAMPLES = {"usfm": USFM, "usx": USX, "usfx": USFX, "osis": OSIS, "ces": CES}
LUKE = "\\id LUK\n\\c 1\n\\p\n\\v 1 Rain fell.\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")

    def read(content, name="book"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_bible(folder / name).verses

    return read


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text, method)
    return buffer.getvalue()


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_verses(read, name):
    assert read(SAMPLES[name]) == VERSES
    assert read("\ufeff" + SAMPLES[name].replace("\n", "\r\n")) == VERSES


@pytest.mark.parametrize(
    ("body", "verses"),
    [
        (r"\v 1 राम आया| सीता गई| \wj चलो|\wj*", {"1": "राम आया| सीता गई| चलो|"}),
        ("\\s1 HEADING\n\\v 1 one\n\\s5\n\\v 2 two", {"1": "one", "2": "two"}),
        ("\\d \\v 1 A song.\n\\q1 \\v 2 two", {"1": "A song.", "2": "two"}),
        ("\\v 1\n\\d A song.\n\\q1 \\v 2 two\n\\d BETH", {"1": "A song.", "2": "two"}),
        (r"\p one \v 2 two", {"1": "one", "2": "two"}),
        (r"\v1 one \v 2Two \v 3“three”", {"1": "one", "2": "Two", "3": "“three”"}),
        ("\\v 1\u200f-2 one \\v 3,4 two", {"1-2": "one", "3-4": "two"}),
        (r"\v 1-2a one \v 2b-3 two", {"1-3": "one two"}),
        (r"\v 1 one \v 1 one \v 2 two \v 2 more", {"1": "one", "2": "two more"}),
        (r"\v 1 \wj one \v 2 \zmine\*two too", {"1": "one", "2": "two too"}),
        (r'\v 1 \zaln-s |x-a="b"\*\w one|x-c="1"\w*\zaln-e\*, two', {"1": "one, two"}),
        (r"\v 1 one \fig A|b.png|col|||CAPTION|1:1\fig* two", {"1": "one two"}),
        (r"\v 1 At noon (about 12:00) // he left", {"1": "At noon (about 12:00) he left"}),
        (
            r"\v 1 We ate (it was 9:45) and (kl. 10:05) sl",
            {"1": "We ate (it was 9:45) and (kl. 10:05) sl"},
        ),
        (r"\v 1 हम (लगभग 9:45) आए। (मत्ती 3:4)", {"1": "हम (लगभग 9:45) आए।"}),
        (r"\v 1 As told (Mateo 3:4) at (7:30) so", {"1": "As told at (7:30) so"}),
        (r"\v 1 \w |ui\w* \w ||ae|x\w* \+w |ho\+w*", {"1": "|ui ||ae |ho"}),
        (r'\v 1 \w |ui|strong="G1"\w* \tl |a\tl* b', {"1": "|ui |a b"}),
        (
            r"\v 1 one \v 2-40 two \v 4 four \v 5 five",
            {"1": "one", "2-3": "two", "4": "four", "5": "five"},
        ),
        (r"\v 1 one \v 2 [2] \v 3 *** \v 4 — \v 5 144", {"1": "one", "5": "144"}),
        ("\\v 1 one\n\\q1 ...\n\\v 2a two \\v 2b …", {"1": "one", "2": "two"}),
        (
            "\\v \u200f1\u200b2 one \\v\u200e 13\u2060-\u200e14\ufeff two",
            {"12": "one", "13-14": "two"},
        ),
        ("\\v 1 one\n\\s A \\f + \\ft OPEN\n\\p two", {"1": "one two"}),
        (r'\v 1 \w one|strong="G1" two \add three', {"1": "one two three"}),
        ("\\v 1 one\n\\esb\n\\p ASIDE\n\\esbe\n\\p two", {"1": "one two"}),
    ],
)
def test_usfm_as_people_type_it(read, body, verses):
    assert read(f"\\id PSA\n\\c 3\n{body}") == {f"PSA.3.{n}": text for n, text in verses.items()}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LUKE + "\\v 2 a \\f + \\ft NOTE b\n\\v 3 c\\f + N\\f*", r"book:5: \\f is not closed"),
        (LUKE + "\\c 2\n\\p\n\\v Rain", "book:7: cannot read the verse reference 'LUK 2:Rain'"),
        ("\\c 1\n\\v 1 a", "must name its book"),
        (LUKE + "".join(f"\\v {n % 20 + 1} t{n}\n" for n in range(40)), "chapter number is"),
        ("\\id LUK\n\\c 1\n\\v 1\n", "no verse has any text"),
        (OSIS[:300], r"book:\d: damaged XML"),
        (CES[8:], "book:1: damaged XML"),
        ("<html><p>MAT 1:1</p></html>", "<html> is not the root"),
        ("<usx>" + "<char>" * 2000, "nested"),
        ('<?xml version="1.0" encoding="nonesuch"?><usx/>', "save the file as UTF-8"),
    ],
)
def test_damage_is_refused_with_its_place(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    "opener",
    [
        "f +",
        "x -",
        "fe +",
        "fm",
        "rq",
        "va",
        "vp",
        "pro",
        "fig",
        "xt",
        "ft",
        "+fv",
        "w a|b",
        "qt-s |A",
    ],
)
def test_a_marker_that_hides_text_must_be_closed(read, opener):
    marker = opener.split()[0].lstrip("+")
    with pytest.raises(InputError, match=rf"book:6: \\{marker} is not closed"):
        read(f"{LUKE}\\v 2 The sun\n\\q1 rose \\{opener} over the hill.\n\\v 3 It set.")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LUKE + "\\esb\n\\p ASIDE\n\\p Hard.\n\\v 2 a", r"book:5: \\esb is not closed"),
        (LUKE + "\\zmine Hard.\\zmine*", r"book:5: \\zmine is no marker of USFM"),
        (LUKE + "\\q1It was hard.", r"book:5: \\q1It is no marker of USFM"),
        (USX.replace('"q2"', '"zmine"'), r"\\zmine is no marker of USFM"),
        (LUKE + "\\v 2 b\n\\v 3 c\n\\v 1 d\n\\v 2 e", "book:7: .* a chapter number is missing"),
    ],
)
def test_what_may_or_may_not_be_verse_text_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_entities_neither_expand_nor_read_files(read, tmp_path):
    (tmp_path / "private").write_text("private")
    body = '<osis><verse osisID="Gen.1.1">&e;</verse></osis>'
    for doctype in (
        '[<!ENTITY d "aaaa"><!ENTITY e "&d;&d;&d;">]',
        f'[<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]',
        f'SYSTEM "{(tmp_path / "private").as_uri()}"',
    ):
        with pytest.raises(InputError, match="XML entity"):
            read(f"<!DOCTYPE osis {doctype}>{body}")


def test_a_paratext_project_as_folder_and_zip(read, tmp_path):
    files = {
        "ABC/43LUKABC.SFM": LUKE,
        "ABC/mark.SFM": USFM,
        "ABC/43LUKABC.BAK": LUKE.replace("Rain", "OLD"),
        "ABC/A9GLOABC.SFM": "\\id GLO\n\\c 1\n\\p \\v 1 GLOSSARY",
        "ABC/Settings.xml": "<ScriptureText/>",
        "ABC/hyphenatedWords.txt": "ra=in",
        "ABC/PrintDraft/43LUKABC-draft.SFM": LUKE.replace("Rain", "DRAFT"),
        "ABC/._43LUKABC.SFM": "\0\5",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    expected = [*VERSES.items(), ("LUK.1.1", "Rain fell.")]
    assert list(read_bible(tmp_path / "ABC").verses.items()) == expected
    assert list(read(zipped(files), "project.zip").items()) == expected


def test_zip_entries_stay_inside_and_small(read, tmp_path):
    outside = tmp_path / "outside.usfm"
    assert read(zipped({str(outside): LUKE, "../" * 9 + str(outside): LUKE}), "a.zip")
    assert not outside.exists()
    for content, message in (
        (zipped({"a.usfm": LUKE + " " * 5_000_000}), "far more than a Bible"),
        (zipped({"a.usfm": LUKE}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"a.usfm": LUKE})[:60], "cannot read the zip"),
        (zipped({"a.sfm": LUKE, "b.sfm": LUKE + "Hard."}), r"b.sfm:4: LUK.1.1 has other text"),
        (zipped({"a.png": ""}), "a.zip: expected USFM"),
        (zipped({"b.usfm": LUKE + "\\v x"}), r"a.zip.b.usfm:5: "),
    ):
        with pytest.raises(InputError, match=message):
            read(content, "a.zip")


def assert_read_or_refused(read, content, name="book"):
    try:
        verses = read(content, name)
    except InputError as error:
        assert name in str(error)
    else:
        assert all(text and text == " ".join(text.split()) for text in verses.values())


@pytest.mark.parametrize("name", SAMPLES)
@given(st.integers(0, 1200), st.integers(0, 40), st.text('\\|*+<>/"= \n1-avcfé', max_size=6))
def test_fuzzed_markup(read, name, start, length, inserted):
    text = SAMPLES[name]
    start %= len(text)
    assert_read_or_refused(read, text[:start] + inserted + text[start + length :])


@given(st.integers(0, 160), st.binary(min_size=1, max_size=4))
def test_fuzzed_zip(read, start, noise):
    content = zipped({"a.usfm": LUKE})
    assert_read_or_refused(read, content[:start] + noise + content[start + len(noise) :], "a.zip")


WRAPPERS = ["{}", "\\add {}\\add*", "\\w {}|x\\w*", "\n\\q1 {}", "{}\\f + \\ft NOTE\\f*"]
WRAPPERS += ["\n\\s HEADING\n\\p {}", "\\wj \\+nd {}\\+nd*\\wj*", "\\qt-s\\*{}\\qt-e\\*"]
WORDS = st.tuples(st.sampled_from(WRAPPERS), st.text("abé“.,(1ש", max_size=3).map("{}a".format))


@given(st.lists(st.lists(WORDS, min_size=1, max_size=5), min_size=1, max_size=4))
def test_usfm_keeps_all_words_and_nothing_else(read, verses):
    body = "".join(
        f"\n\\v {n} " + " ".join(wrapper.format(word) for wrapper, word in verse)
        for n, verse in enumerate(verses, 1)
    )
    expected = [" ".join(word for _, word in verse) for verse in verses]
    assert list(read("\\id JUD\n\\c 1\n\\p" + body).values()) == expected


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("usfm/LAM-eng-rv.usfm", 154),
        ("usfm/ACT-eng-t4t.usfm", 994),
        ("ces/Manx-PART.xml", 3994),
        ("usfx/chr-cherokee.usfx.xml", 7957),
        ("osis/eng-us-oeb.osis.xml", 11703),
    ],
)
def test_published_files(data, name, count):
    verses = read_bible(data / "formats" / name).verses
    assert len(verses) == count
    assert not set("\\|<>") & set("".join(verses.values()))


def test_published_usfm_agrees_with_another_extraction(data):
    ours = read_bible(data / "formats/usfm/1PE-hin-irv.usfm").verses
    theirs = read_bible(data / "bibles/hi.tsv").verses
    assert ours == {key: text for key, text in theirs.items() if key.startswith("1PE")}
