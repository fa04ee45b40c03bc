"""Reading a Bible in whatever format it comes: a file, a folder, a zip or a download."""

import dataclasses
import os
import re
import tempfile
import zipfile
import zlib
from pathlib import Path, PurePath

from ...support.credit import Credit
from ...support.errors import InputError
from ...support.progress import log
from ...support.storage import StrPath
from ...support.text_files import read_lines
from . import catalogue
from .bible import Bible, Passage, assemble, clean
from .ebible import read_ebible
from .licences import combined
from .markup import DIALECTS, read_xml
from .metadata import EBIBLE_NOTICE, credit_beside
from .tables import read_table

_USFM = (".usfm", ".sfm", ".ptx")
_XML = (".usx", ".usfx", ".osis")
_TEXT = (".tsv", ".csv", ".txt")
_OFFICE = (".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".rtf")
_USFM_START = re.compile(r"^\s*\\(?:id|c|v)\s", re.MULTILINE)
_XML_START = re.compile(r"\s*<(?!range>)(?:[?!]|[\w:]+(?:\s+[\w:]+=|/?>))")
_XML_ROOT = re.compile(rf"<(?:\w+:)?(?:{'|'.join(DIALECTS)})[\s>]")
# A whole Bible with word alignments is about 100 MB, and packs to a twentieth of that.
_MAX_UNPACKED = 256 << 20
_MAX_PACKING_RATIO = 100
_MAX_ENTRIES = 10_000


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
        return _read_files(name, _scripture_files(path), path)
    if path.suffix.lower() == ".zip" or path.is_file() and zipfile.is_zipfile(path):
        with tempfile.TemporaryDirectory() as folder:
            _unpack(path, folder)
            try:
                return _read_files(name, _scripture_files(Path(folder)), Path(folder))
            except InputError as error:
                raise InputError(str(error).replace(folder, name)) from None
    return _read_files(name, [path], path.parent)


def _read_translation(translation: catalogue.Translation) -> Bible:
    name, path = f"ebible:{translation.id}", catalogue.fetch(translation)
    notice = f"{name} ({translation.language}), licence: {translation.licence}"
    if translation.is_open:
        log.info(notice)
    else:
        log.warning("%s (check that it allows what you mean to do)", notice)
    return dataclasses.replace(_read_files(name, [path], path.parent), credit=translation.credit)


def _read_files(name: str, paths: list[Path], top: Path) -> Bible:
    passages: list[Passage] = []
    credits: list[Credit] = []
    for path in paths:
        head = _head(path)
        if (
            path.suffix.lower() in (*_XML, ".xml")
            or _XML_START.match(head)
            or _XML_ROOT.search(head)
        ):
            walk = read_xml(path)
            passages += walk.passages()
            credits.append(walk.credit())
            continue
        lines = list(read_lines(path))
        if path.suffix.lower() in _USFM or _USFM_START.search("\n".join(lines[:100])):
            from .usfm import read_usfm

            walk = read_usfm(str(path), lines)
            passages += walk.passages()
            credits.append(walk.credit())
        elif (rows := read_table(str(path), lines)) is not None:
            passages += rows
        elif (numbered_lines := read_ebible(path, lines)) is not None:
            passages += numbered_lines
            if entry := catalogue.identify("".join(f"{line}\n" for line in lines).encode()):
                credits.append(entry.credit)
        elif sentences := {str(n): s for n, s in enumerate(map(clean, lines), 1) if s}:
            return Bible(name, sentences, numbered=False)
    credit = combined([credit_beside(paths[0], top), *credits])
    return dataclasses.replace(assemble(name, passages), credit=credit)


def _head(path: Path) -> str:
    """Enough of a file to tell its format, and nothing of a pipe, which can be read only once."""
    if not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="ignore") as file:
        return file.read(4096)


def _may_be_scripture(path: PurePath) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) for part in path.parts)
    is_text = path.suffix.lower() in (*_USFM, *_XML, *_TEXT, ".xml")
    return not hidden and (is_text or path.name.lower() == EBIBLE_NOTICE)


def _scripture_files(folder: Path) -> list[Path]:
    """The books nearest the top of `folder`: Paratext keeps drafts of them further down."""
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if _may_be_scripture(path.relative_to(folder)) and path.is_file()
    ]
    books = [
        path
        for path in paths
        if path.suffix.lower() in (*_USFM, *_XML)
        or (head := _head(path)).lstrip().startswith("\\id ")
        or _XML_ROOT.search(head)
    ]
    if books:
        depth = min(len(path.parts) for path in books)
        return [path for path in books if len(path.parts) == depth]
    texts = [path for path in paths if path.suffix.lower() in _TEXT and path.name != "vref.txt"]
    if len(texts) != 1:
        raise InputError(
            f"{folder}: expected USFM, USX, USFX, OSIS or CES files in it, or else one text file "
            f"or table, of which it has {len(texts)}"
        )
    return texts


def _unpack(path: Path, folder: str) -> None:
    """Extracts what may be scripture. `zipfile` keeps to `folder` and to the declared sizes."""
    limit = min(_MAX_UNPACKED, max(1 << 20, _MAX_PACKING_RATIO * path.stat().st_size))
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [e for e in archive.infolist() if _may_be_scripture(PurePath(e.filename))]
            if len(entries) > _MAX_ENTRIES or sum(entry.file_size for entry in entries) > limit:
                raise zipfile.BadZipFile("it would unpack to far more than a Bible")
            for entry in entries:
                # The other methods unpack a block whole, however large it turns out.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile("unusual compression: unpack it and give the folder")
                archive.extract(entry, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{path}: cannot read the zip file: {error}") from None
