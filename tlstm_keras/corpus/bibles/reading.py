"""Reading a Bible in whatever format it comes: a file, a folder, a zip or a download."""

import dataclasses
import os
import re
import tempfile
import zipfile
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ...support.credit import Credit
from ...support.errors import InputError
from ...support.progress import log
from ...support.storage import StrPath
from ...support.text_files import read_lines
from . import catalogue, folders
from .bible import Bible, Passage, assemble, clean
from .ebible import read_ebible
from .licences import combined
from .markup import read_xml
from .metadata import credit_beside, encoding_beside, styles_beside
from .tables import read_table

_OFFICE = (".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".rtf")
_USFM_START = re.compile(r"^\s*\\(?:id|c|v)\s", re.MULTILINE)
_XML_START = re.compile(r"\s*<(?!range>)(?:[?!]|[\w:]+(?:\s+[\w:]+=|/?>))")


class _Content(NamedTuple):
    """What one file holds: verses, or else the `sentences` of plain text by line number."""

    passages: list[Passage]
    credit: Credit = Credit()
    sentences: dict[str, str] | None = None


def read_bible(spec: StrPath) -> Bible:
    """Reads a translation, and tells its format from its content.

    Args:
        spec: `ebible:<id or language code>`, or a file, folder or zip of USFM, USX, USFX, OSIS,
            CES XML, eBible line-per-verse text, TSV or CSV. A text file with no verse numbers is
            read as one sentence a line.
    """
    name = os.fspath(spec)
    if name.startswith("ebible:"):
        return _read_translation(catalogue.find(name.removeprefix("ebible:")))
    path = Path(name)
    if path.suffix.lower() in _OFFICE:
        raise InputError(f"{name}: save it as CSV or plain text, with the encoding UTF-8")
    if path.is_dir():
        return _read_folder(name, path)
    if path.suffix.lower() == ".zip" or path.is_file() and zipfile.is_zipfile(path):
        with tempfile.TemporaryDirectory() as folder:
            folders.unpack(path, folder)
            try:
                return _read_folder(name, Path(folder))
            except InputError as error:
                raise InputError(str(error).replace(folder, name)) from None
    return _bible_of(name, [_read_file(path, path.parent)], credit_beside(path, path.parent))


def _read_translation(translation: catalogue.Translation) -> Bible:
    name, path = f"ebible:{translation.id}", catalogue.fetch(translation)
    notice = f"{name} ({translation.language}), licence: {translation.licence}"
    if translation.is_open:
        log.info(notice)
    else:
        log.warning("%s (check that it allows what you mean to do)", notice)
    return _bible_of(name, [_read_file(path, path.parent)], translation.credit)


def _bible_of(name: str, contents: list[_Content], credit: Credit) -> Bible:
    credit = combined([credit, *(content.credit for content in contents)])
    if sentences := contents[0].sentences:
        return Bible(name, sentences, numbered=False, credit=credit)
    passages = [passage for content in contents for passage in content.passages]
    return dataclasses.replace(assemble(name, passages), credit=credit)


def _read_folder(name: str, folder: Path) -> Bible:
    """Reads all the books in a folder.

    Of two copies of a book, the one in the deeper folder is left out, because Paratext keeps drafts
    there.
    """
    paths = sorted(folders.scripture_files(folder, name), key=lambda path: len(path.parts))
    contents: list[_Content] = []
    drafts, empty = [], []
    for _, level in groupby(paths, key=lambda path: len(path.parts)):
        above = {passage.reference[:2] for content in contents for passage in content.passages}
        for path in level:
            content, copied = _read_new_books(path, folder, above)
            contents.append(content)
            if copied:
                drafts.append(f"{', '.join(sorted(copied))} in {path.relative_to(folder)}")
            elif not (content.sentences or any(p.text.strip() for p in content.passages)):
                empty.append(str(path.relative_to(folder)))
    if drafts:
        log.warning("%s: left out second copies of books: %s", name, "; ".join(drafts))
    if empty:
        log.info("%s: found no verses in %s", name, ", ".join(empty))
    return _bible_of(name, contents, credit_beside(paths[0], folder))


def _read_new_books(
    path: Path, top: Path, chapters: set[tuple[str, int]]
) -> tuple[_Content, set[str]]:
    """Reads a file, but for the books that repeat any of `chapters`, whose codes it also gives."""
    try:
        content = _read_file(path, top)
    except InputError:
        # A damaged draft is skipped if the book itself has been read.
        code = folders.usfm_book(folders.head_of(path))
        if code and any(book == code for book, _ in chapters):
            return _Content([]), {code}
        raise
    filled = [passage for passage in content.passages if passage.text.strip()]
    copied = {passage.reference.book for passage in filled if passage.reference[:2] in chapters}
    new = [passage for passage in filled if passage.reference.book not in copied]
    return content._replace(passages=new), copied


def _read_file(path: Path, top: Path) -> _Content:
    """Reads one file of any format, with the settings in its folder or those above, up to `top`."""
    head, suffix = folders.head_of(path), path.suffix.lower()
    is_xml = _XML_START.match(head) or folders.XML_ROOT.search(head)
    if is_xml or suffix in (*folders.XML_SUFFIXES, ".xml"):
        if path.is_file() and not head.strip():
            return _Content([])
        walk = read_xml(path, styles_beside(path, top))
    else:
        is_book = suffix in folders.USFM_SUFFIXES or folders.usfm_book(head)
        lines = _lines(path, encoding_beside(path, top) if is_book else "utf-8")
        if not (is_book or _USFM_START.search("\n".join(lines[:100]))):
            return _read_text(path, lines)
        from .usfm import read_usfm  # usfmtc is slow to import.

        walk = read_usfm(str(path), lines, styles_beside(path, top))
    return _Content(walk.passages(), walk.credit())


def _read_text(path: Path, lines: list[str]) -> _Content:
    if (rows := read_table(str(path), lines)) is not None:
        return _Content(rows)
    if (passages := read_ebible(path, lines)) is not None:
        published = catalogue.identify("".join(f"{line}\n" for line in lines).encode())
        return _Content(passages, published.credit if published else Credit())
    return _Content([], sentences={str(n): s for n, s in enumerate(map(clean, lines), 1) if s})


def _lines(path: Path, encoding: str) -> list[str]:
    if encoding == "utf-8":
        return list(read_lines(path))
    try:
        return path.read_text(encoding).split("\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}:{line}: this is not in the encoding {encoding}, which Settings.xml names"
        ) from None
