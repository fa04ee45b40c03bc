"""Finding the books of a translation in a folder or zip, and naming what is left out."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path, PurePath

from ...support.errors import InputError
from ...support.progress import log
from .markup import DIALECTS
from .metadata import is_metadata

USFM_SUFFIXES = (".usfm", ".sfm", ".ptx")
XML_SUFFIXES = (".usx", ".usfx", ".osis")
XML_ROOT = re.compile(rf"<(?:\w+:)?(?:{'|'.join(DIALECTS)})[\s>]")
_TEXT_SUFFIXES = (".tsv", ".csv", ".txt")
_BACKUP_ENDINGS = (".bak", ".old", ".orig", "~")
_ID_LINE = re.compile(r"\s*\\id\s+(\w{3})")
_HEAD_SIZE = 4096
# A whole Bible with word alignments is about 100 MB, and packs to a twentieth of that.
_MAX_UNPACKED = 256 << 20
_MAX_PACKING_RATIO = 100
_MAX_ENTRIES = 10_000
# With other compression methods, `zipfile` unpacks a whole block at once, however large it is.
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def head_of(path: Path) -> str:
    """Reads enough of a file to tell its format. Gives "" for a pipe, which cannot be reread."""
    if not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="ignore") as file:
        return file.read(_HEAD_SIZE)


def usfm_book(head: str) -> str | None:
    """Gives the code of the book that a USFM file starts with, or None if it is not USFM."""
    return match[1].upper() if (match := _ID_LINE.match(head)) else None


def scripture_files(folder: Path, name: str) -> list[Path]:
    """Lists the book files in `folder` at any depth, or else its one table or text file."""
    paths = [path for path in _files_in(folder) if not is_metadata(path)]
    books = [path for path in paths if _is_book(path)]
    if not books:
        books = [path for path in paths if path.suffix.lower() in _TEXT_SUFFIXES]
        if len(books) != 1:
            raise InputError(
                f"{folder}: expected USFM, USX, USFX, OSIS or CES files in it, or else one text "
                f"file or table, of which it has {len(books)}"
            )
    _name_others(name, (path.relative_to(folder) for path in sorted({*paths} - {*books})))
    return books


def _name_others(name: str, paths: Iterable[PurePath]) -> None:
    if names := ", ".join(map(str, paths)):
        log.info("%s: left out files that are no books in USFM or XML: %s", name, names)


def _files_in(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    files, visited = [], set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:  # A link leads back here.
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        files += [Path(parent, name) for name in names if not _is_hidden(name)]
    return sorted(files)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX"))


def _is_book(path: Path) -> bool:
    if path.name.lower().endswith(_BACKUP_ENDINGS):
        return False
    if path.suffix.lower() in (*USFM_SUFFIXES, *XML_SUFFIXES):
        return True
    # Paratext lets a project choose the suffix of its books.
    head = head_of(path)
    is_xml = path.suffix.lower() in (".xml", *_TEXT_SUFFIXES) and XML_ROOT.search(head)
    return bool(is_xml or usfm_book(head))


def unpack(path: Path, folder: str) -> None:
    """Extracts the files of a zip that may hold scripture into `folder`.

    `zipfile` never writes outside `folder`, or more than a file's declared size.
    """
    limit = min(_MAX_UNPACKED, max(1 << 20, _MAX_PACKING_RATIO * path.stat().st_size))
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [
                entry
                for entry in archive.infolist()
                if not (entry.is_dir() or any(map(_is_hidden, PurePath(entry.filename).parts)))
            ]
            wanted = [entry for entry in entries if _may_be_scripture(archive, entry)]
            if len(wanted) > _MAX_ENTRIES or sum(entry.file_size for entry in wanted) > limit:
                raise zipfile.BadZipFile("it would unpack to far more than a Bible")
            for entry in wanted:
                if entry.compress_type not in _SAFE_METHODS:
                    raise zipfile.BadZipFile("unusual compression: unpack it and give the folder")
                archive.extract(entry, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{path}: cannot read the zip file: {error}") from None
    _name_others(str(path), sorted(PurePath(entry.filename) for entry in {*entries} - {*wanted}))


def _may_be_scripture(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bool:
    path = PurePath(entry.filename)
    suffixes = (*USFM_SUFFIXES, *XML_SUFFIXES, *_TEXT_SUFFIXES, ".xml")
    if path.suffix.lower() in suffixes or is_metadata(path):
        return True
    if entry.compress_type not in _SAFE_METHODS:
        return False
    with archive.open(entry) as file:
        return usfm_book(file.read(_HEAD_SIZE).decode("utf-8-sig", "ignore")) is not None
