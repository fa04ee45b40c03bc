"""The Bibles that `transfer` projects from when it is given none."""

from collections import defaultdict

from .. import shipped
from ..corpus.bibles import Bible, catalogue, read_bible
from ..support.errors import InputError
from ..support.progress import log
from .source_checks import is_same_text
from .sources import Source

# For each shipped parser, the catalogue's most literal New Testament that allows derived works for
# any purpose, in the script and spelling of the parser's treebank. The catalogue has none for
# Swedish. docs/bibles.md measures the three free translations, of which none does harm.
# fmt: off
EDITIONS = {
    "ar": "arb-vd",     # Van Dyck is the literal one of two. Both have vowels, which are ignored.
    "cs": "ces1613",    # Kralice is old, but the only other one is a retelling.
    "da": "dan1931",    # The only one. It is the literal New Testament of 1907.
    "de": "deu1912",    # Luther, revised: close to the Greek, and free of any conditions.
    "en": "engwebp",    # The World English Bible is literal, in today's American spelling.
    "es": "spapddpt",   # Literal, and without the old accents of the Reina-Valera of 1909.
    "fa": "pesOPV",     # The Old Persian Version is literal, and the other one is a retelling.
    "fi": "fin",        # A retelling, but the only one. It aligns badly, so gets little weight.
    "fr": "fraLSG",     # Segond is literal, in today's spelling.
    "hi": "hin2017",    # The Indian Revised Version is the literal one of two.
    "id": "indags",     # Free, but the only other one is simplified.
    "nl": "nld1939",    # Canisius is literal, and nearer to today's spelling than the other one.
    "no": "noblb",      # A retelling, but the only one. It is in Bokmål, as the treebank is.
    "pt": "porbr2018",  # Bíblia Livre is literal, in today's spelling.
    "ro": "ronlsb",     # Literal, and in Latin letters, which the Cornilescu here is not.
    "ru": "russyn",     # The only one. The Synodal is literal, in the spelling used since 1918.
    "tr": "turobt",     # The only one that allows derived works.
}
# fmt: on
# With fewer, no majority can outvote the errors of one parser or one alignment.
_FEWEST_SOURCES = 3


def default_sources(target: Bible) -> list[Source]:
    """Gives each shipped parser with its Bible, if that is in the cache or can be downloaded.

    One message names all the Bibles that are missing. The target's own text is left out.
    """
    translations = {code: catalogue.find(edition) for code, edition in EDITIONS.items()}
    missing = _fetch_all(list(translations.values()))
    sources = []
    for code, translation in translations.items():
        if translation in missing:
            continue
        bible = read_bible(f"ebible:{translation.id}")
        if is_same_text(target, bible):
            log.info("Left out the source %s, which is the text of %s", bible.name, target.name)
        else:
            sources.append(Source(bible, code))
    if missing and len(sources) < _FEWEST_SOURCES:
        raise InputError(
            f"{_describe(missing)}. A transfer needs {_FEWEST_SOURCES} of the default Bibles, and "
            f"has {len(sources)}. Or name Bibles of your own, each as --source BIBLE CODE, where "
            f"CODE is its language: {', '.join(shipped.codes())}"
        )
    if missing:
        log.warning("Going on with %d sources; %s", len(sources), _describe(missing))
    return sources


def _fetch_all(translations: list[catalogue.Translation]) -> dict[catalogue.Translation, str]:
    """Brings the translations into the cache, and returns the cause for each one that failed."""
    missing = {}
    no_answer = ""
    for translation in translations:
        if no_answer and not catalogue.is_cached(translation):
            missing[translation] = no_answer
            continue
        try:
            catalogue.fetch(translation)
        except catalogue.DownloadError as error:
            missing[translation] = error.cause
            if error.offline:
                no_answer = error.cause
    return missing


def _describe(missing: dict[catalogue.Translation, str]) -> str:
    files_by_cause = defaultdict(list)
    for translation, cause in missing.items():
        files_by_cause[cause].append(catalogue.cache_path(translation).name)
    files = "; ".join(f"{', '.join(names)} ({cause})" for cause, names in files_by_cause.items())
    first = next(iter(missing))
    return (
        f"cannot download {files} from {catalogue.address(first).rpartition('/')[0]}/. Fetch them "
        f"another way and save them in {catalogue.cache_path(first).parent}, or set "
        "TLSTM_EBIBLE_URL to a mirror"
    )
