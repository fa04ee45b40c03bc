"""The translations that eBible.org publishes: finding one, and fetching it."""

import hashlib
import os
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...support.errors import InputError
from ...support.progress import log
from ...support.storage import cache_dir, cached
from .books import shipped_table

_ADDRESS = (
    "https://raw.githubusercontent.com/davidbaines/ebible_data/"
    "7ebecfb4649edc87bb489c491bc2945b7ee34dbe/corpus"
)
_TIMEOUT_SECONDS = 30.0
_MAX_BYTES = 64 << 20
# Of some 7,950 verses. Bridges and verses that modern editions omit make up the difference.
_FULL_NEW_TESTAMENT = 7500
_OPEN_LICENCES = ("public domain", "CC BY", "CC BY-SA")
# Where a language has several and verse counts cannot choose: plain texts in the usual spelling.
_PREFERRED = {
    *("engwebp", "deu1951", "fraLSG", "hin2017", "indags", "nld1939", "porbr2018", "ronlsb"),
    "spapddpt",
}
# People know these languages by the code of their macrolanguage.
_MEMBERS = {"ara": "arb", "fas": "pes", "nor": "nob", "swa": "swh", "nep": "npi", "zho": "cmn"}


class Translation(NamedTuple):
    """An entry of the catalogue."""

    iso639_3: str
    id: str
    language: str
    licence: str
    verses: int
    new_testament_verses: int
    checksum: str

    @property
    def is_open(self) -> bool:
        """Whether the licence allows derived works for any purpose."""
        return self.licence in _OPEN_LICENCES

    @property
    def has_new_testament(self) -> bool:
        return self.new_testament_verses >= _FULL_NEW_TESTAMENT


@cache
def translations() -> list[Translation]:
    """The catalogue by language, the most useful translation of each language first."""
    entries = [
        Translation(code, name, language, licence, int(verses), int(new_testament), checksum)
        for code, name, language, licence, verses, new_testament, checksum in shipped_table(
            "catalogue.tsv"
        )
    ]
    return sorted(
        entries,
        key=lambda entry: (
            entry.iso639_3,
            not entry.has_new_testament,
            not entry.is_open,
            entry.id not in _PREFERRED,
            -entry.verses,
        ),
    )


def _of_language(code: str) -> list[Translation]:
    code = _MEMBERS.get(code.lower(), code.lower())
    return [entry for entry in translations() if entry.iso639_3 == code]


def search(query: str) -> list[Translation]:
    """The translations with `query` as their language code, then those with it in a name or id."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))

    words = [letters(word) for word in query.removeprefix("ebible:").split()]
    named = [
        entry
        for entry in translations()
        if all(word in letters(entry.language) or word in letters(entry.id) for word in words)
    ]
    return list(dict.fromkeys(_of_language(query.strip()) + named))


def open_translation(iso639_3: str) -> Translation | None:
    """A language's best full New Testament that is public domain, CC BY or CC BY-SA."""
    return next((t for t in _of_language(iso639_3) if t.is_open and t.has_new_testament), None)


def find(name: str) -> Translation:
    """The translation with the id `name`, or else the best one with that language code."""
    same_id = [entry for entry in translations() if entry.id.lower() == name.lower()]
    if found := same_id or _of_language(name):
        return found[0]
    raise InputError(
        f"ebible:{name}: the catalogue has no such id or three-letter language code: "
        "look it up with `tlstm bibles LANGUAGE`"
    )


def fetch(translation: Translation) -> Path:
    """The translation's file, from the cache, from `$TLSTM_EBIBLE_URL` or from GitHub."""
    entry = f"ebible/{translation.id}.txt"
    url = f"{(os.environ.get('TLSTM_EBIBLE_URL') or _ADDRESS).rstrip('/')}/{translation.id}.txt"

    def download(scratch: Path) -> None:
        import http.client
        import urllib.request

        log.info("Downloading %s", url)
        try:
            with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
                content = response.read(_MAX_BYTES)
            if _checksum(content) != translation.checksum:
                raise ValueError("wrong checksum: the file was cut off or is another one")
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise InputError(
                f"ebible:{translation.id}: cannot download {url} ({error}). Fetch that file "
                f"another way and give its path instead, or save it as {cache_dir() / entry}; "
                "or set TLSTM_EBIBLE_URL to a mirror"
            ) from None
        scratch.write_bytes(content)

    notice = f"ebible:{translation.id} ({translation.language}), licence: {translation.licence}"
    if translation.is_open:
        log.info(notice)
    else:
        log.warning("%s (check that it allows what you mean to do)", notice)
    return cached(entry, download, lambda p: _checksum(p.read_bytes()) == translation.checksum)


def _checksum(content: bytes) -> str:
    """The name that Git gives to a file's content."""
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
