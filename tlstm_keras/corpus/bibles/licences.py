"""Licences: finding one in a copyright notice, and telling what it forbids."""

import re

from ...support.credit import Credit

_CREATIVE_COMMONS_ADDRESS = re.compile(r"creativecommons\.org/licenses/(by[a-z-]*)/(\d\.\d)?", re.I)
_CREATIVE_COMMONS_NAME = re.compile(
    r"(?:\bCC[ -]BY|Creative Commons\W+(?:licen[cs]e\W+)?(?:Attribution|BY))\b(.{0,80})", re.I
)
_CONDITIONS = {
    "NC": re.compile(r"\bNC\b|non\W?commercial", re.I),
    "SA": re.compile(r"\bSA\b|share\W?alike", re.I),
    "ND": re.compile(r"\bND\b|no\W?deriv", re.I),
}
_VERSION = re.compile(r"\b[1-4]\.[05]\b")
_PUBLIC_DOMAIN = re.compile(r"(?<!not in the )(?<!not )public ?domain|\bCC0\b", re.I)
_RESERVED = "all rights reserved"
_COPYRIGHT = re.compile(
    r"""(?: (?:copyright\ ?)?(?:©|\(c\)) | copyright(?=\ \d{4}) )
        [\d\ ,–-]* (?:by\ )?
        ( [^\n]{0,200}? )
        (?= [,.;]?\ (?:all\ rights|licen[cs]ed|released|used\ |this\ |CC[\ -]BY|creative\ commons)
          | \ *$ )""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)


def forbids_derived_works(licence: str) -> bool:
    """Tells whether a licence forbids derived works. An unknown licence gives False."""
    return _imposes("ND", licence)


def forbids_commercial_use(licence: str) -> bool:
    """Tells whether a licence forbids commercial use. An unknown licence gives False."""
    return _imposes("NC", licence)


def _imposes(condition: str, licence: str) -> bool:
    return _RESERVED in licence.lower() or bool(_CONDITIONS[condition].search(licence))


def credit_in(notice: str, title: str = "") -> Credit:
    """Finds the licence and the copyright holder in a notice that has one statement a line."""
    notice = "\n".join(" ".join(line.split()) for line in notice.splitlines())
    holders = (match[1].strip(" ,;") for match in _COPYRIGHT.finditer(notice))
    return Credit(" ".join(title.split()), _licence_in(notice), next(filter(None, holders), ""))


def _licence_in(notice: str) -> str:
    if address := _CREATIVE_COMMONS_ADDRESS.search(notice):
        return f"CC {address[1].upper()} {address[2] or ''}".strip()
    if name := _CREATIVE_COMMONS_NAME.search(notice.replace("\n", " ")):
        conditions = [short for short, pattern in _CONDITIONS.items() if pattern.search(name[1])]
        return " ".join(["-".join(["CC BY", *conditions]), *_VERSION.findall(name[1])[:1]])
    if _RESERVED in notice.lower():
        return _RESERVED
    # A translation under copyright may well mention that its source is in the public domain.
    is_free = _PUBLIC_DOMAIN.search(notice) and not _COPYRIGHT.search(notice)
    return "public domain" if is_free else ""


def combined(credits: list[Credit]) -> Credit:
    """Takes each field from the first of the credits that knows it."""
    return Credit(
        next((credit.title for credit in credits if credit.title), ""),
        next((credit.licence for credit in credits if credit.licence), ""),
        next((credit.holder for credit in credits if credit.holder), ""),
    )
