"""What the files beside a translation's books say of it: title, licence and encoding."""

import html
import re
from pathlib import Path

from ...support.credit import Credit
from .licences import combined, credit_in

PARATEXT_SETTINGS, BUNDLE_METADATA, EBIBLE_NOTICE = "settings.xml", "metadata.xml", "copr.htm"
_LINK = re.compile(r"""<a\s[^<>]*?(creativecommons\.org/[^"'<>\s]*)[^<>]*>""", re.IGNORECASE)
_LINE_BREAK = re.compile(r"</?(?:p|br|div|li|h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")


def credit_beside(book: Path, top: Path) -> Credit:
    """The credit in Paratext's settings, a DBL bundle's metadata or eBible's copyright page."""
    settings, bundle, page = (
        _read(find_beside(book, top, name))
        for name in (PARATEXT_SETTINGS, BUNDLE_METADATA, EBIBLE_NOTICE)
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


def find_beside(book: Path, top: Path, name: str) -> Path | None:
    """The nearest file called `name`, in any case, from the book's folder up to `top`."""
    for folder in book.parents:
        if not folder.is_relative_to(top):
            break
        for path in folder.glob("*"):
            if path.name.lower() == name and path.is_file():
                return path
    return None


def _read(path: Path | None) -> str:
    return path.read_text("utf-8-sig", errors="replace") if path else ""


def _element(markup: str, tag: str) -> str:
    """The content of the first such element. No fault in these files may stop the reading."""
    start = re.search(rf"<{tag}(?:\s[^<>]*)?(?<!/)>", markup)
    return markup[start.end() :].partition(f"</{tag}>")[0] if start else ""


def _plain(markup: str) -> str:
    """The text, with one paragraph a line, and with the addresses of licences that it links to."""
    text = _LINE_BREAK.sub("\n", _LINK.sub(r"\n\1\n", " ".join(markup.split())))
    return html.unescape(_TAG.sub("", text)).strip()
