"""Parsers and data that come with the package."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent
TRAINING_FILE = FOLDER / "training.json"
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


def codes() -> list[str]:
    """The languages that have a parser here."""
    return list(ISO_639_3)


def training_records(code: str) -> list[dict[str, str]]:
    """The files that a shipped parser was trained with.

    Each has a `role`, which is "treebank" or "dev", and a `name`, `sha256`, `title`, `licence`
    and `holder`.
    """
    return json.loads(TRAINING_FILE.read_text(encoding="utf-8"))[code]
