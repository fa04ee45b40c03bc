"""Folders, zips and Paratext projects. The verses here are model-written."""

import shutil

import pytest

from tlstm_keras.corpus import InputError
from tlstm_keras.corpus.bibles import read_bible


def book(code, text, chapter=1):
    return f"\\id {code}\n\\c {chapter}\n\\p\n\\v 1 {text}\n"


def settings(encoding):
    return f"<ScriptureText><Encoding>{encoding}</Encoding></ScriptureText>"


@pytest.fixture(params=["folder", "zip"])
def project(request, tmp_path):
    def write(files):
        for name, content in files.items():
            path = tmp_path / "ABC" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if request.param == "zip":
            return shutil.make_archive(tmp_path / "ABC", "zip", tmp_path, "ABC")
        return tmp_path / "ABC"

    return write


def test_books_are_read_at_any_depth_and_the_rest_is_named(project, tlstm):
    files = {
        "jonah.usfm": book("JON", "A fish."),
        "more/jonah 2.usfm": book("JON", "A prayer.", chapter=2),
        "more/letters/66JUD.ABC": book("JUD", "A letter."),
        "drafts/jonah.usfm": book("JON", "DRAFT"),
        "drafts/damaged.usfm": book("JON", "DRAFT \\f + OPEN"),
        "more/ruth.docx": "PK",
        "more/ruth.tsv": "RUT.1.1\tA field.\n",
    }
    status, output, errors = tlstm("verses", project(files))
    assert (status, output) == (0, "JON.1.1\tA fish.\nJON.2.1\tA prayer.\nJUD.1.1\tA letter.\n")
    assert all(name in errors for name in ("jonah.usfm", "damaged.usfm", "ruth.docx", "ruth.tsv"))


def test_a_damaged_book_in_a_subfolder_is_refused(project):
    with pytest.raises(InputError, match="b.usfm:4: "):
        read_bible(project({"a.usfm": book("JON", "A"), "NT/b.usfm": book("JUD", "B \\f + OPEN")}))


def test_links_are_followed_once(tmp_path):
    for name, code in [("OT", "JON"), ("NT", "JUD")]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "book.usfm").write_text(book(code, "Words."))
    (tmp_path / "OT/NT").symlink_to(tmp_path / "NT")
    (tmp_path / "NT/OT").symlink_to(tmp_path / "OT")
    assert list(read_bible(tmp_path / "OT").verses) == ["JON.1.1", "JUD.1.1"]


def test_unfinished_parts_do_not_stop_the_rest(project, tlstm):
    files = {
        "FRT.SFM": "\\id FRT\n\\p Preface \\f + \\ft OPEN\n\\c 1\n\\v one \\esb \\zodd x",
        "JON.SFM": book("JON", "A fish.").replace("\\c", "\\ip Jonah\\f + \\ft OPEN \\odd x\n\\c"),
        "MRK.SFM": "",
        "LUK.SFM": "\ufeff\r\n",
        "ACT.usx": "",
    }
    status, output, errors = tlstm("verses", project(files))
    assert (status, output) == (0, "JON.1.1\tA fish.\n")
    assert "MRK.SFM" in errors and "LUK.SFM" in errors


@pytest.mark.parametrize(
    ("number", "encoding", "text"),
    [
        (1252, "cp1252", "“Sí.”"),
        (1251, "cp1251", "Да."),
        (28592, "latin2", "Žije."),
        (1200, "utf-16", "Ŋa."),
    ],
)
def test_the_encoding_is_that_of_the_settings(project, number, encoding, text):
    content = book("JON", text).replace("\n", "\r\n").encode(encoding)
    path = project({"Settings.xml": settings(number), "JON.SFM": content})
    assert read_bible(path).verses == {"JON.1.1": text}


@pytest.mark.parametrize(
    ("number", "message"),
    [(1252, "JON.SFM:4: .* cp1252"), (99, "Settings.xml: .* 99 is not known")],
)
def test_an_encoding_that_does_not_fit_is_refused(project, number, message):
    content = book("JON", "\x81").encode("latin1")
    with pytest.raises(InputError, match=message):
        read_bible(project({"Settings.xml": settings(number), "JON.SFM": content}))


STYLESHEETS = {
    "custom.sty": r"""
        \Marker zname  # People.
        \StyleType Character
        \TextType VerseText
        \Marker ztodo
        \StyleType Character
        \TextProperties nonpublishable
        \Marker zsong
        \StyleType Paragraph
        \TextType VerseText
        \Marker ztitle
        \StyleType Paragraph
        \TextType Title
        \Marker wj
        \TextType Other
    """,
    "markers.ext": "\\marker zname\n\\category char\n\\marker ztodo\n\\category footnote\n"
    "\\marker zsong\n\\category versepara\n\\marker ztitle\n\\category sectionpara\n",
}


@pytest.mark.parametrize("name", STYLESHEETS)
def test_a_projects_own_markers_follow_its_stylesheet(project, name):
    text = "\\zname Ada\\zname* sang\\ztodo ASK\\ztodo*:\n\\ztitle A SONG\n\\zsong \\wj la la"
    usx = (
        '<usx><book code="JUD"/><para style="zsong"><verse number="1"/>la<char style="ztodo">ASK'
        '</char></para><para style="ztitle">A SONG</para></usx>'
    )
    path = project({name: STYLESHEETS[name], "JON.SFM": book("JON", text), "JUD.usx": usx})
    assert read_bible(path).verses == {"JON.1.1": "Ada sang: la la", "JUD.1.1": "la"}


def test_a_published_paratext_project(data):
    bible = read_bible(data / "formats/paratext/Tes")
    assert (len(bible.verses), bible.credit.title) == (21, "Test")
    assert bible.verses["MAT.2.1"] == "Chapter two, verse one."
