"""Parsers and data that come with the package."""

from pathlib import Path

FOLDER = Path(__file__).parent
HEAD_FILE = FOLDER / "encoder" / "xlm-roberta-base.keras"
"""The network over XLM-R's vectors that `--encoder` starts from."""
WORD_STARTS_FILE = FOLDER / "encoder" / "word_starts.bin"
# fmt: off
ISO_639_3 = {
    "ar": "arb", "cs": "ces", "da": "dan", "de": "deu", "en": "eng", "es": "spa",
    "fa": "pes", "fi": "fin", "fr": "fra", "hi": "hin", "id": "ind", "nl": "nld",
    "no": "nob", "pt": "por", "ro": "ron", "ru": "rus", "sv": "swe", "tr": "tur",
}
# fmt: on
"""The language of each parser, by the code that the eBible catalogue has for it."""

REPAIR_FOLDS = {
    1: ["ar", "fa", "fi", "hi", "id", "no", "pt", "ro", "ru", "tr"],
    2: ["de", "en", "es", "fr", "id", "nl", "ro", "ru", "tr"],
}
"""The languages that each repair network learnt from. No language of the 2017 paper is in both."""


def repair_file(fold: int) -> Path:
    """Gives the file with the weights of one of the networks that repair votes."""
    return FOLDER / f"repair-{fold}.npz"


def codes() -> list[str]:
    """Lists the codes of the languages that have a shipped parser."""
    return list(ISO_639_3)
