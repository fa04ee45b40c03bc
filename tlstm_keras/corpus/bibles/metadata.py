"""Reading a translation's credit, encoding and own markers from the files beside its books."""

import codecs
import html
import re
from pathlib import Path, PurePath

from ...support.credit import Credit
from ...support.errors import InputError
from .licences import combined, credit_in
from .walk import Role

_PARATEXT_SETTINGS, _BUNDLE_METADATA, _EBIBLE_NOTICE = "settings.xml", "metadata.xml", "copr.htm"
_STYLESHEET_SUFFIXES = (".sty", ".ext")
_STYLE_FIELD = re.compile(r"^[ \t]*\\(\w+)[ \t]+([^#\n]*)", re.MULTILINE)
# Windows code pages that Python does not know by their numbers.
_CODE_PAGES = {"1200": "utf-16", "10000": "mac-roman", "20127": "ascii", "20866": "koi8-r"} | {
    str(28590 + part): f"iso8859-{part}" for part in range(1, 16)
}
_LINK = re.compile(r"""<a\s[^<>]*?(creativecommons\.org/[^"'<>\s]*)[^<>]*>""", re.IGNORECASE)
_LINE_BREAK = re.compile(r"</?(?:p|br|div|li|h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")


def is_metadata(path: PurePath) -> bool:
    """Whether a file is one that describes the books beside it."""
    names = (_PARATEXT_SETTINGS, _BUNDLE_METADATA, _EBIBLE_NOTICE, "vref.txt")
    return path.name.lower() in names or path.suffix.lower() in _STYLESHEET_SUFFIXES


def encoding_beside(book: Path, top: Path) -> str:
    """Gives Python's name for the encoding in Paratext's settings, or else `utf-8`."""
    settings = _find_beside(book, top, _PARATEXT_SETTINGS)
    name = _element(_read(settings), "Encoding").strip() or "utf-8"
    try:
        return codecs.lookup(_CODE_PAGES.get(name, f"cp{name}" if name.isdigit() else name)).name
    except LookupError:
        raise InputError(
            f"{settings}: the encoding {name} is not known: convert the project to UTF-8"
        ) from None


def styles_beside(book: Path, top: Path) -> dict[str, Role]:
    """Reads the role of each marker from `custom.sty`, other stylesheets or `markers.ext`."""
    sheets = [path for path in _beside(book, top) if path.suffix.lower() in _STYLESHEET_SUFFIXES]
    markers: dict[str, dict[str, str]] = {}
    # A later entry amends an earlier one, so the nearest custom.sty comes last.
    sheets.sort(key=lambda path: (path.name.lower() == "custom.sty", len(path.parts)))
    for sheet in sheets:
        fields: dict[str, str] = {}
        for field, value in _STYLE_FIELD.findall(_read(sheet)):
            if field.lower() == "marker":
                fields = markers.setdefault(value.strip(), {})
            else:
                fields[field.lower()] = value.strip().lower()
    return {marker: _role(fields) for marker, fields in markers.items()}


def _role(style: dict[str, str]) -> Role:
    if category := style.get("category"):
        is_paragraph = not category.endswith(("char", "note", "reference"))
        is_verse_text = category in ("versepara", "list", "char", "listchar")
    else:
        is_paragraph = style.get("styletype") == "paragraph"
        is_verse_text = (
            style.get("texttype", "versetext") == "versetext"
            and style.get("styletype") != "note"
            and "nonpublishable" not in style.get("textproperties", "")
        )
    if is_paragraph:
        return Role.BLOCK if is_verse_text else Role.HEADING
    return Role.INLINE if is_verse_text else Role.NOTE


def credit_beside(book: Path, top: Path) -> Credit:
    """Reads the credit in Paratext's settings, a DBL bundle's metadata or eBible's `copr.htm`."""
    settings, bundle, page = (
        _read(_find_beside(book, top, name))
        for name in (_PARATEXT_SETTINGS, _BUNDLE_METADATA, _EBIBLE_NOTICE)
    )
    holder = _element(bundle, "rightsHolder")
    # Paratext stores its notice as escaped HTML.
    paratext_notice = html.unescape(_element(settings, "Copyright"))
    return combined(
        [
            credit_in(_plain(page), _plain(_element(page, "title"))),
            Credit(holder=_plain(_element(holder, "name") or holder)),
            credit_in(
                _plain(_element(bundle, "copyright")),
                _plain(_element(_element(bundle, "identification"), "name")),
            ),
            credit_in(_plain(paratext_notice), _plain(_element(settings, "FullName"))),
        ]
    )


def _find_beside(book: Path, top: Path, name: str) -> Path | None:
    """Finds the nearest file called `name`, ignoring case, from the book's folder up to `top`."""
    return next((path for path in _beside(book, top) if path.name.lower() == name), None)


def _beside(book: Path, top: Path) -> list[Path]:
    folders = [folder for folder in book.parents if folder.is_relative_to(top)]
    paths = (path for folder in folders for path in sorted(filter(is_metadata, folder.glob("*"))))
    return [path for path in paths if path.is_file()]


def _read(path: Path | None) -> str:
    return path.read_text("utf-8-sig", errors="replace") if path else ""


def _element(markup: str, tag: str) -> str:
    """Gives the content of the first such element.

    It uses no XML parser, so that a fault in a metadata file cannot stop the Bible from being read.
    """
    start = re.search(rf"<{tag}(?:\s[^<>]*)?(?<!/)>", markup)
    return markup[start.end() :].partition(f"</{tag}>")[0] if start else ""


def _plain(markup: str) -> str:
    """Turns HTML into text with one paragraph a line, and keeps the addresses of licence links."""
    text = _LINE_BREAK.sub("\n", _LINK.sub(r"\n\1\n", " ".join(markup.split())))
    return html.unescape(_TAG.sub("", text)).strip()
