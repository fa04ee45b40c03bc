"""Titles, licences and copyright holders. The notices here are model-written."""

import zipfile

import pytest

from tlstm_keras.corpus.bibles import forbids_commercial_use, forbids_derived_works, read_bible
from tlstm_keras.corpus.bibles.licences import credit_in
from tlstm_keras.support.credit import Credit

BOOK = "\\id MRK\n\\c 1\n\\p\n\\v 1 The boat came home.\n"
ADDRESS = "https://creativecommons.org/licenses/by-nd/4.0/"
NOTICE = f"© 2001, 2004 Harbour Press, Inc. Licensed under {ADDRESS}"
CREDIT = Credit("Good Words", "CC BY-ND 4.0", "Harbour Press, Inc")


@pytest.mark.parametrize(
    ("notice", "licence", "holder"),
    [
        ("Creative Commons Attribution-ShareAlike 4.0 License", "CC BY-SA 4.0", ""),
        ("Creative Commons Attribution-Noncommercial-No Derivatives", "CC BY-NC-ND", ""),
        ("Copyright (c) 1990-1995 by A. Reed, CC-BY-NC 3.0", "CC BY-NC 3.0", "A. Reed"),
        ("Copyright 2010 The Guild. All rights reserved.", "all rights reserved", "The Guild"),
        ("This text is in the Public Domain.", "public domain", ""),
        ("© 2020 The Guild\nBased on a text in the public domain", "", "The Guild"),
        ("Checked twice, in 2019", "", ""),
    ],
)
def test_notices(notice, licence, holder):
    assert credit_in(notice) == Credit("", licence, holder)


@pytest.mark.parametrize(
    ("licence", "no_derived_works", "no_commerce"),
    [
        ("CC BY-NC-ND 4.0", True, True),
        ("CC BY-ND", True, False),
        ("CC BY-NC-SA 3.0", False, True),
        ("CC BY-SA 4.0", False, False),
        ("all rights reserved", True, True),
        ("public domain", False, False),
        ("", False, False),
    ],
)
def test_what_a_licence_forbids(licence, no_derived_works, no_commerce):
    assert forbids_derived_works(licence) == no_derived_works
    assert forbids_commercial_use(licence) == no_commerce


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "Settings.xml",
            "<ScriptureText><FullName>Good Words</FullName>"
            f"<Copyright>&lt;p&gt;{NOTICE}&lt;/p&gt;</Copyright></ScriptureText>",
        ),
        (
            "metadata.xml",
            "<DBLMetadata><identification><name>Good Words</name></identification><agencies>"
            "<rightsHolder><abbr>HP</abbr><name>Harbour Press, Inc</name></rightsHolder></agencies>"
            f"<copyright><statement><p>See {ADDRESS}</p></statement></copyright></DBLMetadata>",
        ),
        (
            "copr.htm",
            "<title>Good Words </title><p>copyright © 2001 <a href='x'>Harbour Press, Inc</a><br />"
            f"Language: Sample</p><p>Under the\n<a href='{ADDRESS}'>usual terms</a></p>",
        ),
    ],
    ids=["Paratext", "DBL", "eBible"],
)
def test_a_file_beside_the_books(tmp_path, name, content):
    with zipfile.ZipFile(tmp_path / "bible.zip", "w") as archive:
        archive.writestr(name, content)
        archive.writestr("release/MRK.usfm", BOOK)
    assert read_bible(tmp_path / "bible.zip").credit == CREDIT


@pytest.mark.parametrize(
    ("content", "title"),
    [
        (BOOK.replace("\\c", f"\\rem {NOTICE}\n\\c"), ""),
        (BOOK.replace("MRK", f"MRK {NOTICE}"), ""),
        (f'<usx><book code="MRK"/><para style="rem">{NOTICE}</para><verse number="1"/>A</usx>', ""),
        (f'<usfx><book id="MRK"><rem>{NOTICE}</rem><v id="1"/>A</book></usfx>', ""),
        (
            f"<osis><header><work><title>Good Words</title><rights>{NOTICE}</rights></work>"
            '<work><title>Other</title></work></header><verse osisID="Mark.1.1">A</verse></osis>',
            "Good Words",
        ),
    ],
    ids=["rem", "id", "USX", "USFX", "OSIS"],
)
def test_a_notice_in_the_book(tmp_path, content, title):
    (tmp_path / "book").write_text(content, "utf-8")
    assert read_bible(tmp_path / "book").credit == Credit(title, CREDIT.licence, CREDIT.holder)


def test_a_published_file_is_known_by_its_content(data):
    assert read_bible(data / "bibles/nhi.txt").credit == Credit(
        "In Yancuic Tlahtolsintilil (2012)", "CC BY-NC-ND", "Wycliffe Bible Translators, Inc."
    )
