"""The translations that eBible.org publishes: finding one, and fetching it."""

import hashlib
import os
import unicodedata
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from ...support.credit import Credit
from ...support.errors import InputError
from ...support.progress import log
from ...support.storage import cache_dir, cached
from .books import shipped_table
from .downloading import download
from .licences import forbids_commercial_use, forbids_derived_works

_ADDRESS = (
    "https://raw.githubusercontent.com/davidbaines/ebible_data/"
    "7ebecfb4649edc87bb489c491bc2945b7ee34dbe/corpus"
)
# A New Testament has about 7,950 verses. Joined verses, and verses that modern editions omit, lower
# the count of a complete one.
_FULL_NEW_TESTAMENT = 7500
_UNKNOWN_LICENCE = "unknown"
# The translations to choose where a language has several and their verse counts do not decide.
# These are plain texts in the usual spelling.
# fmt: off
_PREFERRED = {
    "engwebp", "deu1951", "fraLSG", "hin2017", "indags", "nld1939", "porbr2018", "ronlsb",
    "spapddpt",
}
# fmt: on
# People know these languages by the code of their macrolanguage.
_MEMBERS = {"ara": "arb", "fas": "pes", "nor": "nob", "swa": "swh", "nep": "npi", "zho": "cmn"}


class DownloadError(InputError):
    """A translation is not in the cache, and cannot be downloaded.

    Attributes:
        cause: what went wrong, in a few words.
        offline: whether the server did not answer at all.
    """

    cause = ""
    offline = False


class Translation(NamedTuple):
    """An entry of the catalogue. An empty title, year, script or holder is not known."""

    iso639_3: str
    id: str
    language: str
    licence: str
    verses: int
    new_testament_verses: int
    checksum: str
    title: str = ""
    year: str = ""
    script: str = ""
    holder: str = ""

    @property
    def credit(self) -> Credit:
        title = self.title or f"{self.language}, ebible:{self.id}"
        if self.year not in title:
            title = f"{title} ({self.year})"
        return Credit(title, "" if self.licence == _UNKNOWN_LICENCE else self.licence, self.holder)

    @property
    def allows_derived_works(self) -> bool:
        """Whether the licence is known to allow derived works, for some purposes at least."""
        return self.licence != _UNKNOWN_LICENCE and not forbids_derived_works(self.licence)

    @property
    def is_open(self) -> bool:
        """Whether the licence allows derived works for any purpose."""
        return self.allows_derived_works and not forbids_commercial_use(self.licence)

    @property
    def has_new_testament(self) -> bool:
        return self.new_testament_verses >= _FULL_NEW_TESTAMENT


@cache
def translations() -> list[Translation]:
    """Lists the catalogue by language, with each language's most usable translations first."""
    entries = [
        Translation(code, name, language, licence, int(verses), int(new_testament), *rest)
        for code, name, language, licence, verses, new_testament, *rest in shipped_table(
            "catalogue.tsv"
        )
    ]
    return sorted(
        entries,
        key=lambda entry: (
            entry.iso639_3,
            not entry.allows_derived_works,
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
    """Finds the translations with `query` as their language code, then in their name or id."""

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
    """Finds a language's best full New Testament that is public domain, CC BY or CC BY-SA."""
    return next((t for t in _of_language(iso639_3) if t.is_open and t.has_new_testament), None)


def find(name: str) -> Translation:
    """Finds the translation with the id `name`, or else the best one with that language code."""
    same_id = [entry for entry in translations() if entry.id.lower() == name.lower()]
    if found := same_id or _of_language(name):
        return next((entry for entry in found if entry.has_new_testament), found[0])
    raise InputError(
        f"ebible:{name}: the catalogue has no such id or three-letter language code: "
        "look it up with `tlstm bibles LANGUAGE`"
    )


def identify(content: bytes) -> Translation | None:
    """Finds the translation in the catalogue whose file has this content, if there is one."""
    checksum = _checksum(content)
    found = [entry for entry in translations() if entry.checksum == checksum]
    # A few files are published under two ids, and then one may have the fuller notice.
    return max(found, key=lambda t: (bool(t.credit.licence), bool(t.holder)), default=None)


def address(translation: Translation) -> str:
    """Gives the URL of the translation's file, under `$TLSTM_EBIBLE_URL` or else on GitHub."""
    return f"{(os.environ.get('TLSTM_EBIBLE_URL') or _ADDRESS).rstrip('/')}/{translation.id}.txt"


def cache_path(translation: Translation) -> Path:
    """Gives the path of the translation's file in the cache, where a user may also put it."""
    return cache_dir() / _cache_name(translation)


def is_cached(translation: Translation) -> bool:
    """Tells whether the cache has the translation's file intact, so `fetch` needs no network."""
    return _is_file_of(translation, cache_path(translation))


def fetch(translation: Translation) -> Path:
    """Gives the path of the translation's file, and downloads it unless the cache has it intact."""
    url = address(translation)

    def download_into(scratch: Path) -> None:
        log.info("Downloading %s", url)
        try:
            content = download(url)
            if _checksum(content) != translation.checksum:
                raise ValueError("wrong checksum: the file was cut off or is another one")
        except (OSError, ValueError) as cause:
            place = cache_path(translation)
            damage = f"{place} has the wrong checksum, and " if place.exists() else ""
            error = DownloadError(
                f"ebible:{translation.id}: {damage}cannot download {url} ({cause}). Fetch that "
                f"file another way and give its path instead, or save it as {place}; "
                "or set TLSTM_EBIBLE_URL to a mirror"
            )
            error.cause = getattr(cause, "strerror", None) or str(cause)
            error.offline = isinstance(cause, ConnectionError)
            raise error from None
        scratch.write_bytes(content)

    return cached(_cache_name(translation), download_into, partial(_is_file_of, translation))


def _cache_name(translation: Translation) -> str:
    return f"ebible/{translation.id}.txt"


def _is_file_of(translation: Translation, path: Path) -> bool:
    return path.is_file() and _checksum(path.read_bytes()) == translation.checksum


def _checksum(content: bytes) -> str:
    """Gives the hash that Git gives to a file with this content."""
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
